package model

import "math/big"

// size works out an order's quantity, or returns the code that refuses it.
func (a *Account) size(o *order, p pricing) string {
	held := a.Held(o.Coin)
	switch {
	case o.Side == Sell && held.Sign() == 0 && (o.All || o.Percent != nil):
		return "insufficient_position"
	case o.All:
		o.size = held
	case o.Percent != nil:
		o.size = roundDown(percentOf(held, o.Percent), 8)
	case o.AllCash:
		o.size = roundDown(a.affordable(*o, p), 8)
	case o.Notional != nil:
		o.size = roundDown(div(o.Notional, p.price), 8)
	default:
		o.size = o.Quantity
	}
	if o.wholePosition = a.closesPosition(*o); o.wholePosition {
		return ""
	}
	switch o.size = stepDown(o.size, p.rules.Lot); {
	case !p.exitsWait(*o):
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
	return o.Side == Sell && o.size.Sign() > 0 && equal(o.size, a.Held(o.Coin))
}

// checkSize returns the code that refuses an order's quantity, if any.
func (a *Account) checkSize(o order, p pricing) string {
	notional, settings := mul(o.size, p.price), a.world.Settings
	if o.Side == Sell && !p.rests && above(notional, settings.MaxOrderNotional) {
		a.meet("large sell of exactly what is held", o.Quantity != nil && o.wholePosition)
		a.meet("large sell exempted", settings.MaxOrderExemptsSells && above(a.Held(o.Coin), o.size))
	}
	exempt := o.Side == Sell && (p.rests || settings.MaxOrderExemptsSells || o.wholePosition)
	room, t := a.positionRoom(o.Coin, p.quote.Bid), p.trade(o)
	switch {
	case !o.wholePosition && p.rules.tooSmall(o.size, p.price):
		return "below_minimum"
	case !exempt && above(notional, settings.MaxOrderNotional):
		return "order_too_large"
	case o.Side == Buy && room != nil && above(notional, room):
		return "position_too_large"
	case o.Side == Sell && above(o.size, a.Held(o.Coin)):
		return "insufficient_position"
	case t == nil:
		return "insufficient_liquidity"
	case o.Side == Buy && above(o.cost(*t), a.FreeCash()):
		return "insufficient_cash"
	}
	return ""
}

// affordable is the quantity that the free cash pays for, before any rounding.
func (a *Account) affordable(o order, p pricing) *big.Rat {
	beforeFee := div(a.FreeCash(), add(whole(1), o.feeRate))
	if p.walksBook {
		return p.quote.buyable(o.Order, beforeFee)
	}
	return div(beforeFee, o.slipped(p.price))
}
