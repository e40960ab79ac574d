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

// tripOnLoss trips the switch if equity at these marks calls for it, and cancels
// the resting orders that would increase exposure.
func (d *draft) tripOnLoss(marks Marks, terms Terms, now time.Time) {
	day := d.Today(now)
	if day.StartEquity == nil || day.Trip != nil {
		return
	}
	value, unmarked := d.Value(marks)
	if unmarked != nil || day.StartEquity.Sub(value.Equity).Below(terms.MaxDailyLoss) {
		return
	}
	d.record(Tripped{Date: day.Date, StartEquity: *day.StartEquity, Equity: value.Equity, MaxLoss: terms.MaxDailyLoss})
	addsRisk := func(r Resting) bool { return d.IncreasesExposure(r.Request) }
	d.record(d.cancel(now, "the kill switch tripped", addsRisk)...)
}

// measureDay is what an order does about the day's risk: the first records the
// day's start, and a later one may trip the switch. It can do neither while a
// position has no mark, and then returns false.
func (d *draft) measureDay(marks Marks, terms Terms, at time.Time) bool {
	d.tripOnLoss(marks, terms, at)
	value, unmarked := d.Value(marks)
	if day := d.Today(at); day.StartEquity == nil && unmarked == nil {
		d.record(DayStarted{Date: day.Date, Equity: value.Equity})
	}
	return unmarked == nil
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
func (e Tripped) Reason(currency Currency) string {
	return fmt.Sprintf("the day's loss reached %s %s on %s, against a limit of %s %s",
		e.StartEquity.Sub(e.Equity).Cents(), currency, e.Date, e.MaxLoss.Cents(), currency)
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
