package account

import (
	"maps"
	"time"

	"attest/internal/money"
)

// DayFlows are what fills have moved on a day whose start is not on record yet, as when a
// coin is sold while others are catching up. Undoing them gives the books of midnight.
type DayFlows struct {
	Date       string                  `json:"date"`
	Cash       money.Amount            `json:"cash"`
	Quantities map[Symbol]money.Amount `json:"quantities"`
	// Before holds each perpetual or stock that has changed as it was, since more than trades change those.
	Before map[Symbol]Position `json:"before,omitempty"`
}

// noteFlow remembers how to undo an event that moves some cash and quantity. It must be called before the
// event changes the position.
func (s *State) noteFlow(symbol Symbol, at time.Time, cash, quantity money.Amount) {
	date := dateOf(at)
	_, isKept := s.Flows.Before[symbol]
	if isKept {
		date = max(date, s.Flows.Date) // Putting the position back undoes this too, whatever its date.
	}
	if date <= s.Day.Date || date < s.Flows.Date {
		return
	}
	flows := DayFlows{Date: date, Cash: cash, Quantities: map[Symbol]money.Amount{}}
	if date == s.Flows.Date {
		flows.Cash, flows.Before = cash.Add(s.Flows.Cash), s.Flows.Before
		maps.Copy(flows.Quantities, s.Flows.Quantities)
	}
	switch _, isKept = flows.Before[symbol]; {
	case s.Market == Spot:
		flows.Quantities[symbol] = flows.Quantities[symbol].Add(quantity)
	case !isKept:
		before := map[Symbol]Position{symbol: s.Positions[symbol]}
		maps.Copy(before, flows.Before)
		flows.Before = before
	}
	s.Flows = flows
}

// awaitsMidnight reports whether a day has yet to start, and can still start from midnight.
func (s State) awaitsMidnight(day Day) bool {
	return day.StartEquity == nil && day.Resumes == 0 && !day.Restated && s.Flows.Date <= day.Date
}

// isAsAtMidnight is awaitsMidnight for books that no fill has changed since.
func (s State) isAsAtMidnight(day Day) bool { return s.awaitsMidnight(day) && s.Flows.Date < day.Date }

// atMidnight returns the cash and the positions as a day that awaitsMidnight began.
func (s State) atMidnight(day Day) State {
	if s.Flows.Date != day.Date {
		return s
	}
	s.Cash, s.Positions = s.Cash.Sub(s.Flows.Cash), maps.Clone(s.Positions)
	for symbol, moved := range s.Flows.Quantities {
		s.Positions[symbol] = Position{Quantity: s.Positions[symbol].Quantity.Sub(moved)}
	}
	maps.Copy(s.Positions, s.Flows.Before)
	maps.DeleteFunc(s.Positions, func(_ Symbol, held Position) bool { return !held.Quantity.IsPositive() })
	return s
}

// NeedsMidnight returns the coins whose prices at midnight would start the day, and
// that midnight. There are none once the day has started.
func (s State) NeedsMidnight(terms Terms, now time.Time) (coins []Symbol, midnight time.Time) {
	day := s.Today(now)
	if terms.DayStart == AtFirstOrder || !s.awaitsMidnight(day) {
		return nil, time.Time{}
	}
	return s.atMidnight(day).Held(), midnightBefore(now)
}
