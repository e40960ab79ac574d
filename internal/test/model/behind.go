package model

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// nearlyCurrent is how far the books may be from a time and still be measured at it.
const nearlyCurrent = 10 * time.Minute

// progress is how far the orders have come through the candles. Each time is that of the first candle not yet seen.
type progress struct {
	// ofAll is where every coin has come to. It never goes back, even if the clock does.
	ofAll time.Time
	// vague is set while ofAll may be too late: attest stops reading a coin when its last order has gone.
	vague bool
	// ofCoin holds the coins that have come further.
	ofCoin map[string]time.Time
	// inJournal is what an export knows: each coin's last candle that filled or moved an order is behind it.
	inJournal map[string]time.Time
}

func (a *Account) useCandle(coin string, opens time.Time) {
	a.progress.inJournal[coin] = latest(a.progress.inJournal[coin], opens.Add(time.Millisecond))
}

// noteProgress takes where each coin that had an order has come to.
func (a *Account) noteProgress(reached map[string]time.Time) {
	a.progress.ofAll = slices.MinFunc(slices.Collect(maps.Values(reached)), time.Time.Compare)
	a.progress.ofCoin, a.progress.vague = map[string]time.Time{}, false
	for coin, through := range reached {
		if a.waitsOn(coin) {
			a.progress.ofCoin[coin] = through
		} else if a.skimmed[coin] {
			a.progress.vague = true
		}
	}
}

// PlaceIsVague reports whether the model cannot tell how far settling has come.
// That would show only if the clock were turned back.
func (a *Account) PlaceIsVague() bool { return a.progress.vague }

// watchesFrom is the earliest time that a candle which can fill or move the order may have opened.
func (o order) watchesFrom() time.Time {
	if o.trailsBy != nil {
		return o.placed
	}
	return o.from
}

// settleFrom is the earliest time that a candle which matters to a coin's orders may have opened.
func (a *Account) settleFrom(coin string) time.Time {
	var starts []time.Time
	for _, o := range a.open {
		if o.Coin == coin {
			starts = append(starts, o.watchesFrom())
		}
	}
	return latest(latest(a.progress.ofAll, a.progress.ofCoin[coin]), slices.MinFunc(starts, time.Time.Compare))
}

// settledThrough is where the furthest behind of some coins has come to.
func (a *Account) settledThrough(coins []string) time.Time {
	return a.settleFrom(slices.MinFunc(coins, func(x, y string) int { return a.settleFrom(x).Compare(a.settleFrom(y)) }))
}

func (a *Account) waitsOn(coin string) bool {
	return slices.ContainsFunc(a.open, func(o order) bool { return o.Coin == coin })
}

// behind reports whether a candle has finished that a coin's orders have not seen.
func (a *Account) behind(coin string) bool {
	return a.waitsOn(coin) && !a.settleFrom(coin).Add(time.Minute).After(a.world.finished())
}

// coinsWaitedOn are in alphabetical order.
func (a *Account) coinsWaitedOn() (coins []string) {
	for _, o := range a.open {
		coins = append(coins, o.Coin)
	}
	slices.Sort(coins)
	return slices.Compact(coins)
}

func (a *Account) coinsBehind() []string {
	return slices.DeleteFunc(a.coinsWaitedOn(), func(coin string) bool { return !a.behind(coin) })
}

// wellBehind reports whether an outage has left the books too old to buy on or to measure.
func (a *Account) wellBehind() bool {
	return a.world.CandlesDown && slices.ContainsFunc(a.coinsBehind(), func(coin string) bool {
		return a.world.finished().Sub(a.settleFrom(coin)) > nearlyCurrent
	})
}

// mustWait reports whether an order, or a change to one, is refused as settling.
func (a *Account) mustWait(coin, side string) bool {
	waitsForOthers := side == Buy && a.wellBehind()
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
	fields := Fields{
		"settling.through": timestamp(a.settledThrough(coins)), "settling.symbols.#": strconv.Itoa(len(coins)),
	}
	for i, coin := range coins {
		fields["settling.symbols."+strconv.Itoa(i)] = coin + "USDT"
	}
	return fields
}
