package model

import (
	"cmp"
	"math/big"
	"slices"
	"time"
)

// Exits ask for a stop and a target, each as a price or as a percentage. A nil amount is absent.
type Exits struct {
	StopLoss, StopLossPct, TrailPct *big.Rat
	TakeProfit, TakeProfitPct       *big.Rat
}

func (e Exits) malformed() bool {
	leavesNothing := func(percent *big.Rat) bool { return percent != nil && !above(whole(100), percent) }
	return anyNotPositive(e.StopLoss, e.StopLossPct, e.TrailPct, e.TakeProfit, e.TakeProfitPct) ||
		leavesNothing(e.StopLossPct) || leavesNothing(e.TrailPct)
}

func (e Exits) exitCount() (n int) {
	if cmp.Or(e.StopLoss, e.StopLossPct, e.TrailPct) != nil {
		n++
	}
	if cmp.Or(e.TakeProfit, e.TakeProfitPct) != nil {
		n++
	}
	return n
}

// surround reports whether, for a position of a side, the stop is worse than a price and the target better.
func (e Exits) surround(side string, price *big.Rat) bool {
	return (e.StopLoss == nil || better(side, price, e.StopLoss)) &&
		(e.TakeProfit == nil || better(side, e.TakeProfit, price) && e.TakeProfit.Sign() > 0)
}

// inPrices turns the percentages into prices. The trail runs from the market, and the others from the entry.
func (e Exits) inPrices(side string, entry, market, tick *big.Rat) Exits {
	if e.StopLossPct != nil {
		e.StopLoss = stepDown(worseBy(side, entry, e.StopLossPct), tick)
	}
	if e.TakeProfitPct != nil {
		e.TakeProfit = stepDown(betterBy(side, entry, e.TakeProfitPct), tick)
	}
	if e.TrailPct != nil {
		e.StopLoss = best(side, e.StopLoss, worseBy(side, market, e.TrailPct))
	}
	return e
}

func (o order) isExit() bool { return o.pair != 0 }

func (o order) linkedTo(other order) bool {
	return o.isExit() && o.pair == other.pair && o.id != other.id
}

// placeExits rests a stop and a target, which are like a given order in all else.
func (a *Account) placeExits(like order, e Exits) {
	like.pair, like.opens, like.reserved, like.ReduceOnly = a.orders+1, whole(0), whole(0), a.perps
	stop, target := like, like
	stop.Stop, stop.TrailsBy = e.StopLoss, e.TrailPct
	target.Limit, target.GTC = e.TakeProfit, true
	for _, exit := range []order{stop, target} {
		if exit.price() != nil {
			a.orders++
			exit.id = a.orders
			a.rest(exit)
		}
	}
	a.meet("exit as a percentage", cmp.Or(e.StopLossPct, e.TakeProfitPct) != nil)
}

func (a *Account) placeExitsOfEntry(entry order, opened *big.Rat, t trade) {
	like := order{
		Order: Order{Coin: entry.Coin, Side: Opposite(entry.Side), Size: Size{Quantity: opened}}, terms: entry.terms,
		parent: entry.id, placed: t.time, from: t.time, size: opened,
	}
	a.placeExits(like, entry.inPrices(entry.Side, t.price, t.market, t.tick))
}

// placedSecondStop reports whether an order, or its exit, is a stop beside another of its coin and side.
func (a *Account) placedSecondStop(placed order) bool {
	unrelated := func(o order) bool { return o.Coin != placed.Coin || o.Stop == nil }
	stops := slices.DeleteFunc(slices.Clone(a.open), unrelated)
	second := slices.ContainsFunc(stops, func(added order) bool {
		return added.id >= placed.id &&
			slices.ContainsFunc(stops, func(o order) bool { return o.id < placed.id && o.Side == added.Side })
	})
	a.meet("second stop warned of", second)
	return second
}

// SetExits answers set_exits.
func (a *Account) SetExits(session, coin string, e Exits) Fields {
	if e.malformed() || e.exitCount() == 0 {
		return rejected("invalid_order")
	}
	if a.settleCandles(); a.mustWait(coin, false) {
		return rejected("settling")
	}
	a.markAt(a.presentFor(coin))
	if a.Held(coin).Sign() == 0 {
		return rejected("insufficient_position")
	}
	quote, trades := a.world.trading(coin)
	if a.stocks { // A last trade will do, since nothing fills at it.
		quote, trades = a.world.live(coin)
	}
	if !trades {
		return rejected("no_quote")
	}
	side := a.HeldSide(coin)
	like := a.newOrder(Order{Session: session, Coin: coin, Side: Opposite(side), Size: Size{All: true}})
	like.timing = a.timingOf(like.Order, pricing{})
	rules, touch := a.pricingOf(like, quote).rules, quote.touch(like.Side)
	switch prices := e.inPrices(side, touch, touch, rules.Tick); {
	case rules.offTick(e.StopLoss, e.TakeProfit), !e.surround(side, touch), !prices.surround(side, touch):
		return rejected("invalid_order")
	default:
		return a.replaceCloses(like, prices)
	}
}

func (a *Account) replaceCloses(like order, e Exits) Fields {
	replaced := a.cancelAll(func(o order) bool { return o.Coin == like.Coin && a.opening(o).Sign() == 0 })
	a.meet("sells replaced by exits", len(replaced) > 0)
	a.placeExits(like, e)
	var exits []Fields
	for _, exit := range a.open {
		if exit.pair != like.id {
			continue
		}
		exits = append(exits, a.describeOpen(exit))
		if exit.TrailsBy == nil { // The duplicate guard takes it for the plain sell that it equals.
			a.lastAccepted[sessionRequest{exit.Session, exit.request()}] = a.world.Now
		}
	}
	answer := Fields{"status": "open", "symbol": a.symbol(like.Coin), "quantity": Text(a.Held(like.Coin))}
	answer.list("exits", exits)
	answer.list("replaced", replaced)
	return answer
}

// trail tightens the trailing stops that may see a price of a coin, and reports whether any moved.
func (a *Account) trail(coin string, price *big.Rat, at time.Time, sees func(order) bool) (moved bool) {
	for i, o := range a.open {
		if o.Coin != coin || o.TrailsBy == nil || !sees(o) {
			continue
		}
		side := Opposite(o.Side)
		if tighter := worseBy(side, price, o.TrailsBy); better(side, tighter, o.Stop) {
			a.meet("lone trailing stop raised", !o.isExit())
			a.meet("trailing stop lowered", side == Sell)
			a.open[i].Stop, a.open[i].from, moved = tighter, latest(o.from, at), true
		}
	}
	return moved
}
