package model

import (
	"cmp"
	"math/big"
	"slices"
	"time"
)

const maxResting = 200

// terms are the settings that an order keeps from its placing, and hands on to its exits.
type terms struct {
	feeRate, slippage *big.Rat
	limits            Settings
}

// An order is an Order that was accepted.
type order struct {
	Order
	terms
	timing
	id int
	// parent is the order that an exit came from. Exits that were placed together have the same pair.
	parent, pair int
	// Only candles that open at from or later can fill the order. It starts at placed.
	placed, from time.Time
	size         *big.Rat
	// predatesJournal is set if the clock had been turned back behind its coin's place in the journal.
	predatesJournal bool
	// wholePosition is set if it asked to close for exactly what was held.
	wholePosition bool
	// A waiting order keeps what it would have opened when it was placed, at what leverage, and for how much cash.
	opens, placedLeverage, reserved *big.Rat
	// venue quoted it when it was placed, and tier is for the position that it would have left then.
	venue string
	tier  Tier
}

func (a *Account) newOrder(o Order) order {
	settings, now := a.world.Settings, a.world.Now
	return order{
		Order: o, id: a.orders + 1, placed: now, from: now, opens: whole(0), reserved: whole(0),
		terms: terms{rate(settings.FeeBps), rate(settings.SlippageBps), settings},
	}
}

// price is what a resting order waits at.
func (o order) price() *big.Rat { return cmp.Or(o.Stop, o.Limit, o.queuedAt) }

// tradable is the quantity that an open order would trade now.
func (a *Account) tradable(o order) *big.Rat {
	if held := a.closable(o.Order); o.All || a.onlyCloses(o.Order) && above(o.size, held) {
		return held
	}
	return o.size
}

// places counts the resting orders, with room for the exits that they may turn into.
func (a *Account) places() (n int) {
	for _, o := range a.open {
		n += max(1, o.exitCount())
	}
	return n
}

func (a *Account) reserved() *big.Rat {
	sum := whole(0)
	for _, o := range a.open {
		sum = add(sum, o.reserved)
	}
	return sum
}

func (a *Account) searchOpen(id int) (int, bool) {
	return slices.BinarySearchFunc(a.open, id, func(o order, id int) int { return o.id - id })
}

func (a *Account) findOpen(id int) (order, bool) {
	if i, found := a.searchOpen(id); found {
		return a.open[i], true
	}
	return order{}, false
}

func (a *Account) rest(o order) {
	o.predatesJournal = o.predatesJournal || a.world.Now.Before(a.progress.inJournal[o.Coin])
	i, _ := a.searchOpen(o.id)
	a.open, a.asked[o.id] = slices.Insert(a.open, i, o), o.Order
}

func (a *Account) remove(id int) {
	a.open = slices.DeleteFunc(a.open, func(o order) bool { return o.id == id })
}

// NotableIDs lists the open orders, the run's last order and one yet to come.
func (a *Account) NotableIDs() []int {
	ids := []int{a.orders + maxResting}
	if a.closed[a.orders] != nil {
		ids = append(ids, a.orders)
	}
	for _, o := range a.open {
		ids = append(ids, o.id)
	}
	return ids
}

// OpenOrder returns what an open order asks for.
func (a *Account) OpenOrder(id int) (Order, bool) {
	o, isOpen := a.findOpen(id)
	return o.Order, isOpen
}
