package account

import (
	"errors"
	"time"

	"attest/internal/money"
)

// aboutMidnight is how long after midnight live prices may stand in for midnight's. An
// exchange can take that long to publish the day's last candle.
const aboutMidnight = 2 * time.Minute

// A Day is the state of the daily loss limit on one UTC date.
type Day struct {
	Date string `json:"date"`
	// StartEquity is nil until the day's start is recorded, and again after a resume.
	StartEquity *money.Amount `json:"start_equity,omitempty"`
	Basis       DayBasis      `json:"basis,omitempty"`
	Trip        *Tripped      `json:"trip,omitempty"`
	Resumes     int           `json:"resumes,omitempty"`
	// Restated is set if the day's first start was dropped, because a split had been missing from it.
	Restated bool `json:"restated,omitempty"`
}

// A DayBasis says when a day's starting equity was measured.
type DayBasis string

// AtFirstMeasurement is what a day falls back on when midnight's prices cannot be had.
const (
	AtMidnight         DayBasis = "midnight"
	AtOpening          DayBasis = "opening_balance"
	AtFirstOrder       DayBasis = "first_order"
	AtFirstMeasurement DayBasis = "first_measurement"
)

func dateOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func midnightBefore(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }

// Today returns the day that a moment falls in, as it is recorded. Days only move
// forward, so turning a clock back does not lift the switch.
func (s State) Today(now time.Time) Day { return s.day(dateOf(now)) }

func (s State) day(date string) Day {
	if date <= s.Day.Date {
		return s.Day
	}
	return Day{Date: date}
}

// TodayUnder is Today with a start that needs no record: that of an account which
// has held only cash since midnight.
func (s State) TodayUnder(terms Terms, now time.Time) Day {
	day := s.Today(now)
	if terms.DayStart != AtFirstOrder && s.isAsAtMidnight(day) && len(s.Positions) == 0 {
		day.StartEquity, day.Basis = &s.Cash, s.basisOfCash(day)
	}
	return day
}

func (s State) basisOfCash(day Day) DayBasis {
	if dateOf(s.Started) == day.Date {
		return AtOpening
	}
	return AtMidnight
}

// startDay records the equity that the day's loss is measured from, if it is time to
// and that can be known.
func (d *draft) startDay(m moment, forOrder bool) {
	day := d.Today(m.time)
	if day.StartEquity != nil {
		return
	}
	asAtMidnight, midnight := d.isAsAtMidnight(day), midnightBefore(m.time)
	waitsForOrder := m.terms.DayStart == AtFirstOrder || day.Resumes > 0 || asAtMidnight && len(d.Positions) == 0
	now, unmarked := d.Value(m.marks)
	isKnown := unmarked == nil && !m.wild
	booksThen := d.atMidnight(day)
	then, unmarkedThen := booksThen.Value(m.midnight.at(midnight))
	switch {
	case waitsForOrder:
		if forOrder && isKnown {
			d.record(DayStarted{Date: day.Date, Equity: now.Equity})
		}
	case d.awaitsMidnight(day) && unmarkedThen == nil:
		d.record(DayStarted{day.Date, then.Equity, AtMidnight, booksThen.marksOfHeld(m.midnight.Prices)})
	case !isKnown:
	case asAtMidnight && m.time.Sub(midnight) < aboutMidnight:
		d.record(DayStarted{day.Date, now.Equity, AtMidnight, d.marksOfHeld(m.marks)})
	default:
		d.record(DayStarted{day.Date, now.Equity, AtFirstMeasurement, d.marksOfHeld(m.marks)})
	}
}

// DayStarted records the equity that the day's loss is measured from.
type DayStarted struct {
	Date   string       `json:"date"`
	Equity money.Amount `json:"equity"`
	// Basis and Marks are absent if the equity is that before the day's first order.
	Basis DayBasis `json:"basis,omitempty"`
	Marks Marks    `json:"marks,omitempty"`
}

// Kind implements Event.
func (DayStarted) Kind() string { return "day_started" }

func (e DayStarted) apply(s *State) error {
	day := s.day(e.Date)
	switch {
	case day.StartEquity != nil:
		return errors.New("it starts a day that has already started")
	case e.Basis != "":
		day.Basis = e.Basis
	case s.isAsAtMidnight(day) && len(s.Positions) == 0:
		day.Basis = s.basisOfCash(day)
	default:
		day.Basis = AtFirstOrder
	}
	day.StartEquity = &e.Equity
	s.Day, s.Peak = day, money.Max(s.Peak, e.Equity)
	if s.Flows.Date <= day.Date {
		s.Flows = DayFlows{}
	}
	return nil
}
