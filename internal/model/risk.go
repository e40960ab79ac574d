package model

import "math/big"

// A day is the kill switch on one UTC date.
type day struct {
	date    string
	start   *big.Rat
	tripped bool
	resumes int
}

func (a *Account) today() day {
	if a.day.date != a.world.date() {
		return day{date: a.world.date()}
	}
	return a.day
}

// Equity is cash plus the positions at their bids, or nil if one has no price.
func (a *Account) Equity() *big.Rat {
	equity := a.cash
	for coin, p := range a.positions {
		quote, live := a.world.live(coin)
		if !live {
			return nil
		}
		equity = add(equity, mul(p.quantity, quote.Bid))
	}
	return equity
}

// LossToday is how far equity lies below the day's start, or nil if either is unknown.
func (a *Account) LossToday() *big.Rat {
	start, equity := a.today().start, a.Equity()
	if start == nil || equity == nil {
		return nil
	}
	return sub(start, equity)
}

// measure is Equity, and trips the switch if the day's loss has reached the limit.
func (a *Account) measure() *big.Rat {
	a.day = a.today()
	if loss := a.LossToday(); loss != nil && !above(a.world.Settings.MaxDailyLoss, loss) {
		a.day.tripped = true
	}
	return a.Equity()
}

// checkRisk returns the code that the day's risk refuses an order with, if any.
func (a *Account) checkRisk(o Order) string {
	equity := a.measure()
	if a.day.start == nil {
		a.day.start = equity
	}
	switch {
	case o.Side == Sell:
		return ""
	case a.day.tripped:
		return "kill_switch"
	case equity == nil:
		return "risk_unknown"
	}
	return ""
}
