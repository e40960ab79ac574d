package model

import (
	"maps"
	"math/big"
	"slices"
	"time"
)

// closePublishedWithin is how long after midnight a live price may stand in for a close.
const closePublishedWithin = 2 * time.Minute

// A day is the daily loss limit on one UTC date.
type day struct {
	date    string
	start   *big.Rat
	basis   string
	tripped bool
	resumes int
	// restated is set if its start was dropped for a late split.
	restated bool
}

func dateOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// dayOf never goes back before the last day that had a start.
func (a *Account) dayOf(t time.Time) day {
	if date := dateOf(t); date > a.day.date {
		return day{date: date}
	}
	return a.day
}

// startDay records the day's start, if it has none and one can be found. Fills count as orders.
func (a *Account) startDay(m moment, byOrder bool) {
	today := a.dayOf(m.time)
	if today.start != nil || a.wellBehind() || !byOrder && len(a.positions) == 0 && a.isUnmoved(today) {
		return
	}
	if today.start, today.basis = a.findStart(today, m, byOrder); today.start != nil {
		a.day, a.drawdown.peak = today, greatest(a.drawdown.peak, today.start)
		a.meet("day started from "+today.basis, true)
	}
}

// today is the day as a read shows it. With no coin held its start is plain to see, and need not be recorded yet.
func (a *Account) today() day {
	today := a.dayOf(a.world.Now)
	if today.start == nil && len(a.positions) == 0 && a.isUnmoved(today) {
		today.start, today.basis = a.findStart(today, a.present(), false)
	}
	return today
}

func (a *Account) findStart(today day, m moment, byOrder bool) (*big.Rat, string) {
	midnight, equity := m.time.Truncate(24*time.Hour), a.equityAt(m.price)
	switch {
	case !byOrder && (today.resumes > 0 || a.world.Settings.DayStartsAtFirstOrder):
		return nil, ""
	case today.resumes > 0, a.world.Settings.DayStartsAtFirstOrder && len(a.positions) > 0:
		return equity, "first_order"
	case a.world.Settings.DayStartsAtFirstOrder && !a.isUnmoved(today):
		return equity, "first_order"
	case today.date == dateOf(a.began) && len(a.positions) == 0 && a.isUnmoved(today):
		return a.cash, "opening_balance"
	case !byOrder && len(a.positions) > 0 && !a.anyPriced(m):
		return nil, ""
	case a.lastMoved > today.date, today.restated:
		return equity, "first_measurement"
	}
	atCloses := a.atMidnight(today).equityAt(func(coin string) *big.Rat { return a.world.hourlyClose(coin, midnight) })
	switch {
	case atCloses != nil:
		a.meet("day started from midnight's closes", len(a.positions) > 0)
		a.meet("day started from midnight after a fill", !a.isUnmoved(today))
		return atCloses, "midnight"
	case a.isUnmoved(today) && m.time.Sub(midnight) < closePublishedWithin:
		return equity, "midnight"
	}
	return equity, "first_measurement"
}

// awaitsCloses reports whether the day has yet to start, from the closes of what was held at midnight.
func (a *Account) awaitsCloses() bool {
	today := a.dayOf(a.world.Now)
	startsAtMidnight := !a.world.Settings.DayStartsAtFirstOrder && today.resumes == 0 && !today.restated
	return startsAtMidnight && today.start == nil && a.lastMoved <= today.date && len(a.atMidnight(today).positions) > 0
}

// A move is what one booking added to the cash, and did to a position.
type move struct {
	date, coin    string
	cash          *big.Rat
	before, after position
}

func (a *Account) isUnmoved(today day) bool { return a.lastMoved < today.date && !today.restated }

// atMidnight takes the day's fills and funding back.
func (a *Account) atMidnight(today day) *Account {
	then := a.trial()
	for _, m := range slices.Backward(a.moves) {
		if m.date != today.date {
			continue
		}
		if !a.perps && !a.stocks { // A write-off is not taken back.
			m.before.quantity = sub(then.Held(m.coin), sub(m.after.quantity, m.before.quantity))
		}
		then.cash, then.positions[m.coin] = sub(then.cash, m.cash), m.before
	}
	maps.DeleteFunc(then.positions, func(_ string, p position) bool { return p.quantity.Sign() <= 0 })
	return then
}

// anyPriced reports whether a coin that is held, waited on or ordered has a price. If none has, no close is looked up.
func (a *Account) anyPriced(m moment) bool {
	coins := append(slices.Collect(maps.Keys(a.positions)), m.ordered)
	for _, o := range a.open {
		coins = append(coins, o.Coin)
	}
	return slices.ContainsFunc(coins, func(coin string) bool {
		_, quoted := a.quoteAt(m, coin)
		return m.price(coin) != nil || a.perps && quoted
	})
}
