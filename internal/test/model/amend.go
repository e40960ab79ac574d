package model

import (
	"cmp"
	"math/big"
)

// A Change is what amend_order asks for. What is absent stays as it is.
type Change struct {
	Size
	Limit, Stop *big.Rat
}

// Amend answers amend_order.
func (a *Account) Amend(id int, c Change) Fields {
	c.Size = c.canonical()
	switch {
	case a.standing(id) == nil:
		return rejected("unknown_order")
	case c == Change{}, anyNotPositive(c.Limit, c.Stop), c.malformed(true):
		return rejected("invalid_order")
	}
	coin := a.asked[id].Coin
	if a.settleCandles(); a.mustWait(coin, a.plainlyOpens(a.asked[id])) {
		return rejected("settling")
	}
	a.markAt(a.presentFor(coin))
	old, isOpen := a.findOpen(id)
	switch {
	case !isOpen:
		return rejected("order_not_open")
	case !old.takes(c), c.malformed(a.closable(old.Order).Sign() > 0):
		return rejected("invalid_order")
	}
	changed := a.changed(old, c)
	keepsSize := c.Size == Size{}
	if changed.request() == old.request() || keepsSize && changed.request() == a.changed(old, Change{}).request() {
		answer := a.standing(id)
		answer["replayed"] = "true"
		return answer
	}
	quote, trades := a.world.trading(old.Coin)
	switch {
	case !trades:
		return rejected("no_quote")
	case a.plainlyOpens(changed.Order) && !a.world.Settings.allows(old.Coin):
		return rejected("symbol_not_allowed")
	case !a.perps && old.Side == Buy && a.Equity() == nil:
		return rejected("risk_unknown")
	case old.isExit() && old.Limit != nil && !changed.pastLimit(quote.touch(old.Side)):
		return rejected("invalid_order")
	}
	a.remove(id)
	t, refusal := a.admit(&changed, quote, c.Limit, c.Stop)
	if refusal != nil {
		a.rest(old)
		return refusal
	}
	if t != nil {
		a.startDay(a.present(), true)
	} else if keepsSize && a.onlyCloses(old.Order) && !old.All {
		changed.Size, changed.size = Size{Quantity: old.size}, old.size
	}
	a.meet("exit amended", old.isExit())
	return a.carryOut(changed, t, quote)
}

// takes reports whether a change suits the kind of order.
func (o order) takes(c Change) bool {
	loosensTrail := o.TrailsBy != nil && c.Stop != nil && better(Opposite(o.Side), o.Stop, c.Stop)
	hasThosePrices := (c.Limit == nil || o.Limit != nil) && (c.Stop == nil || o.Stop != nil)
	return hasThosePrices && !loosensTrail
}

func (a *Account) changed(o order, c Change) order {
	o.ReduceOnly, o.limits = a.perps && a.onlyCloses(o.Order), a.world.Settings
	switch {
	case c.Size != Size{}:
		o.Size = c.Size
	case o.queuedAt != nil && (o.AllCash || o.Notional != nil): // It has no number of shares yet.
	case !o.All:
		o.Size = Size{Quantity: a.tradable(o)}
	}
	o.ReduceOnly = a.perps && a.onlyCloses(o.Order) // A share of the position makes it so.
	o.Limit, o.Stop, o.from = cmp.Or(c.Limit, o.Limit), cmp.Or(c.Stop, o.Stop), a.world.Now
	return o
}
