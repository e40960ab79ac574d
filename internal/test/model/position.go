package model

import (
	"math/big"
	"time"
)

// A position is what is held of one coin. On a spot account it is always long.
type position struct {
	side           string
	quantity, cost *big.Rat
	isolated
}

// isolated is what only a position in a perpetual has.
type isolated struct {
	venue                         string
	leverage, margin, fundingPaid *big.Rat
	maintenance, deduction        *big.Rat
	// It last grew at grew, and owes no funding of fundedThrough or before.
	grew, fundedThrough time.Time
	// furthest is the furthest liquidation price that it has had since fundedThrough, before it last grew.
	furthest *big.Rat
}

func (a *Account) position(coin string) position {
	if p, held := a.positions[coin]; held {
		return p
	}
	return position{side: Buy, quantity: whole(0), cost: whole(0)}
}

// Held is the quantity of a coin in the account, long or short.
func (a *Account) Held(coin string) *big.Rat { return a.position(coin).quantity }

// HeldSide is the side that adds to a position, and Buy if there is none.
func (a *Account) HeldSide(coin string) string { return a.position(coin).side }

// closable is how much of the position an order's side is against.
func (a *Account) closable(o Order) *big.Rat {
	if p := a.position(o.Coin); p.side != o.Side {
		return p.quantity
	}
	return whole(0)
}

// onlyCloses reports whether an order can never open, whatever becomes of the position.
func (a *Account) onlyCloses(o Order) bool {
	return o.ReduceOnly || o.All || o.Percent != nil || !a.perps && o.Side == Sell
}

// surelyOpens reports whether an order opens or adds, whatever its size comes to.
func (a *Account) surelyOpens(o Order) bool { return !a.onlyCloses(o) && a.closable(o).Sign() == 0 }

// plainlyOpens reports whether an order opens or adds, as far as that shows without a price.
func (a *Account) plainlyOpens(o Order) bool {
	return a.surelyOpens(o) || !a.onlyCloses(o) && o.Quantity != nil && above(o.Quantity, a.closable(o))
}

// opening is the quantity that an order would open or add now.
func (a *Account) opening(o order) *big.Rat {
	if a.onlyCloses(o.Order) {
		return whole(0)
	}
	return notNegative(sub(o.size, a.closable(o.Order)))
}

func (p position) direction() string {
	if p.side == Sell {
		return "short"
	}
	return "long"
}

// stake is what the position has taken from cash and not yet realized.
func (p position) stake() *big.Rat {
	if p.margin == nil {
		return p.cost
	}
	return p.margin
}

// value is what the position adds to equity at a price.
func (p position) value(price *big.Rat) *big.Rat {
	gain := signed(p.side, sub(mul(p.quantity, price), p.cost))
	return notNegative(add(p.stake(), gain))
}

// share is the part of one of the position's amounts that goes with some of its quantity.
func (p position) share(amount, quantity *big.Rat) *big.Rat {
	if equal(quantity, p.quantity) {
		return amount
	}
	return roundDown(div(mul(amount, quantity), p.quantity), 18)
}

// markOf is the price that a position is valued at now, or nil.
func (a *Account) markOf(coin string) *big.Rat {
	if a.perps {
		return a.world.mark(coin, a.venueOf(coin))
	}
	return a.world.bid(coin)
}
