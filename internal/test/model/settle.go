package model

import (
	"math/big"
	"slices"
	"time"
)

// mark is what reading the account does.
func (a *Account) mark() { a.markAt(a.world.present()) }

func (a *Account) markAt(now moment) {
	a.settleCandles()
	a.settleLive(now)
	a.measure(now, false)
}

// settle is mark for a call that needs prices only for the resting orders.
func (a *Account) settle() {
	if len(a.open) > 0 {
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
			aside[coin] = !a.world.givesCandles(coin) && (aside[coin] || !a.world.CandlesDown)
		}
		if reached[coin] = a.settleFrom(coin); a.behind(coin) && a.world.givesCandles(coin) {
			starts[coin], reached[coin] = reached[coin], a.world.finished()
			a.skimmed[coin] = reached[coin].Sub(starts[coin]) > 5*time.Hour
		}
	}
	for _, minute := range a.world.minutesTraded(starts) {
		a.settleMinute(a.world.candlesAt(minute), func(coin string) bool {
			start, settles := starts[coin]
			return settles && !minute.Before(start)
		})
	}
	a.noteProgress(reached)
	a.meet("coin settled while another was held up", len(starts) > 0 && len(a.coinsBehind()) > 0)
}

// settleLive takes the resting orders through the live quotes.
func (a *Account) settleLive(now moment) {
	a.fillAtQuotes(now)
	for coin := range a.positions {
		if bid := now.price(coin); bid != nil && !a.behind(coin) {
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
	reached := trades && (o.triggers(touch) || o.Limit != nil && !o.pastLimit(touch))
	a.meet("quote passed over for a coin that is behind", reached && a.behind(o.Coin))
	return reached && !a.behind(o.Coin)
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
