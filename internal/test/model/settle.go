package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"time"
)

// mark is what reading the account does.
func (a *Account) mark() { a.markAt(a.present()) }

func (a *Account) markAt(now moment) {
	a.settleCandles()
	a.settleLive(now)
	a.measure(now, false)
}

// settle is mark for a call that needs prices only for what waits on them.
func (a *Account) settle() {
	if len(a.coinsWaitedOn()) > 0 {
		a.mark()
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// settleCandles catches up each coin whose candles can be had. The others stay behind.
func (a *Account) settleCandles() {
	a.bookLateActions()
	defer a.ringBells(a.world.Now)
	if len(a.coinsBehind()) == 0 {
		return
	}
	starts, reached := map[string]time.Time{}, map[string]time.Time{}
	a.skimmed = map[string]bool{}
	aside := map[string]bool{}
	defer func() { a.progress.aside = aside }()
	for _, coin := range a.coinsWaitedOn() {
		aside[coin] = a.progress.aside[coin]
		if a.behind(coin) {
			aside[coin] = !a.world.GivesCandles(coin) && (aside[coin] || a.failsAlone(coin))
		}
		if reached[coin] = a.settleFrom(coin); a.behind(coin) && a.world.GivesCandles(coin) {
			starts[coin], reached[coin] = reached[coin], a.world.finished()
			a.skimmed[coin] = reached[coin].Sub(starts[coin]) > 5*time.Hour
		}
	}
	for _, minute := range a.world.minutesTraded(starts) {
		a.payFunding(starts, minute)
		a.ringBells(minute)
		a.settleMinute(a.world.candlesAt(minute), func(coin string) bool {
			start, settles := starts[coin]
			return settles && !minute.Before(start)
		})
	}
	a.payFunding(starts, a.world.Now)
	a.noteProgress(reached)
	a.meet("coin settled while another was held up", len(starts) > 0 && len(a.coinsBehind()) > 0)
}

// settleLive takes the resting orders through the live quotes, and the positions through the live marks.
func (a *Account) settleLive(now moment) {
	for _, coin := range a.coinsWaitedOn() {
		if quote, trades := a.world.trading(coin); trades && !a.behind(coin) && !a.ignoresQuotes(now, coin) {
			a.meetOpen(coin, now.time, quote.touch)
		}
	}
	a.fillAtQuotes(now)
	for _, coin := range slices.Sorted(maps.Keys(a.positions)) {
		p := a.positions[coin]
		switch quote, quoted := a.quoteAt(now, coin); {
		case !quoted, a.behind(coin), a.ignoresQuotes(now, coin):
		case p.liquidatedAt(now.price(coin)):
			a.liquidate(coin, now, "mark")
		default:
			moved := a.trail(coin, quote.touch(Opposite(p.side)), now.time, func(order) bool { return true })
			a.meet("trailing stop raised by a quote", moved)
		}
	}
}

// fillAtQuotes gives one turn to each order that the quotes reach: stops first, then the oldest.
func (a *Account) fillAtQuotes(now moment) {
	for hadTurn := map[int]bool{}; ; {
		isPassed := func(o order) bool { return hadTurn[o.id] || !a.reachedLive(now, o) }
		due := slices.DeleteFunc(slices.Clone(a.open), isPassed)
		if len(due) == 0 {
			return
		}
		o := due[max(0, slices.IndexFunc(due, func(o order) bool { return o.Stop != nil }))]
		quote := a.world.Quotes[o.Coin]
		if a.comesTooLate(o, cmp.Or(o.Limit, quote.touch(o.Side)), now.price(o.Coin)) {
			a.liquidate(o.Coin, now, "mark")
			continue
		}
		hadTurn[o.id] = true
		t := trade{basis: "quote", venue: a.venueOf(o.Coin), market: quote.touch(Opposite(o.Side))}
		a.fillResting(o, now, quote.touch(o.Side), t)
	}
}

func (a *Account) reachedLive(now moment, o order) bool {
	quote, trades := a.world.trading(o.Coin)
	touch := quote.touch(o.Side)
	reached := trades && (o.triggers(touch) || o.Stop == nil && !o.pastLimit(touch))
	a.meet("quote passed over for a coin that is behind", reached && a.behind(o.Coin))
	a.meet("quote left to the opening bar", reached && !a.world.isClosed() && a.ignoresQuotes(now, o.Coin))
	return reached && !a.behind(o.Coin) && !a.ignoresQuotes(now, o.Coin)
}

// fillResting fills an order that the market met at a price, unless risk or cash forbids it.
// The trade comes with only its basis, venue, market and atOpen.
func (a *Account) fillResting(o order, m moment, met *big.Rat, t trade) (filled bool) {
	opens := a.opening(o).Sign() > 0
	if a.measure(m, true); opens && a.whyUnmeasured(m) != "" {
		return false
	}
	// It leaves the open orders as cancelled, unless it passes.
	a.cancelAll(func(other order) bool { return other.id == o.id })
	o.size, t.time, t.price = a.tradable(o), a.fillTime(o.Coin, m.time, t.basis), o.fillPrice(met)
	switch {
	case o.queuedAt != nil && (t.atOpen || t.live() || !o.mayRest() || o.Limit == nil):
		t.price = o.slipped(met)
		a.meet("queued "+o.Side+" met the open, from a "+t.basis, true)
	case t.atOpen && o.Limit != nil:
		t.price = met
	}
	if o.queuedAt != nil {
		o.size = a.sizeAtOpen(o, met, t.price)
	}
	if t.notional = mul(o.size, t.price); o.size.Sign() == 0 {
		return false
	}
	if a.opening(o).Sign() > 0 && !a.mayStillOpen(o, m, t) {
		a.meet("waiting order cancelled as it triggered", true)
		a.meet("queued buy could not be paid", o.queuedAt != nil && !a.tripped(m.time))
		return false
	}
	a.fill(o, t)
	return true
}

// mayStillOpen reports whether a waiting order passes as it triggers. The limits are only for one that has grown.
func (a *Account) mayStillOpen(o order, m moment, t trade) bool {
	grown := a.perps && above(a.opening(o), o.opens)
	a.meet("waiting order came to open more", grown)
	if grown && (!o.limits.allows(o.Coin) || a.checkExposure(o, o.price(), o.price()) != "") {
		return false
	}
	return !a.tripped(m.time) && a.checkLeverage(o, nil, nil) == "" && !above(a.cashTaken(o, t), a.FreeCash())
}
