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

func (a *Account) addsAtAnotherLeverage(o order) bool {
	held := a.position(o.Coin).leverage
	return held != nil && a.surelyOpens(o.Order) && !equal(a.leverageOf(o), held)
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
	case a.addsAtAnotherLeverage(o):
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
