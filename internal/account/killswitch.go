package account

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// A moment is what the account's risk is measured by at one time.
type moment struct {
	time     time.Time
	terms    Terms
	marks    Marks
	midnight PastPrices
	// wild is set if some mark is too doubtful to measure later losses from.
	wild bool
	// setsNoPeak is set if the equity may be higher than the account will turn out to have had.
	setsNoPeak bool
	// passesUnmeasured is set if equity is not to be measured, and orders go ahead without that.
	passesUnmeasured bool
	// premature is set if equity cannot be measured yet, so that orders which add exposure wait.
	premature bool
}

func (s State) liveMoment(live Prices, terms Terms, now time.Time) moment {
	m := moment{time: now, terms: terms, marks: live.Marks(), midnight: live.Midnight, premature: live.Premature}
	for symbol, quote := range live.Quotes {
		m.wild = m.wild || s.isWild(symbol, quote)
	}
	m.setsNoPeak = m.wild || live.Unsettled != nil
	for i := range s.Open {
		// If the candles will show that a stop closed the position, it is worth the stop's price and not the live one.
		r := &s.Open[i]
		mark, marked := m.marks[r.Symbol]
		isPassed := marked && r.IsStop() && r.triggersAt(mark)
		if isPassed && slices.Contains(live.Unsettled, r.Symbol) && s.Positions[r.Symbol].isClosedBy(r.Side) {
			m.marks[r.Symbol] = r.StopPrice
		}
	}
	return m
}

// measure starts the day if that is due, and trips the switch if equity calls for it.
// It returns false while a position has no mark, since equity is then unknown.
func (d *draft) measure(m moment, forOrder bool) (known bool) {
	if m.passesUnmeasured || m.premature {
		return m.passesUnmeasured
	}
	d.startDay(m, forOrder)
	value, unmarked := d.Value(m.marks)
	if unmarked != nil {
		return false
	}
	if d.measureDrawdown(m, value.Equity) || d.measureDailyLoss(m, value.Equity) {
		d.record(d.cancel(m.time, "the kill switch tripped", d.WouldAdd)...)
	}
	return true
}

func (d *draft) measureDailyLoss(m moment, equity money.Amount) (trips bool) {
	day := d.Today(m.time)
	if day.StartEquity == nil || d.IsTripped(m.time) || day.StartEquity.Sub(equity).Below(m.terms.MaxDailyLoss) {
		return false
	}
	d.record(Tripped{Date: day.Date, StartEquity: *day.StartEquity, Equity: equity, MaxLoss: m.terms.MaxDailyLoss})
	return true
}

// IsTripped reports whether the kill switch is on, for the day's loss or for the run's drawdown.
func (s State) IsTripped(now time.Time) bool { return s.Drawdown != nil || s.Today(now).Trip != nil }

// TripLifts returns when the kill switch lifts by itself. That is zero if it is not on, or waits for the owner.
func (s State) TripLifts(now time.Time) time.Time {
	if !s.IsTripped(now) || s.Drawdown != nil {
		return time.Time{}
	}
	tripped, _ := time.Parse(time.DateOnly, s.Today(now).Date) // It is after now if the clock was turned back.
	return tripped.AddDate(0, 0, 1)
}

// TripReason says why the kill switch is on, which it must be.
func (s State) TripReason(now time.Time) string {
	if s.Drawdown != nil {
		return s.Drawdown.Reason(s.Currency())
	}
	return s.Today(now).Trip.Reason(s.Currency())
}

func (s State) checkKillSwitch(r Request, now time.Time) *Refusal {
	if !s.IncreasesExposure(r) || !s.IsTripped(now) {
		return nil
	}
	until := "the next UTC day, unless the owner lifts it"
	if s.Drawdown != nil {
		until = "the owner lifts it"
	}
	words := s.Market.Wording()
	return Refuse(KillSwitch, "The kill switch is on: %s. %s are refused until %s. %s still work.",
		s.TripReason(now), Capitalized(words.Adding), until, Capitalized(words.Reducing))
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
	day := s.day(e.Date)
	if e.Date != day.Date || day.Trip == nil && s.Drawdown == nil {
		return errors.New("it lifts a kill switch that is off")
	}
	s.Day = Day{Date: e.Date, Resumes: day.Resumes + 1}
	if s.Drawdown != nil {
		// From the old peak it would trip again at once.
		s.Drawdown, s.Peak = nil, money.Zero
	}
	return nil
}
