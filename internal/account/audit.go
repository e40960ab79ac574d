package account

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"attest/internal/money"
)

// maxAuditedCoins is more coins than the exchanges list. The books are checked
// after every entry, so without a bound a made-up journal could stall an audit.
const maxAuditedCoins = 10_000

// Audit works an event out again from the inputs stored in it, on the books as
// they stood before it. Apply only checks that the event adds up.
func (s State) Audit(event Event) error {
	switch e := event.(type) {
	case Opened:
		return e.Replay.wellFormed()
	case Filled:
		return s.auditFill(e)
	case Placed:
		return s.auditPlaced(e)
	case Cancelled:
		if r, open := s.Resting(e.ID); open && !sameJSON(r, e.Resting) {
			return differsFromPlaced(r)
		}
	case DayStarted:
		return cmp.Or(wellFormedDate(e.Date), s.auditEquity(e.Equity))
	case Tripped:
		if loss := e.StartEquity.Sub(e.Equity); loss.Below(e.MaxLoss) {
			return fmt.Errorf("it trips the kill switch on a loss of %s, under the limit of %s", loss, e.MaxLoss)
		}
		return s.auditEquity(e.Equity)
	}
	return nil
}

// auditFill works a fill out again by the version of the rules that it names.
func (s State) auditFill(f Filled) error {
	its, known := rulesOf(f.Rules)
	if !known {
		return fmt.Errorf("it follows version %d of the rules, and this attest knows version %d", f.Rules, RulesVersion)
	}
	if err := cmp.Or(f.Order.wellFormed(), f.wellFormed(f.Order.Side)); err != nil {
		return err
	}
	if len(s.Traded) > maxAuditedCoins {
		return fmt.Errorf("its run has traded over %d coins", maxAuditedCoins)
	}
	worked, err := its.rework(s, f)
	if err != nil {
		return err
	}
	return errors.Join(
		agree("quantity", f.Quantity, worked.Quantity), agree("price", f.Price, worked.Price),
		agree("notional", f.Notional, worked.Notional), agree("fee", f.Fee, its.fee(f.Order, worked)))
}

func (s State) auditPlaced(e Placed) error {
	if err := cmp.Or(e.wellFormed(), Origin{Source: e.Source}.wellFormed()); err != nil {
		return err
	}
	// An entry of format 1 names no rules for this.
	return rules1{}.auditPlaced(s, e)
}

func differsFromPlaced(r Resting) error {
	return fmt.Errorf("it differs from order %d as that was placed (%s)", r.ID, r.Request)
}

// auditEquity checks a measurement where it can: marks are not stored, so only
// while nothing is held.
func (s State) auditEquity(equity money.Amount) error {
	if len(s.Positions) > 0 {
		return nil
	}
	return agree("equity", equity, s.Cash)
}

// sameJSON reports whether two values would be stored alike.
func sameJSON(a, b any) bool {
	textA, errA := json.Marshal(a)
	textB, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}
