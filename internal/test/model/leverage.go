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

// takeTier gives an order the tier of the position that it would leave at a price. The orders that wait on its
// side count towards its cap on leverage and, if it waits too, towards its maintenance.
func (a *Account) takeTier(o *order, price *big.Rat, waits bool) {
	if !a.perps {
		return
	}
	o.venue = a.venueOf(o.Coin)
	contract := a.world.Contracts[Listing{o.venue, o.Coin}]
	size := add(a.opening(*o), sub(a.Held(o.Coin), a.closable(o.Order)))
	alone := contract.tier(size, price)
	for _, waiting := range a.open {
		if waiting.Coin == o.Coin && waiting.Side == o.Side {
			size = add(size, a.roomTaken(waiting))
		}
	}
	if o.tier = contract.tier(size, price); !waits {
		o.tier.Maintenance, o.tier.Deduction = alone.Maintenance, alone.Deduction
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
