package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// A Day is the kill switch's state on one UTC date.
type Day struct {
	Date string `json:"date"`
	// StartEquity is nil until the day's first order, and again after a resume.
	StartEquity *money.Amount `json:"start_equity,omitempty"`
	Trip        *Tripped      `json:"trip,omitempty"`
	Resumes     int           `json:"resumes,omitempty"`
}

// Today returns the day that a moment falls in. Days only move forward, so
// turning a clock back does not lift the switch.
func (s State) Today(now time.Time) Day { return s.day(now.UTC().Format(time.DateOnly)) }

func (s State) day(date string) Day {
	if date <= s.Day.Date {
		return s.Day
	}
	return Day{Date: date}
}

// watch trips the switch, and cancels the resting buys, if equity at these
// marks calls for it.
func watch(s State, marks Marks, terms Terms, now time.Time) []Event {
	day := s.Today(now)
	value, unmarked := s.Value(marks)
	if day.StartEquity == nil || day.Trip != nil || unmarked != nil || day.StartEquity.Sub(value.Equity).Below(terms.MaxDailyLoss) {
		return nil
	}
	trip := Tripped{Date: day.Date, StartEquity: *day.StartEquity, Equity: value.Equity, MaxLoss: terms.MaxDailyLoss}
	return append([]Event{trip}, s.cancel(now, "the kill switch tripped", func(r Resting) bool { return r.Side == Buy })...)
}

// measure is what an order does about the day's risk: the first records the
// day's start, and a later one may trip the switch. It returns the positions
// that kept it from doing either.
func (d *draft) measure(marks Marks, terms Terms, at time.Time) (unmarked []Symbol) {
	d.record(watch(d.State, marks, terms, at)...)
	value, unmarked := d.Value(marks)
	if day := d.Today(at); day.StartEquity == nil && unmarked == nil {
		d.record(DayStarted{Date: day.Date, Equity: value.Equity})
	}
	return unmarked
}

// DayStarted records the equity that the day's loss is measured from.
type DayStarted struct {
	Date   string       `json:"date"`
	Equity money.Amount `json:"equity"`
}

// Kind implements Event.
func (DayStarted) Kind() string { return "day_started" }

func (e DayStarted) apply(s *State) error {
	s.Day = s.day(e.Date)
	if s.Day.StartEquity != nil {
		return errors.New("it starts a day that has already started")
	}
	s.Day.StartEquity = &e.Equity
	return nil
}

// Tripped records that the day's loss reached the limit.
type Tripped struct {
	Date        string       `json:"date"`
	StartEquity money.Amount `json:"start_equity"`
	Equity      money.Amount `json:"equity"`
	MaxLoss     money.Amount `json:"max_daily_loss"`
}

// Kind implements Event.
func (Tripped) Kind() string { return "tripped" }

// Reason says why the switch tripped.
func (e Tripped) Reason() string {
	return fmt.Sprintf("the day's loss reached %s USDT on %s, against a limit of %s USDT",
		e.StartEquity.Sub(e.Equity).Cents(), e.Date, e.MaxLoss.Cents())
}

func (e Tripped) apply(s *State) error {
	if e.Date != s.Day.Date || s.Day.StartEquity == nil {
		return errors.New("it trips the kill switch on a day that has not started")
	}
	s.Day.Trip = &e
	return agree("start_equity", e.StartEquity, *s.Day.StartEquity)
}

// Resumed is the owner lifting the kill switch.
type Resumed struct {
	Date string `json:"date"`
}

// Kind implements Event.
func (Resumed) Kind() string { return "resumed" }

func (e Resumed) apply(s *State) error {
	if e.Date != s.Day.Date || s.Day.Trip == nil {
		return errors.New("it lifts a kill switch that is off")
	}
	s.Day = Day{Date: e.Date, Resumes: s.Day.Resumes + 1}
	return nil
}
