package account

import (
	"errors"
	"fmt"

	"attest/internal/money"
)

// Audit works an event out again from the inputs stored in it, on the books as
// they stood before it. Apply only checks that the event adds up.
func (s State) Audit(event Event) error {
	switch e := event.(type) {
	case Filled:
		return s.auditFill(e)
	case Placed:
		return auditPlaced(e)
	case Tripped:
		if loss := e.StartEquity.Sub(e.Equity); loss.Below(e.MaxLoss) {
			return fmt.Errorf("it trips the kill switch on a loss of %s, under the limit of %s", loss, e.MaxLoss)
		}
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
	if err := errors.Join(f.Order.wellFormed(), f.Basis.wellFormed()); err != nil {
		return err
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
		price, reached := r.priceFrom(f.Basis)
		if !reached || f.Candle != nil && !s.counts(&f.Candle.Candle, &r) || r.String() != f.Order.String() {
			return f, fmt.Errorf("its %s does not fill order %d (%s)", f.PricedFrom(), r.ID, r.Request)
		}
		return Filled{Order: r.Order, Trade: s.trade(r, price)}, nil
	}

	if f.Quote == nil || f.Time.Sub(f.Quote.Time).Abs() > f.Order.Terms.MaxQuoteAge() {
		return f, errors.New("it has no live quote")
	}
	if f.Levels != nil {
		if err := agree("the first level's price", f.Levels[0].Price, f.Quote.Touch(f.Order.Side)); err != nil {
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

func auditPlaced(e Placed) error {
	if err := e.wellFormed(); err != nil {
		return err
	}
	if !e.OwnPrice().IsPositive() || !e.All && !e.Size.IsPositive() {
		return errors.New("it rests without a price or a size")
	}
	return agree("reserved", e.Reserved, e.resting(e.Size, e.Source).Reserved)
}

// wellFormed guards the arithmetic against an entry that attest did not write.
func (o Order) wellFormed() error {
	negative := false
	for _, amount := range []money.Amount{o.Quantity, o.Notional, o.LimitPrice, o.StopPrice, o.Terms.FeeBps, o.Terms.SlippageBps} {
		negative = negative || amount.IsNegative()
	}
	if negative || o.Side != Buy && o.Side != Sell {
		return errors.New("its order is malformed")
	}
	return nil
}

func (b Basis) wellFormed() error {
	quoted := b.Quote != nil && b.Quote.Bid.IsPositive() && !b.Quote.Ask.Below(b.Quote.Bid)
	charted := b.Candle != nil && b.Candle.Low.IsPositive()
	if quoted == charted || b.Levels != nil && len(b.Levels) == 0 {
		return errors.New("its prices are malformed")
	}
	return nil
}
