package model

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"time"
)

// nearlyCurrent is how far the books may be from a time and still be measured at it.
const nearlyCurrent = 10 * time.Minute

// waitsOn reports whether a coin's candles matter: to an order, or to a position that time alone can change.
func (a *Account) waitsOn(coin string) bool {
	isAtRisk := (a.perps || a.stocks) && a.Held(coin).Sign() > 0
	return isAtRisk || slices.ContainsFunc(a.open, func(o order) bool { return o.Coin == coin })
}

// behind reports whether a candle has finished that a coin has not seen.
func (a *Account) behind(coin string) bool {
	return a.waitsOn(coin) && !a.settleFrom(coin).Add(time.Minute).After(a.world.finished())
}

// coinsWaitedOn are in alphabetical order.
func (a *Account) coinsWaitedOn() (coins []string) {
	for _, o := range a.open {
		coins = append(coins, o.Coin)
	}
	if a.perps || a.stocks {
		coins = slices.AppendSeq(coins, maps.Keys(a.positions))
	}
	slices.Sort(coins)
	return slices.Compact(coins)
}

func (a *Account) coinsBehind() []string {
	return slices.DeleteFunc(a.coinsWaitedOn(), func(coin string) bool { return !a.behind(coin) })
}

// Backlog is the longest stretch of a coin's candles that can be had, and has yet to be settled.
func (a *Account) Backlog() (longest time.Duration) {
	for _, coin := range a.coinsBehind() {
		if a.world.GivesCandles(coin) {
			longest = max(longest, a.world.finished().Sub(a.settleFrom(coin)))
		}
	}
	return longest
}

// failsAlone reports whether attest can tell that a coin's lack of candles is no outage of all.
// It asks for the other coins that the account follows, and for the two majors.
func (a *Account) failsAlone(coin string) bool {
	others := slices.Concat([]string{"BTC", "ETH"}, a.coinsWaitedOn(), slices.Collect(maps.Keys(a.positions)))
	hasNotFailed := func(other string) bool {
		return a.behind(other) && a.world.GivesCandles(other) || !a.behind(other) && !a.progress.aside[other]
	}
	return !a.world.CandlesDown && (a.world.isKnownAsDelisted(coin) || slices.ContainsFunc(others, hasNotFailed))
}

// wellBehind reports whether an outage has left the books too old to buy on or to measure.
func (a *Account) wellBehind() bool {
	return slices.ContainsFunc(a.coinsBehind(), func(coin string) bool {
		isInOutage := !a.world.GivesCandles(coin) && !a.progress.aside[coin] && !a.failsAlone(coin)
		return isInOutage && a.world.finished().Sub(a.settleFrom(coin)) > nearlyCurrent
	})
}

// noWorseThanStops values a coin that is behind at its best stop, if its price is worse than that.
func (a *Account) noWorseThanStops(price func(coin string) *big.Rat) func(coin string) *big.Rat {
	return func(coin string) *big.Rat {
		mark, side := price(coin), a.HeldSide(coin)
		for _, o := range a.open {
			if mark != nil && o.Coin == coin && o.Side != side && o.Stop != nil && a.behind(coin) {
				mark = best(side, mark, o.Stop)
			}
		}
		return mark
	}
}

// lacksCandlesOfAHolding reports whether a held coin gives no candles, without being known as delisted.
func (a *Account) lacksCandlesOfAHolding() bool {
	for coin := range a.positions {
		if !a.world.GivesCandles(coin) && !a.world.isKnownAsDelisted(coin) {
			return true
		}
	}
	return false
}

// mustWait reports whether an order, or a change to one, is refused as settling.
func (a *Account) mustWait(coin string, opens bool) bool {
	waitsForOthers := opens && a.wellBehind()
	a.meet("buy held up by an outage", waitsForOthers && !a.behind(coin))
	a.meet("order held up by its delisted coin", a.behind(coin) && !a.world.CandlesDown && !a.world.lists(coin))
	a.meet("order held up by its coin's candles", a.behind(coin) && !a.world.CandlesDown && a.world.lists(coin))
	return a.behind(coin) || waitsForOthers
}

// overtaken reports whether the books have moved on too far from a time to be measured at it.
func (a *Account) overtaken(at time.Time) bool {
	midnight, _ := time.Parse(time.DateOnly, a.day.date) // With no day on record, it is the zero time.
	return latest(latest(a.lastFill, a.drawdown.peakTime), midnight).Sub(at) > nearlyCurrent
}

// describeSettling is what a result says of the coins that are behind.
func (a *Account) describeSettling() Fields {
	coins := a.coinsBehind()
	if len(coins) == 0 {
		return Fields{"settling": "absent"}
	}
	fields := Fields{"settling.symbols.#": strconv.Itoa(len(coins))}
	if !slices.ContainsFunc(coins, a.resumesWithinAnHour) {
		fields["settling.through"] = timestamp(a.settledThrough(coins))
	}
	for i, coin := range coins {
		fields["settling.symbols."+strconv.Itoa(i)] = a.symbol(coin)
	}
	return fields
}
