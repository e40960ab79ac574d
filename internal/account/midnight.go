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
}

// noteFlow is called before a fill changes the books by so much cash and coin.
func (s *State) noteFlow(f Filled, cash, quantity money.Amount) {
	date := dateOf(f.Time)
	if date <= s.Day.Date || date < s.Flows.Date {
		return
	}
	flows := DayFlows{Date: date, Cash: cash, Quantities: map[Symbol]money.Amount{}}
	if date == s.Flows.Date {
		flows.Cash = cash.Add(s.Flows.Cash)
		maps.Copy(flows.Quantities, s.Flows.Quantities)
	}
	flows.Quantities[f.Order.Symbol] = flows.Quantities[f.Order.Symbol].Add(quantity)
	s.Flows = flows
}

// awaitsMidnight reports whether a day has yet to start, and can still start from midnight.
func (s State) awaitsMidnight(day Day) bool {
	return day.StartEquity == nil && day.Resumes == 0 && s.Flows.Date <= day.Date
}

// isAsAtMidnight is awaitsMidnight for books that no fill has changed since.
func (s State) isAsAtMidnight(day Day) bool { return s.awaitsMidnight(day) && s.Flows.Date < day.Date }

// atMidnight returns the cash and the quantities held as a day that awaitsMidnight began.
func (s State) atMidnight(day Day) State {
	if s.Flows.Date != day.Date {
		return s
	}
	s.Cash, s.Positions = s.Cash.Sub(s.Flows.Cash), maps.Clone(s.Positions)
	for symbol, moved := range s.Flows.Quantities {
		s.Positions[symbol] = Position{Quantity: s.Positions[symbol].Quantity.Sub(moved)}
		if !s.Positions[symbol].Quantity.IsPositive() {
			delete(s.Positions, symbol)
		}
	}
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
