package model

import (
	"cmp"
	"math/big"
)

// size works out an order's quantity, or returns the code that refuses it.
func (a *Account) size(o *order, p pricing) string {
	held := a.closable(o.Order)
	switch {
	case held.Sign() == 0 && (o.All || o.Percent != nil):
		return "insufficient_position"
	case o.All:
		o.size = held
	case o.Percent != nil:
		o.size = roundDown(percentOf(held, o.Percent), 8)
	case o.AllCash:
		o.size = roundDown(a.affordable(*o, p, a.FreeCash()), 8)
	case o.Notional != nil:
		o.size = roundDown(div(o.Notional, p.price), 8)
	default:
		o.size = o.Quantity
	}
	if o.ReduceOnly && held.Sign() > 0 && above(o.size, held) {
		a.meet("order cut to the position", true)
		o.size = held
	}
	if o.wholePosition = a.closesPosition(*o); !o.wholePosition {
		o.size = stepDown(o.size, p.rules.Lot)
	}
	switch isNew := o.id > a.orders; {
	case isNew && o.exitCount() > 0 && o.size.Sign() > 0 && a.opening(*o).Sign() == 0:
		return "invalid_order" // It opens nothing for its exits to cover.
	case !p.exitsWait(*o), o.AllCash && held.Sign() > 0:
		return "invalid_order"
	case o.size.Sign() == 0 && o.AllCash:
		return "insufficient_cash"
	case o.size.Sign() == 0 && (o.Percent != nil || p.rules.Lot == nil && p.rules.MinQuantity == nil):
		return "invalid_order"
	case o.size.Sign() == 0:
		return "below_minimum"
	}
	return ""
}

func (a *Account) closesPosition(o order) bool {
	return o.size.Sign() > 0 && equal(o.size, a.closable(o.Order))
}

// checkSize returns the code that refuses an order's quantity, if any.
func (a *Account) checkSize(o order, p pricing) string {
	if !o.wholePosition && p.rules.tooSmall(o.size, p.price) {
		return "below_minimum"
	}
	t, mark := p.trade(o), p.mark
	if p.rests {
		mark = p.price
	}
	switch code := cmp.Or(a.checkLeverage(o, t, mark), a.checkExposure(o, p.price, p.mark)); {
	case code != "":
		return code
	case !a.perps && o.Side == Sell && a.sellsTooMuch(o, p):
		return "order_too_large"
	case a.onlyCloses(o.Order) && above(o.size, a.closable(o.Order)):
		return "insufficient_position"
	case t == nil:
		return "insufficient_liquidity"
	case above(a.cashTaken(o, *t), a.FreeCash()):
		return "insufficient_cash"
	}
	return ""
}

// sellsTooMuch reports whether the size limit refuses a sale of coins.
func (a *Account) sellsTooMuch(o order, p pricing) bool {
	if p.rests && !p.queues || !above(mul(o.size, p.price), o.limits.MaxOrderNotional) {
		return false
	}
	a.meet("large sell of exactly what is held", o.Quantity != nil && o.wholePosition)
	a.meet("large sell exempted", o.limits.MaxOrderExemptsSells && above(a.Held(o.Coin), o.size))
	return !o.limits.MaxOrderExemptsSells && !o.wholePosition
}

// affordable is the quantity that some cash opens, before any rounding.
func (a *Account) affordable(o order, p pricing, cash *big.Rat) *big.Rat {
	notional := div(cash, add(div(whole(1), a.leverageOf(o)), o.feeRate))
	if p.walksBook {
		return p.quote.buyable(o.Order, notional)
	}
	return div(notional, o.slipped(p.price))
}
