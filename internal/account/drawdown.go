package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// measureDrawdown follows the run's highest equity, and trips the switch too far below
// it. With the limit off it records nothing, so that reads do not fill the journal.
func (d *draft) measureDrawdown(m moment, equity money.Amount) (trips bool) {
	limit := m.terms.MaxDrawdownPct
	switch {
	case limit.IsZero() || d.Drawdown != nil:
	case equity.Above(d.Peak) && !m.setsNoPeak:
		d.record(Peaked{Time: m.time, Equity: equity, Marks: d.marksOfHeld(m.marks)})
	case d.Peak.IsPositive() && !equity.Above(DrawdownFloor(d.Peak, limit)):
		marks := d.marksOfHeld(m.marks)
		d.record(DrawdownTripped{Time: m.time, Peak: d.Peak, Equity: equity, MaxPct: limit, Marks: marks})
		return true
	}
	return false
}

// DrawdownFloor is the equity at which the kill switch trips, a percentage below the peak.
func DrawdownFloor(peak, percent money.Amount) money.Amount {
	return peak.Sub(peak.Mul(percent).Shift(-2))
}

// Peaked records the highest equity that the run has been measured at.
type Peaked struct {
	Time   time.Time    `json:"time"`
	Equity money.Amount `json:"equity"`
	Marks  Marks        `json:"marks,omitempty"`
}

// Kind implements Event.
func (Peaked) Kind() string { return "peaked" }

func (e Peaked) apply(s *State) error {
	if !e.Equity.Above(s.Peak) {
		return fmt.Errorf("its equity of %s is not above the peak so far, %s", e.Equity, s.Peak)
	}
	s.Peak, s.PeakedAt = e.Equity, e.Time
	return nil
}

// DrawdownTripped records that equity fell too far from its peak. No new day lifts it.
type DrawdownTripped struct {
	Time   time.Time    `json:"time"`
	Peak   money.Amount `json:"peak_equity"`
	Equity money.Amount `json:"equity"`
	MaxPct money.Amount `json:"max_drawdown_pct"`
	Marks  Marks        `json:"marks,omitempty"`
}

// Kind implements Event.
func (DrawdownTripped) Kind() string { return "drawdown_tripped" }

// Reason says why the switch tripped.
func (e DrawdownTripped) Reason(currency Currency) string {
	return fmt.Sprintf("equity fell %s from its peak of %s %s on %s, against a drawdown limit of %s%%",
		Percent(e.Peak.Sub(e.Equity), e.Peak).Percent(), e.Peak.Cents(), currency, dateOf(e.Time), e.MaxPct)
}

func (e DrawdownTripped) apply(s *State) error {
	if s.Drawdown != nil || !s.Peak.IsPositive() {
		return errors.New("it trips the kill switch on a drawdown that is not being measured")
	}
	s.Drawdown = &e
	return agree("peak_equity", e.Peak, s.Peak)
}
