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
			return fmt.Errorf("it differs from order %d as that was placed (%s)", r.ID, r.Request)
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

func (s State) auditFill(f Filled) error {
	if f.Rules != RulesVersion {
		return fmt.Errorf("it follows version %d of the rules, and this attest knows version %d", f.Rules, RulesVersion)
	}
	if f.Order.Side == Buy && s.Today(f.Time).Trip != nil {
		return errors.New("it buys while the kill switch is on")
	}
	if err := cmp.Or(f.Order.wellFormed(), f.wellFormed(f.Order.Side)); err != nil {
		return err
	}
	if len(s.Traded) > maxAuditedCoins {
		return fmt.Errorf("its run has traded over %d coins", maxAuditedCoins)
	}
	worked, err := s.rework(f)
	if err != nil {
		return err
	}
	worked = s.complete(worked)
	return errors.Join(
		agree("quantity", f.Quantity, worked.Quantity), agree("price", f.Price, worked.Price),
		agree("notional", f.Notional, worked.Notional), agree("fee", f.Fee, worked.Fee))
}

func (s State) rework(f Filled) (Filled, error) {
	if r, rested := s.Resting(f.Order.ID); rested {
		return s.reworkResting(f, r)
	}
	if f.Quote == nil || !f.Time.Equal(f.Order.Placed) || f.Time.Sub(f.Quote.Time).Abs() > f.Order.Terms.MaxQuoteAge() {
		return f, errors.New("it has no quote that was live when the order was placed")
	}
	if (f.Levels != nil) != (f.Order.Terms.FillModel == WalkBook) {
		return f, fmt.Errorf("it is priced from a %s under fill model %.20q", f.PricedFrom(), f.Order.Terms.FillModel)
	}
	if f.Levels != nil {
		var taken money.Amount
		for _, level := range f.Levels {
			taken = taken.Add(level.Quantity)
		}
		if err := cmp.Or(agree("the first level's price", f.Levels[0].Price, f.Quote.Touch(f.Order.Side)), agree("quantity", f.Quantity, taken)); err != nil {
			return f, err
		}
	}
	rests, refusal := checkPrices(f.Order, *f.Quote, f.PairRules)
	if rests {
		return f, fmt.Errorf("its quote does not fill the order (%s)", f.Order.Request)
	}
	if refusal == nil {
		f, refusal = s.atOnce(f.Order, f.Basis, f.Levels)
	}
	if refusal != nil {
		return f, fmt.Errorf("its order should have been refused (%s): %s", refusal.Code, refusal.Reason)
	}
	return f, nil
}

func (s State) reworkResting(f Filled, r Resting) (Filled, error) {
	if !sameJSON(r.Order, f.Order) {
		return f, fmt.Errorf("it differs from order %d as that was placed (%s)", r.ID, r.Request)
	}
	price, reached := r.priceFrom(f.Basis)
	if !reached || f.Levels != nil || f.Candle != nil && (!s.counts(&f.Candle.Candle, &r) || !f.Time.Equal(f.Candle.Time)) {
		return f, fmt.Errorf("its %s does not fill order %d (%s)", f.PricedFrom(), r.ID, r.Request)
	}
	return Filled{Order: r.Order, Trade: s.trade(r, price)}, nil
}

func (s State) auditPlaced(e Placed) error {
	if err := cmp.Or(e.wellFormed(), Origin{Source: e.Source}.wellFormed()); err != nil {
		return err
	}
	if len(s.Open) >= MaxOpenOrders {
		return fmt.Errorf("it makes over %d orders rest", MaxOpenOrders)
	}
	if !e.OwnPrice().IsPositive() || !e.All && !e.Size.IsPositive() {
		return errors.New("it rests without a price or a size")
	}
	return agree("reserved", e.Reserved, e.resting(e.Size, e.Source).Reserved)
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
