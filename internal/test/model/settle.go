package model

import (
	"maps"
	"math/big"
	"slices"
	"time"
)

// mark is what reading the account does. It reports false if settling is behind.
func (a *Account) mark() bool { return a.markAt(a.world.present()) }

func (a *Account) markAt(now moment) bool {
	if !a.settleCandles() {
		return false
	}
	a.settleLive(now)
	a.measure(now, false)
	return true
}

// settle is mark for a call that needs prices only for the resting orders.
func (a *Account) settle() bool { return len(a.open) == 0 || a.mark() }

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// watchesFrom is the earliest time that a candle which can fill or move the order may have opened.
func (o order) watchesFrom() time.Time {
	if o.trailsBy != nil {
		return o.placed
	}
	return o.from
}

// settleFrom is the earliest time that a candle which matters may have opened.
func (a *Account) settleFrom() time.Time {
	var starts []time.Time
	for _, o := range a.open {
		starts = append(starts, o.watchesFrom())
	}
	return latest(a.settled, slices.MinFunc(starts, time.Time.Compare))
}

// settleCandles reports false if there are candles to see that cannot be had.
func (a *Account) settleCandles() bool {
	finished := a.world.Now.Truncate(time.Minute)
	if len(a.open) == 0 || a.settleFrom().Add(time.Minute).After(finished) {
		return true
	}
	delisted := func(o order) bool { return a.world.Quotes[o.Coin].Bid == nil }
	if a.world.CandlesDown || slices.ContainsFunc(a.open, delisted) {
		return false
	}
	minutes := map[time.Time]map[string]Candle{}
	for coin, candles := range a.world.Candles {
		first, _ := a.world.FindCandle(coin, a.settleFrom())
		end, _ := a.world.FindCandle(coin, finished)
		for _, c := range candles[first:end] {
			if minutes[c.Time] == nil {
				minutes[c.Time] = map[string]Candle{}
			}
			minutes[c.Time][coin] = c
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(minutes), time.Time.Compare) {
		a.settleMinute(minutes[at])
	}
	a.settled = finished
	return true
}

// settleLive takes the resting orders through the live quotes.
func (a *Account) settleLive(now moment) {
	a.fillAtQuotes(now)
	for coin := range a.positions {
		if bid := now.price(coin); bid != nil {
			moved := a.trail(coin, bid, now.time, func(order) bool { return true })
			a.meet("trailing stop raised by a quote", moved)
		}
	}
}

// fillAtQuotes gives one turn to each order that the quotes reach: stops first, then the oldest.
func (a *Account) fillAtQuotes(now moment) {
	for hadTurn := map[int]bool{}; ; {
		due := slices.DeleteFunc(slices.Clone(a.open), func(o order) bool { return hadTurn[o.id] || !a.reachedLive(o) })
		if len(due) == 0 {
			return
		}
		o := due[max(0, slices.IndexFunc(due, func(o order) bool { return o.Stop != nil }))]
		hadTurn[o.id] = true
		quote := a.world.Quotes[o.Coin]
		a.fillResting(o, now, quote.touch(o.Side), trade{basis: "quote", market: quote.Bid})
	}
}

func (a *Account) reachedLive(o order) bool {
	quote, trades := a.world.trading(o.Coin)
	touch := quote.touch(o.Side)
	return trades && (o.triggers(touch) || o.Limit != nil && !o.pastLimit(touch))
}

// fillResting fills an order that the market met at a price, unless risk or cash forbids it.
// The trade comes with only its basis and market.
func (a *Account) fillResting(o order, m moment, met *big.Rat, t trade) (filled bool) {
	if a.checkRisk(o.Side, m) != "" {
		return false
	}
	// It leaves the open orders as cancelled, unless it can be paid for.
	a.cancelAll(func(other order) bool { return other.id == o.id })
	o.size, t.time, t.price = a.tradable(o), m.time, o.Limit
	if o.Stop != nil {
		t.price = o.slipped(met)
	}
	t.notional = mul(o.size, t.price)
	if o.Side == Buy && above(o.cost(t), a.FreeCash()) {
		return false
	}
	a.fill(o, t)
	return true
}
