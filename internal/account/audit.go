package account

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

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
		return e.Replay.wellFormed(cmp.Or(e.Market, Spot))
	case Filled:
		return s.auditFill(e)
	case Placed:
		return s.auditPlaced(e)
	case Amended:
		if err := e.wellFormed(); err != nil {
			return err
		}
		return rules2{}.auditAmended(s, e)
	case Trailed:
		if err := e.wellFormed(Sell); err != nil {
			return err
		}
		return rules2{}.auditTrailed(s, e)
	case Funded:
		return e.wellFormed()
	case Cancelled:
		if r, open := s.Resting(e.ID); open && !sameJSON(r, e.Resting) {
			return differsFromPlaced(r)
		}
	case DayStarted:
		return cmp.Or(wellFormedDate(e.Date), s.auditDayStarted(e))
	case Resumed:
		return wellFormedDate(e.Date)
	case Peaked:
		return s.auditMarkedEquity(e.Equity, e.Marks)
	case DrawdownTripped:
		if floor := DrawdownFloor(e.Peak, e.MaxPct); e.Equity.Above(floor) || !e.MaxPct.IsPositive() {
			return fmt.Errorf("it trips the kill switch at an equity of %s, but the limit lies at %s", e.Equity, floor)
		}
		return s.auditMarkedEquity(e.Equity, e.Marks)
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
	if (f.Rules > 2 || s.Market != Spot) && f.Rules != s.Market.rulesVersion() {
		return fmt.Errorf("it names rules %d, which are not those of a %s account", f.Rules, s.Market)
	}
	if len(s.Traded) > maxAuditedCoins {
		return fmt.Errorf("its run has traded over %d coins", maxAuditedCoins)
	}
	if r, _ := s.Resting(f.Order.ID); f.Rules == 1 {
		tripped := s.Drawdown != nil && s.IncreasesExposure(f.Order.Request)
		if f.Order.format() > 1 || r.format() > 1 || tripped {
			return errors.New("it names rules 1, which know nothing of its order's limits or exits")
		}
	}
	worked, err := its.rework(s, f)
	if err != nil {
		return err
	}
	return errors.Join(
		agree("quantity", f.Quantity, worked.Quantity), agree("price", f.Price, worked.Price),
		agree("notional", f.Notional, worked.Notional), agree("fee", f.Fee, s.fee(f.Order, worked)))
}

func (s State) auditPlaced(e Placed) error {
	switch err := e.wellFormed(); {
	case err != nil:
		return err
	case !e.Amended.IsZero():
		return errors.New("it places an order that has already been amended")
	case s.Market == Perps:
		return rules3{}.auditPlaced(s, e)
	// The entry names no rules, so its format decides. No journal of rules 1 alone has a drawdown.
	case e.Format() == 1 && s.Drawdown == nil:
		return rules1{}.auditPlaced(s, e)
	}
	return rules2{}.auditPlaced(s, e)
}

func (s State) auditDayStarted(e DayStarted) error {
	switch {
	case e.Format() == 1:
		return s.auditEquity(e.Equity)
	case e.Basis != AtMidnight:
		return s.auditMarkedEquity(e.Equity, e.Marks)
	case !s.awaitsMidnight(s.day(e.Date)):
		return errors.New("it values the books of a midnight that the account has gone past")
	}
	return s.atMidnight(s.day(e.Date)).auditMarkedEquity(e.Equity, e.Marks)
}

// auditMarkedEquity works a measurement out again from the marks stored with it.
func (s State) auditMarkedEquity(equity money.Amount, marks Marks) error {
	value, unmarked := s.Value(marks)
	lacksPrice := func(symbol Symbol) bool { return !marks[symbol].IsPositive() }
	if unmarked != nil || len(marks) != len(s.Positions) || slices.ContainsFunc(s.Held(), lacksPrice) {
		return errors.New("its marks are not those of the coins held")
	}
	return agree("equity", equity, value.Equity)
}

func shouldHaveBeenRefused(broken *Refusal) error {
	if broken == nil {
		return nil
	}
	return fmt.Errorf("its order should have been refused (%s): %s", broken.Code, broken.Reason)
}

func differsFromPlaced(r Resting) error {
	return fmt.Errorf("it differs from order %d as that was placed (%s)", r.ID, r.Request)
}

// auditEquity checks a measurement that has no marks, which it can only while nothing is held.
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
