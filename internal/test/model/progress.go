package model

import (
	"maps"
	"slices"
	"time"
)

// progress is how far the orders have come through the candles. Each time is that of the first candle not yet seen.
type progress struct {
	// ofAll is where every coin has come to. It never goes back, even if the clock does.
	ofAll time.Time
	// vague is set while ofAll may be too late: attest stops reading a coin when its last order has gone.
	vague bool
	// ofCoin holds the coins that have come further.
	ofCoin map[string]time.Time
	// aside holds the coins whose candles alone could not be had when they were last asked for.
	aside map[string]bool
	// inJournal is what an export knows: each coin's last candle that filled or moved an order is behind it,
	// and so is its last split.
	inJournal map[string]time.Time
	// byHour holds the coins whose place in the journal may be the start of its hour, if attest read that as a whole.
	byHour map[string]bool
}

func (a *Account) useCandle(coin string, opens time.Time) {
	a.progress.inJournal[coin] = latest(a.progress.inJournal[coin], opens.Add(time.Millisecond))
	a.progress.byHour[coin] = a.skimmed[coin]
}

// resumesWithinAnHour reports whether an import has left a coin at a place that the model knows only to the hour.
func (a *Account) resumesWithinAnHour(coin string) bool {
	return a.progress.byHour[coin] && a.settleFrom(coin).Equal(a.progress.inJournal[coin])
}

// noteProgress takes where each coin that had an order has come to.
func (a *Account) noteProgress(reached map[string]time.Time) {
	if least := slices.MinFunc(slices.Collect(maps.Values(reached)), time.Time.Compare); !least.After(a.world.Now) {
		a.progress.ofAll = least
	}
	a.progress.ofCoin, a.progress.vague = map[string]time.Time{}, false
	for coin, through := range reached {
		switch {
		case !a.waitsOn(coin):
			a.progress.vague = a.progress.vague || a.skimmed[coin]
		case through.After(a.settleFrom(coin)):
			a.progress.ofCoin[coin] = through
		}
	}
}

// CanGoBackTo reports whether the model can tell what attest does once the clock is turned back to a time.
// It cannot while the place is vague, or if that lies ahead and inside an hour: read as a whole, the hour would
// show a new trailing stop the minutes before the place, and the model does not know which hours are so read.
func (a *Account) CanGoBackTo(t time.Time) bool {
	places := append(slices.Collect(maps.Values(a.progress.ofCoin)), a.progress.ofAll)
	splitsAnHour := func(place time.Time) bool { return place.After(t) && !place.Equal(place.Truncate(time.Hour)) }
	return !a.progress.vague && !slices.ContainsFunc(places, splitsAnHour)
}

// CanBeImported is CanGoBackTo for an import, which puts each coin at its place in the journal.
func (a *Account) CanBeImported() bool {
	return !slices.ContainsFunc(a.open, func(o order) bool { return o.TrailsBy != nil && o.predatesJournal })
}

// watchesFrom is the earliest time that a candle which can fill or move the order may have opened.
func (o order) watchesFrom() time.Time {
	if o.TrailsBy != nil && o.placed.Before(o.from) { // It may have been amended after the clock was turned back.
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
	if p, held := a.positions[coin]; held && a.perps {
		starts = append(starts, p.fundedThrough.Truncate(time.Minute))
	}
	if a.stocks && a.Held(coin).Sign() > 0 {
		starts = append(starts, a.positions[coin].grew)
	}
	return latest(latest(a.progress.ofAll, a.progress.ofCoin[coin]), slices.MinFunc(starts, time.Time.Compare))
}

// settledThrough is where the furthest behind of some coins has come to.
func (a *Account) settledThrough(coins []string) time.Time {
	byPlace := func(x, y string) int { return a.settleFrom(x).Compare(a.settleFrom(y)) }
	return a.settleFrom(slices.MinFunc(coins, byPlace))
}
