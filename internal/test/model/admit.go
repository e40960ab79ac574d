package model

import (
	"cmp"
	"math/big"
)

// admit fills an order or lets it rest, or returns the code that refuses it.
func (a *Account) admit(o order, quote Quote) string {
	var rules Rules
	if a.world.Settings.WalkBook {
		rules = a.world.Rules[o.Coin]
	}
	touch := quote.touch(o.Side)
	rests := o.Stop != nil || o.pastLimit(touch)
	sizedAt, entry := touch, quote.Bid
	if rests {
		sizedAt = cmp.Or(o.Stop, o.Limit)
		entry = sizedAt
	}
	switch {
	case rules.offTick(o.Order), o.triggers(touch):
		return "invalid_order"
	case o.pastLimit(touch) && !o.GTC:
		return "limit_not_marketable"
	case o.StopLoss != nil && !above(entry, o.StopLoss), o.TakeProfit != nil && !above(o.TakeProfit, entry):
		return "invalid_order"
	}
	if code := a.size(&o, sizedAt, rules, rests); code != "" {
		return code
	}

	t := o.tradeAt(o.slipped(sizedAt), a.world.Now, "quote")
	if a.world.Settings.WalkBook && !rests {
		if t.notional = quote.walk(o.Order, o.size); t.notional == nil {
			return "insufficient_liquidity"
		}
		t.price, t.basis = ratio(t.notional, o.size), "book"
	}
	places := o.exits()
	if rests {
		places = max(1, places)
	}
	switch {
	case o.Side == Buy && above(o.cost(t), a.FreeCash()):
		return "insufficient_cash"
	case a.places()+places > maxResting:
		return "too_many_orders"
	}
	a.orders++
	if rests {
		a.rest(o)
		return ""
	}
	a.fill(o, t)
	a.standing[o.id]["quote.bid"], a.standing[o.id]["quote.ask"] = Text(quote.Bid), Text(quote.Ask)
	return ""
}

// size works out an order's quantity at a price, or returns the code that refuses it.
func (a *Account) size(o *order, price *big.Rat, rules Rules, rests bool) string {
	held := a.Held(o.Coin)
	o.size = o.Quantity
	switch {
	case o.All:
		o.size = held
	case o.Notional != nil:
		o.size = roundDown(div(o.Notional, price), 8)
	}
	wholePosition := o.All || o.Side == Sell && held.Sign() > 0 && o.size.Cmp(held) == 0
	if !wholePosition {
		o.size = stepDown(o.size, rules.Lot)
	}
	switch {
	case !wholePosition && o.size.Sign() == 0 && rules.Lot == nil && rules.MinQuantity == nil:
		return "invalid_order"
	case !wholePosition && rules.tooSmall(o.size, price):
		return "below_minimum"
	case !o.All && (o.Side == Buy || !rests) && above(mul(o.size, price), a.world.Settings.MaxOrderNotional):
		return "order_too_large"
	case o.Side == Sell && (held.Sign() == 0 || above(o.size, held)):
		return "insufficient_position"
	}
	return ""
}
