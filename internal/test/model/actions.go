package model

import (
	"math/big"
	"time"
)

// An Action is what a company does at the open of an ex-date: a split, a dividend, or both. A nil amount is absent.
type Action struct {
	// Reported is set if the source told of it only after its Time.
	Time, Reported     time.Time
	New, Old, Dividend *big.Rat
}

func (act Action) shares(quantity *big.Rat) *big.Rat {
	if quantity == nil {
		return nil
	}
	return roundDown(div(mul(quantity, act.New), act.Old), 8)
}

func (act Action) price(price *big.Rat) *big.Rat {
	if price == nil {
		return nil
	}
	return roundDown(div(mul(price, act.Old), act.New), 8)
}

// Adjust is what a price from before the action comes to after it.
func (act Action) Adjust(price *big.Rat) *big.Rat {
	if act.New != nil {
		price = act.price(price)
	}
	if act.Dividend != nil {
		price = sub(price, act.Dividend)
	}
	return price
}

// adjusted brings a price of one time to a later one.
func (w *World) adjusted(stock string, price *big.Rat, from, to time.Time) *big.Rat {
	for _, act := range w.Actions[stock] {
		if act.Time.After(from) && !act.Time.After(to) {
			price = act.Adjust(price)
		}
	}
	return price
}

// bookLateActions books what the source has told of since the last call, although that was after its time.
func (a *Account) bookLateActions() {
	if lastCall := a.rungThrough; a.stocks && a.world.Now.After(lastCall) {
		a.bookActions(func(act Action) bool { return !act.Time.After(lastCall) && !act.Reported.Before(lastCall) })
	}
}

func (a *Account) bookActions(isDue func(Action) bool) {
	for _, stock := range a.coinsWaitedOn() {
		for _, act := range a.world.Actions[stock] {
			if !isDue(act) {
				continue
			}
			isLate := !act.Reported.IsZero() && !a.rungThrough.Before(act.Time)
			a.meet("action booked late", isLate)
			a.meet("action booked with the switch on", a.tripped(act.Time))
			a.meet("action booked sessions later", SessionAfter(SessionAfter(act.Time).Close).Close.Before(a.world.Now))
			if act.New != nil && isLate && a.Held(stock).Sign() > 0 {
				a.forgetRiskSince(act)
			}
			if act.New != nil {
				a.splitPosition(stock, act)
				a.splitOrders(stock, act)
				a.progress.inJournal[stock] = latest(a.progress.inJournal[stock], act.Time)
			}
			if act.Dividend != nil {
				a.payDividend(stock, act)
			}
		}
	}
}

// forgetRiskSince drops the trips, the day's start and the peak that may have come of a missing split.
func (a *Account) forgetRiskSince(split Action) {
	date := dateOf(split.Time)
	startIsWrong := a.day.date > date || a.day.date == date && a.day.basis != "midnight"
	a.meet("late split lifted a trip", a.day.date >= date && a.day.tripped)
	if a.day.tripped = a.day.tripped && a.day.date < date; startIsWrong {
		a.day = day{date: a.day.date, resumes: a.day.resumes, restated: true}
	}
	a.drawdown.tripped = a.drawdown.tripped && a.drawdown.tripTime.Before(split.Time)
	if above(split.Old, split.New) && (startIsWrong || !a.drawdown.peakTime.Before(split.Time)) {
		a.drawdown.peak = nil
	}
}

func (a *Account) splitPosition(stock string, act Action) {
	p, held := a.positions[stock]
	if !held {
		return
	}
	b := booking{p, whole(0), whole(0), whole(0)}
	if b.quantity = act.shares(p.quantity); b.quantity.Sign() == 0 {
		b.realized = signed(Sell, p.cost)
		a.cancelAll(func(o order) bool { return o.Coin == stock && o.Side == Sell })
	}
	a.book(stock, b, dateOf(act.Time))
	a.meet(act.kind()+" of a position", true)
	a.meet("split rounded a position down", !equal(mul(b.quantity, act.Old), mul(p.quantity, act.New)))
	a.meet("split left nothing of a position", b.quantity.Sign() == 0)
}

func (a *Account) splitOrders(stock string, act Action) {
	emptied := a.cancelAll(func(o order) bool { return o.Coin == stock && !o.All && act.shares(o.size).Sign() == 0 })
	a.meet("split left nothing of an order", len(emptied) > 0)
	for i := range a.open {
		o := &a.open[i]
		if o.Coin != stock {
			continue
		}
		o.size, o.opens, o.Quantity = act.shares(o.size), act.shares(o.opens), act.shares(o.Quantity)
		o.Limit, o.Stop, o.queuedAt = act.price(o.Limit), act.price(o.Stop), act.price(o.queuedAt)
		o.StopLoss, o.TakeProfit = act.price(o.StopLoss), act.price(o.TakeProfit)
		a.meet(act.kind()+" of a waiting "+o.Side, true)
		a.meet(act.kind()+" of an exit", o.isExit())
		a.meet(act.kind()+" of a trailing stop", o.TrailsBy != nil)
		a.meet("split of a queued order", o.queuedAt != nil)
		a.meet("split of a buy's exits", o.StopLoss != nil || o.TakeProfit != nil)
	}
}

func (act Action) kind() string {
	if above(act.New, act.Old) {
		return "forward split"
	}
	return "reverse split"
}

func (a *Account) payDividend(stock string, act Action) {
	p, held := a.positions[stock]
	if !held {
		return
	}
	paid := mul(p.quantity, act.Dividend)
	a.dividends = add(a.dividends, paid)
	a.book(stock, booking{p, paid, whole(0), paid}, dateOf(act.Time))
	a.meet("dividend paid", true)
	a.meet("dividend paid on the day of a split", act.New != nil)
}
