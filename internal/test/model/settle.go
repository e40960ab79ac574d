package model

import (
	"maps"
	"math/big"
	"slices"
	"time"
)

// A Candle is one minute of a coin's trades.
type Candle struct {
	Time            time.Time
	Open, High, Low *big.Rat
	Traded          bool
}

// FindCandle returns where a coin's candle of a time is, or would be.
func (w *World) FindCandle(coin string, opens time.Time) (int, bool) {
	return slices.BinarySearchFunc(w.Candles[coin], opens, func(c Candle, t time.Time) int { return c.Time.Compare(t) })
}

// mark is what reading the account does. It reports false if settling is behind.
func (a *Account) mark() bool {
	if !a.settleCandles() {
		return false
	}
	a.settleLive()
	a.measure(a.world.Now, a.Equity())
	return true
}

// settle is mark for a call that needs prices only for the resting orders.
func (a *Account) settle() bool { return len(a.open) == 0 || a.mark() }

// settleFrom is the earliest time that a candle which matters may have opened.
func (a *Account) settleFrom() time.Time {
	var starts []time.Time
	for _, o := range a.open {
		starts = append(starts, o.from())
	}
	return slices.MaxFunc([]time.Time{a.settled, slices.MinFunc(starts, time.Time.Compare)}, time.Time.Compare)
}

func (o order) from() time.Time {
	if o.sitsOut {
		return o.placed.Add(time.Millisecond)
	}
	return o.placed
}

// settleCandles reports false if there are candles to see that cannot be had.
func (a *Account) settleCandles() bool {
	finished := a.world.Now.Truncate(time.Minute)
	if len(a.open) == 0 || a.settleFrom().Add(time.Minute).After(finished) {
		return true
	}
	if a.world.CandlesDown || slices.ContainsFunc(a.open, func(o order) bool { return a.world.Quotes[o.Coin].Bid == nil }) {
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
		opens := func(coin string) *big.Rat { return minutes[at][coin].Open }
		a.fillReached(at, "candle", opens, func(o order) *big.Rat { return a.candlePrice(o, minutes[at][o.Coin]) })
	}
	a.settled = finished
	return true
}

// candlePrice is what a candle fills an order at, or nil.
func (a *Account) candlePrice(o order, c Candle) *big.Rat {
	best, worst := c.Low, c.High
	if o.Side == Sell {
		best, worst = worst, best
	}
	switch {
	case !c.Traded || c.Time.Before(o.from()) || c.Time.Before(a.lastLiveFill[o.Coin]):
		return nil
	case o.triggers(c.Open):
		return o.slipped(c.Open)
	case o.triggers(worst):
		return o.slipped(o.Stop)
	case o.Limit != nil && !o.pastLimit(best) && best.Cmp(o.Limit) != 0:
		return o.Limit
	}
	return nil
}

func (a *Account) settleLive() {
	a.fillReached(a.world.Now, "quote", a.world.bid, func(o order) *big.Rat {
		quote, live := a.world.live(o.Coin)
		switch touch := quote.touch(o.Side); {
		case live && o.triggers(touch):
			return o.slipped(touch)
		case live && o.Limit != nil && !o.pastLimit(touch):
			return o.Limit
		}
		return nil
	})
}

// fillReached gives one turn to each order that has a price: stops first, then the oldest.
func (a *Account) fillReached(at time.Time, basis string, marks func(coin string) *big.Rat, price func(order) *big.Rat) {
	for hadTurn := map[int]bool{}; ; {
		due := slices.DeleteFunc(slices.Clone(a.open), func(o order) bool { return hadTurn[o.id] || price(o) == nil })
		if len(due) == 0 {
			return
		}
		o := due[max(0, slices.IndexFunc(due, func(o order) bool { return o.Stop != nil }))]
		hadTurn[o.id] = true
		if a.checkRisk(o.Side, at, a.equityAt(marks)) != "" {
			continue
		}
		// It leaves the open orders as cancelled, unless it can be paid for.
		a.cancelAll(func(other order) bool { return other.id == o.id })
		if held := a.Held(o.Coin); o.All || o.Side == Sell && above(o.size, held) {
			o.size = held
		}
		if t := o.tradeAt(price(o), at, basis); o.Side == Sell || !above(o.cost(t), a.FreeCash()) {
			a.fill(o, t)
		}
	}
}
