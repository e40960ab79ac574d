package account

import (
	"errors"

	"attest/internal/money"
)

// rules4 is version 4 of the rules. It adds stocks, which trade as coins do but for the hours:
// an order may wait for the open, lapse at the close, or be passed by a gap overnight.
type rules4 struct{ rules3 }

// tradeResting returns what a resting order trades at a quote or in a candle, if that reaches it.
func (v rules4) tradeResting(s *State, r *Resting, data MarketData) (trade Trade, reached bool) {
	var price money.Amount
	switch {
	case s.Market != Stocks:
		return v.rules3.tradeResting(s, r, data)
	case data.Candle != nil:
		price, reached = v.priceInCandle(r, r.PartOf(&data.Candle.Candle))
		reached = reached && v.counts(s, r, &data.Candle.Candle)
	case data.Quote.Basis != "" || r.hasLapsed(data.Quote.Time):
	case r.IsQueued():
		touch := data.Quote.Touch(r.Side)
		price, reached = v.slipped(r.Order, touch), r.allows(touch)
	default:
		price, reached = v.priceAtQuote(r, data.Quote.Touch(r.Side))
	}
	if !reached {
		return Trade{}, false
	}
	return v.tradeOf(s, r, price), true
}

// counts reports whether a candle can fill an order.
func (v rules4) counts(s *State, r *Resting, candle *Candle) bool {
	return v.rules3.counts(s, r, candle) && !r.hasLapsed(candle.Time)
}

// priceInCandle gives the open to an order that waited for it, and to a limit that a session opens past.
func (v rules4) priceInCandle(r *Resting, candle *Candle) (price money.Amount, reached bool) {
	switch {
	case r.GetsOpenOf(candle):
		return v.slipped(r.Order, candle.Open), r.allows(candle.Open)
	case candle.OpensSession && !r.IsStop() && r.Side.worse(r.LimitPrice, candle.Open):
		return candle.Open, true
	}
	return v.rules3.priceInCandle(r, candle)
}

// GetsOpenOf reports whether the order waited for the market to open, and so meets a candle at its first price.
func (o Order) GetsOpenOf(candle *Candle) bool {
	return o.IsQueued() && (o.isImmediate() || candle.OpensSession && o.allows(candle.Open))
}

// tradeOf is what a resting order trades at a price. One for a sum of money that waited for the open
// is sized only now: a market order at the price before slippage, and a limit order at the price itself.
func (v rules4) tradeOf(s *State, r *Resting, price money.Amount) Trade {
	if !r.isSizedAtOpen() || price.IsZero() {
		return v.rules3.tradeOf(s, r, price)
	}
	sized := *r
	switch {
	case r.AllCash:
		sized.Size = r.Reserved.DivDown(price.Add(bps(price, r.Terms.FeeBps)), QuantityDecimals)
	case r.LimitPrice.IsZero():
		sized.Size = v.slipped(r.Order, r.Notional).DivDown(price, QuantityDecimals)
	default:
		sized.Size = r.Notional.DivDown(price, QuantityDecimals)
	}
	sized.Size = money.Max(sized.Size, money.New(1, -QuantityDecimals))
	return v.rules3.tradeOf(s, &sized, price)
}

// rework holds a stock's fill to the conditions of rules 2. The hours are no part of them,
// since a later calendar may know of a closure that this one did not.
func (v rules4) rework(s State, f Filled) (Trade, error) {
	r, rested := s.Resting(f.Order.ID)
	switch {
	case f.Quote != nil && f.Quote.Basis != "":
		return Trade{}, errors.New("it fills at a price that only marks")
	case !rested || !sameJSON(r.Order, f.Order):
		if f.Order.IsQueued() {
			return Trade{}, errors.New("it fills an order that waits for the open, which was never placed so")
		}
		return v.rules2.rework(s, f)
	case s.WouldAdd(r) && s.IsTripped(f.Time):
		return Trade{}, errors.New("it buys while the kill switch is on")
	}
	trade, reached := v.tradeResting(&s, &r, f.MarketData)
	return trade, s.auditReached(f, r, reached)
}
