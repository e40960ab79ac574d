package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// What follows is all that an audit holds a fill of rules 1 to. It repeats the
// limits of admit.go as they stood then, on purpose: those may grow stricter.

const rules1MaxOpenOrders = 200

func (v rules1) rework(s State, f Filled) (Trade, error) {
	if s.IncreasesExposure(f.Order.Request) && s.Today(f.Time).Trip != nil {
		return Trade{}, errors.New("it buys while the kill switch is on")
	}
	if r, rested := s.Resting(f.Order.ID); rested {
		return v.reworkResting(s, f, r)
	}
	return v.reworkAtOnce(s, f)
}

func (v rules1) reworkResting(s State, f Filled, r Resting) (Trade, error) {
	if !sameJSON(r.Order, f.Order) {
		return Trade{}, differsFromPlaced(r)
	}
	trade, reached := v.tradeResting(&s, &r, f.MarketData)
	misdated := f.Candle != nil && !f.Time.Equal(f.Candle.Time)
	if !reached || misdated || f.Levels != nil {
		return Trade{}, fmt.Errorf("its %s does not fill order %d (%s)", f.PricedFrom(), r.ID, r.Request)
	}
	return trade, nil
}

func (v rules1) reworkAtOnce(s State, f Filled) (Trade, error) {
	o := f.Order
	touch, err := v.auditTouch(f, o.Placed)
	if err != nil {
		return Trade{}, err
	}
	quantity, whole := v.size(s, o.Request, touch, f.PairRules)
	trade, _ := v.tradeAtOnce(o, quantity, touch, f.Levels)
	broken := cmp.Or(v.auditOwnPrices(f), v.auditSize(f, quantity, whole), v.auditMeans(s, o, quantity, trade))
	return trade, shouldHaveBeenRefused(broken)
}

// auditTouch returns the price that an order met as it was sent, if its quote was live then and fills it.
func (v rules1) auditTouch(f Filled, sent time.Time) (money.Amount, error) {
	o := f.Order
	if f.Quote == nil || !f.Time.Equal(sent) || f.Time.Sub(f.Quote.Time).Abs() > o.Terms.MaxQuoteAge() {
		return money.Zero, errors.New("it has no quote that was live when the order was placed")
	}
	if err := v.auditLevels(f); err != nil {
		return money.Zero, err
	}
	touch := f.Quote.Touch(o.Side)
	if o.restsAt(touch) {
		return money.Zero, fmt.Errorf("its quote does not fill the order (%s)", o.Request)
	}
	return touch, nil
}

func (rules1) auditLevels(f Filled) error {
	if walks := f.Order.Terms.FillModel == WalkBook; walks != (f.Levels != nil) {
		return fmt.Errorf("it is priced from a %s under fill model %.20q", f.PricedFrom(), f.Order.Terms.FillModel)
	} else if !walks {
		return nil
	}
	var taken money.Amount
	for _, level := range f.Levels {
		taken = taken.Add(level.Quantity)
	}
	return cmp.Or(
		agree("the first level's price", f.Levels[0].Price, f.Quote.Touch(f.Order.Side)),
		agree("quantity", f.Quantity, taken))
}

func (rules1) auditOwnPrices(f Filled) *Refusal {
	o, tick, bid := f.Order, f.PairRules.Tick, f.Quote.Bid
	offTick := func(named namedAmount) bool { return !inSteps(named.amount, tick).Equal(named.amount) }
	switch {
	case slices.ContainsFunc(o.prices(), offTick):
		return Refuse(InvalidOrder, "one of its prices is not a multiple of the tick, %s", tick)
	case !o.StopLoss.IsZero() && !o.StopLoss.Below(bid):
		return Refuse(InvalidOrder, "its stop-loss of %s is not below the bid, %s", o.StopLoss, bid)
	case !o.TakeProfit.IsZero() && !o.TakeProfit.Above(bid):
		return Refuse(InvalidOrder, "its take-profit of %s is not above the bid, %s", o.TakeProfit, bid)
	}
	return nil
}

func (rules1) auditSize(f Filled, quantity money.Amount, whole bool) *Refusal {
	o, pair := f.Order, f.PairRules
	value := quantity.Mul(f.Quote.Touch(o.Side))
	tooSmall := quantity.Below(money.Max(pair.MinQuantity, pair.Lot)) || value.Below(pair.MinNotional)
	switch {
	case !whole && tooSmall:
		return Refuse(BelowMinimum, "a quantity of %s, worth %s, is under the exchange's minimum", quantity, value)
	case !whole && quantity.IsZero():
		return Refuse(InvalidOrder, "it comes to a quantity of 0")
	case !o.All && value.Above(o.Terms.MaxOrderNotional):
		return Refuse(OrderTooLarge, "it comes to %s, above the limit of %s", value, o.Terms.MaxOrderNotional)
	}
	return nil
}

// auditMeans checks that the position, the book, the cash and the room for exits
// were all there.
func (v rules1) auditMeans(s State, o Order, quantity money.Amount, trade Trade) *Refusal {
	held := s.Positions[o.Symbol]
	needed := s.Market.mechanics().reserve(held, o, trade, v.fee(o, trade))
	switch exits := o.ExitCount(); {
	case o.Side == Sell && (held.Quantity.IsZero() || quantity.Above(held.Quantity)):
		return Refuse(InsufficientPosition, "it sells %s while %s is held", quantity, held.Quantity)
	case trade.Quantity.Below(quantity):
		return Refuse(InsufficientLiquidity, "it is for %s, and its levels give %s", quantity, trade.Quantity)
	case needed.Above(s.FreeCash()):
		return Refuse(InsufficientCash, "it needs %s, and %s was free", needed, s.FreeCash())
	case exits > 0 && s.placesTaken()+exits > rules1MaxOpenOrders:
		return Refuse(TooManyOrders, "its exits make over %d orders rest", rules1MaxOpenOrders)
	}
	return nil
}

// auditPlaced checks an order that began to rest.
func (v rules1) auditPlaced(s State, e Placed) error {
	if len(s.Open) >= rules1MaxOpenOrders {
		return fmt.Errorf("it makes over %d orders rest", rules1MaxOpenOrders)
	}
	if !e.SizingPrice().IsPositive() || !e.All && !e.Size.IsPositive() {
		return errors.New("it rests without a price or a size")
	}
	trade := v.expectedTrade(e.Order, e.Size)
	reserved := s.Market.mechanics().reserve(s.Positions[e.Symbol], e.Order, trade, v.fee(e.Order, trade))
	return agree("reserved", e.Reserved, reserved)
}
