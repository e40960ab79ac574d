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

// surround reports whether the stop lies below a price and the target above it.
func (e Exits) surround(price *big.Rat) bool {
	return (e.StopLoss == nil || above(price, e.StopLoss)) && (e.TakeProfit == nil || above(e.TakeProfit, price))
}

// inPrices turns the percentages into prices. The trail runs from the market, and the others from the entry.
func (e Exits) inPrices(entry, market, tick *big.Rat) Exits {
	if e.StopLossPct != nil {
		e.StopLoss = stepDown(lowerBy(entry, e.StopLossPct), tick)
	}
	if e.TakeProfitPct != nil {
		e.TakeProfit = stepDown(higherBy(entry, e.TakeProfitPct), tick)
	}
	if e.TrailPct != nil {
		e.StopLoss = greatest(e.StopLoss, lowerBy(market, e.TrailPct))
	}
	return e
}

func (o order) isExit() bool { return o.pair != 0 }

func (o order) linkedTo(other order) bool {
	return o.isExit() && o.pair == other.pair && o.id != other.id
}

// placeExits rests a stop and a target, which are like a given sell in all else.
func (a *Account) placeExits(like order, e Exits) {
	like.pair = a.orders + 1
	stop, target := like, like
	stop.Stop, stop.trailsBy = e.StopLoss, e.TrailPct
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

func (a *Account) placeExitsOfBuy(buy order, t trade) {
	like := order{
		Order: Order{Coin: buy.Coin, Side: Sell, Size: Size{Quantity: buy.size}}, terms: buy.terms,
		parent: buy.id, placed: t.time, from: t.time, size: buy.size,
	}
	a.placeExits(like, buy.inPrices(t.price, t.market, t.tick))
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
	if a.settleCandles(); a.mustWait(coin, Sell) {
		return rejected("settling")
	}
	a.markAt(a.world.presentFor(coin))
	if a.Held(coin).Sign() == 0 {
		return rejected("insufficient_position")
	}
	quote, trades := a.world.trading(coin)
	if !trades {
		return rejected("no_quote")
	}
	like := a.newOrder(Order{Session: session, Coin: coin, Side: Sell, Size: Size{All: true}})
	rules := a.pricingOf(like, quote).rules
	switch prices := e.inPrices(quote.Bid, quote.Bid, rules.Tick); {
	case rules.offTick(e.StopLoss, e.TakeProfit), !e.surround(quote.Bid), !prices.surround(quote.Bid):
		return rejected("invalid_order")
	default:
		return a.replaceSells(like, prices)
	}
}

func (a *Account) replaceSells(like order, e Exits) Fields {
	replaced := a.cancelAll(func(o order) bool { return o.Coin == like.Coin && o.Side == Sell })
	a.meet("sells replaced by exits", len(replaced) > 0)
	a.placeExits(like, e)
	var exits []Fields
	for _, exit := range a.open {
		if exit.pair != like.id {
			continue
		}
		exits = append(exits, a.describeOpen(exit))
		if exit.trailsBy == nil { // The duplicate guard takes it for the plain sell that it equals.
			a.lastAccepted[sessionRequest{exit.Session, exit.request()}] = a.world.Now
		}
	}
	answer := Fields{"status": "open", "symbol": like.Coin + "USDT", "quantity": Text(a.Held(like.Coin))}
	answer.list("exits", exits)
	answer.list("replaced", replaced)
	return answer
}

// trail raises the trailing stops that may see a price of a coin, and reports whether any moved.
func (a *Account) trail(coin string, price *big.Rat, at time.Time, sees func(order) bool) (moved bool) {
	for i, o := range a.open {
		if o.Coin != coin || o.trailsBy == nil || !sees(o) {
			continue
		}
		if raised := lowerBy(price, o.trailsBy); above(raised, o.Stop) {
			a.open[i].Stop, a.open[i].from, moved = raised, latest(o.from, at), true
		}
	}
	return moved
}
