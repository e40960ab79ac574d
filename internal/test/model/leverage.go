package model

import (
	"cmp"
	"math/big"
)

func malformedLeverage(leverage *big.Rat) bool {
	return leverage != nil && (above(whole(1), leverage) || !equal(roundDown(leverage, 2), leverage))
}

// leverageOf is the leverage that an order would open with now.
func (a *Account) leverageOf(o order) *big.Rat {
	return cmp.Or(o.Leverage, a.position(o.Coin).leverage, o.placedLeverage, whole(1))
}

// checkLeverage returns the code that refuses what a trade would open, if any.
func (a *Account) checkLeverage(o order, t trade, mark *big.Rat) string {
	if !a.perps || a.opening(o).Sign() == 0 {
		return ""
	}
	leverage, left := a.leverageOf(o), a.booking(o, t).position
	switch {
	case above(leverage, o.limits.MaxLeverage):
		return "leverage_too_high"
	case !equal(leverage, left.leverage):
		a.meet("adding at another leverage", true)
		return "invalid_order"
	case above(leverage, a.world.tier(o.Coin, left).MaxLeverage):
		a.meet("leverage above the tier's", true)
		return "leverage_too_high"
	case left.liquidatedAt(mark):
		a.meet("order that would be liquidated at once", true)
		return "invalid_order"
	}
	return ""
}
