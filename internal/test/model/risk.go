package model

import (
	"math/big"
	"time"
)

// A drawdown is the limit on a fall from the peak. The peak is nil between a resume and the next measurement.
type drawdown struct {
	peak     *big.Rat
	peakTime time.Time
	tripped  bool
	tripTime time.Time
}

func (d *drawdown) raisePeak(equity *big.Rat, at time.Time) {
	if d.peak == nil || above(equity, d.peak) {
		d.peak, d.peakTime = equity, at
	}
}

// A moment is a time with its prices, by which the account is measured. An unknown price is nil.
type moment struct {
	time  time.Time
	price func(coin string) *big.Rat
	// ordered is the coin that the call may trade, if any.
	ordered string
	// overtaken is set if the books are no longer those of this time.
	overtaken bool
}

func (a *Account) present() moment { return moment{time: a.world.Now, price: a.markOf} }

// presentFor is the present in a call that may trade a coin, which then has no price if it is halted, or only
// another venue than its own trades it. A stock's last trade still marks it.
func (a *Account) presentFor(ordered string) moment {
	return moment{time: a.world.Now, ordered: ordered, price: func(coin string) *big.Rat {
		if _, trades := a.world.trading(coin); coin == ordered && !a.stocks && (!trades || a.isStranded(coin)) {
			return nil
		}
		return a.markOf(coin)
	}}
}

// quoteAt is a coin's quote in the present. For a perpetual it may be one without the position's mark.
func (a *Account) quoteAt(now moment, coin string) (Quote, bool) {
	if coin == now.ordered {
		return a.world.trading(coin)
	}
	return a.world.live(coin)
}

// Equity is cash plus the positions at their marks, or nil if one has no price.
func (a *Account) Equity() *big.Rat { return a.equityAt(a.markOf) }

func (a *Account) equityAt(price func(coin string) *big.Rat) *big.Rat {
	equity := a.cash
	for coin, p := range a.positions {
		mark := price(coin)
		if mark == nil {
			return nil
		}
		equity = add(equity, p.value(mark))
	}
	return equity
}

// LossToday is how far equity lies below the day's start, or nil if either is unknown.
func (a *Account) LossToday() *big.Rat {
	start, equity := a.dayOf(a.world.Now).start, a.Equity()
	if start == nil || equity == nil {
		return nil
	}
	return sub(start, equity)
}

// tripped reports whether the kill switch is on.
func (a *Account) tripped(at time.Time) bool { return a.drawdown.tripped || a.dayOf(at).tripped }

// measure starts the day, follows the peak, and trips the switch at a limit.
func (a *Account) measure(m moment, byOrder bool) {
	a.meet("measuring held up by an outage", a.wellBehind())
	if m.overtaken || a.wellBehind() {
		return
	}
	isLive := m.time.Equal(a.world.Now)
	if isLive {
		m.price = a.noWorseThanStops(m.price)
	}
	a.startDay(m, byOrder)
	equity := a.equityAt(m.price)
	if equity == nil {
		return
	}
	settings, wasTripped := a.world.Settings, a.tripped(m.time)
	if start := a.dayOf(m.time).start; start != nil && !above(settings.MaxDailyLoss, sub(start, equity)) {
		a.day.tripped = true
	}
	if settings.MaxDrawdownPct != nil && !a.drawdown.tripped {
		if !isLive || len(a.coinsBehind()) == 0 {
			a.drawdown.raisePeak(equity, m.time)
		}
		peak := a.drawdown.peak
		if peak != nil && peak.Sign() > 0 && !above(equity, lowerBy(peak, settings.MaxDrawdownPct)) {
			a.drawdown.tripped, a.drawdown.tripTime, wasTripped = true, m.time, false
		}
	}
	if a.tripped(m.time) && !wasTripped {
		a.cancelAll(func(o order) bool { return a.opening(o).Sign() > 0 })
	}
}

// checkRisk returns the code that the account's risk refuses an order with, if any.
func (a *Account) checkRisk(opens bool, m moment) string {
	a.measure(m, true)
	switch {
	case !opens:
		return ""
	case a.tripped(m.time):
		return "kill_switch"
	}
	return a.whyUnmeasured(m)
}

// whyUnmeasured returns the code for an order that opens while equity is unknown. A resting one goes on waiting.
func (a *Account) whyUnmeasured(m moment) string {
	switch {
	case a.wellBehind():
		return "settling"
	case !m.overtaken && a.equityAt(m.price) == nil:
		return "risk_unknown"
	}
	return ""
}
