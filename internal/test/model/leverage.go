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

// takeTier gives an order the tier of the position that it would leave at a price.
func (a *Account) takeTier(o *order, price *big.Rat) {
	if a.perps {
		o.venue = a.venueOf(o.Coin)
		size := add(a.opening(*o), sub(a.Held(o.Coin), a.closable(o.Order)))
		o.tier = a.world.Contracts[Listing{o.venue, o.Coin}].tier(size, price)
	}
}

// checkLeverage returns the code that refuses what a trade would open, if any.
func (a *Account) checkLeverage(o order, t *trade, mark *big.Rat) string {
	if !a.perps || a.opening(o).Sign() == 0 {
		return ""
	}
	switch leverage := a.leverageOf(o); {
	case a.surelyOpens(o.Order) && a.Held(o.Coin).Sign() > 0 && !equal(leverage, a.position(o.Coin).leverage):
		a.meet("adding at another leverage", true)
		return "invalid_order"
	case above(leverage, least(o.limits.MaxLeverage, o.tier.MaxLeverage)):
		a.meet("leverage above the tier's", !above(leverage, o.limits.MaxLeverage))
		return "leverage_too_high"
	case t != nil && a.booking(o, *t).liquidatedAt(mark):
		a.meet("order that would be liquidated at once", true)
		return "invalid_order"
	}
	return ""
}
