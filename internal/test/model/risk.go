package model

import (
	"math/big"
	"time"
)

// A day is the kill switch on one UTC date.
type day struct {
	date    string
	start   *big.Rat
	tripped bool
	resumes int
}

// dayOf never goes back before the last day that had a start.
func (a *Account) dayOf(t time.Time) day {
	if date := t.UTC().Format(time.DateOnly); date > a.day.date {
		return day{date: date}
	}
	return a.day
}

// Equity is cash plus the positions at their bids, or nil if one has no price.
func (a *Account) Equity() *big.Rat { return a.equityAt(a.world.bid) }

func (a *Account) equityAt(price func(coin string) *big.Rat) *big.Rat {
	equity := a.cash
	for coin, p := range a.positions {
		mark := price(coin)
		if mark == nil {
			return nil
		}
		equity = add(equity, mul(p.quantity, mark))
	}
	return equity
}

// LossToday is how far equity lies below the day's start, or nil if either is unknown.
func (a *Account) LossToday() *big.Rat { return a.loss(a.world.Now, a.Equity()) }

func (a *Account) loss(at time.Time, equity *big.Rat) *big.Rat {
	start := a.dayOf(at).start
	if start == nil || equity == nil {
		return nil
	}
	return sub(start, equity)
}

// measure trips the switch if the day's loss has reached the limit.
func (a *Account) measure(at time.Time, equity *big.Rat) {
	if loss := a.loss(at, equity); loss != nil && !above(a.world.Settings.MaxDailyLoss, loss) {
		a.day.tripped = true
		a.cancelAll(func(o order) bool { return o.Side == Buy })
	}
}

// checkRisk returns the code that the day's risk refuses an order with, if any.
func (a *Account) checkRisk(side string, at time.Time, equity *big.Rat) string {
	a.measure(at, equity)
	if today := a.dayOf(at); today.start == nil && equity != nil {
		a.day, a.day.start = today, equity
	}
	switch {
	case side == Sell:
		return ""
	case a.dayOf(at).tripped:
		return "kill_switch"
	case equity == nil:
		return "risk_unknown"
	}
	return ""
}
