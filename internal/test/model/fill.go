package model

import (
	"maps"
	"math/big"
	"strconv"
	"time"
)

// A trade is how an order fills. Its basis is what results call priced_from.
type trade struct {
	price, notional *big.Rat
	time            time.Time
	basis, venue    string
	// market is the touch that would close what it opens, or the point of a candle's path, at the fill.
	market *big.Rat
	// tick is set if the order book priced the fill.
	tick *big.Rat
	// atOpen is set if it is met at the first price of a session.
	atOpen bool
}

func (t trade) live() bool { return t.basis != "candle" && t.basis != "mark_candle" }

func (o order) tradeAt(price *big.Rat, at time.Time, basis string) trade {
	return trade{price: price, notional: mul(o.size, price), time: at, basis: basis}
}

// slipped moves a price against the order, but never past its limit.
func (o order) slipped(price *big.Rat) *big.Rat {
	factor := add(whole(1), o.slippage)
	if o.Side == Sell {
		factor = sub(whole(1), o.slippage)
	}
	if price = mul(price, factor); o.pastLimit(price) {
		return o.Limit
	}
	return price
}

// fillPrice is what a resting order gets if the market meets it at a price.
func (o order) fillPrice(met *big.Rat) *big.Rat {
	if o.Stop != nil {
		return o.slipped(met)
	}
	return o.Limit
}

// fillTime dates a perpetual's fill from a candle no earlier than a live one that was made during it.
func (a *Account) fillTime(coin string, at time.Time, basis string) time.Time {
	if a.perps && !(trade{basis: basis}).live() {
		return latest(at, a.lastLiveFill[coin])
	}
	return at
}

// fill books a trade, and places or cancels the orders that depend on it.
func (a *Account) fill(o order, t trade) {
	before, opening, b := a.position(o.Coin), a.opening(o), a.booking(o, t)
	a.record(o, t, b)
	a.meet(o.Side+" filled while another coin was behind", t.live() && len(a.coinsBehind()) > 0)
	a.meet("sell filled while the books were well behind", a.wellBehind())
	a.meet("sell of a percentage", o.Percent != nil)
	a.meet("buy with all the cash, priced from "+t.basis, o.AllCash)
	a.meet("trailing stop filled from "+t.basis, o.TrailsBy != nil)
	a.meet("lone trailing stop filled", o.TrailsBy != nil && !o.isExit())
	a.meet("flip to a "+b.direction()+" from "+t.basis, opening.Sign() > 0 && above(o.size, opening))
	a.meet("close cut to its margin", a.perps && opening.Sign() == 0 && b.cash.Sign() == 0)
	a.meet("position added to", opening.Sign() > 0 && before.quantity.Sign() > 0 && before.side == o.Side)

	a.cancelAll(o.linkedTo)
	if opening.Sign() > 0 {
		a.placeExitsOfEntry(o, opening, t)
	}
}

// record books a fill. If that ends a position, it cancels the orders that could only have closed it.
func (a *Account) record(o order, t trade, b booking) {
	ends := a.closable(o.Order).Sign() > 0 && !above(a.Held(o.Coin), o.size)
	a.book(o.Coin, b, dateOf(t.time))
	if o.Side == Buy {
		a.buys++
	} else {
		a.sells++
	}
	recent := Fields{
		"order_id": strconv.Itoa(o.id), "symbol": a.symbol(o.Coin), "side": o.Side, "time": timestamp(t.time),
		"quantity": Text(o.size), "price": Text(t.price), "notional": Text(t.notional), "fee": Text(b.fee),
		"realized_pnl": Text(b.realized),
	}
	a.recentFills = append([]Fields{recent}, a.recentFills[:min(len(a.recentFills), 4)]...)
	a.closed[o.id] = Fields{"status": "filled", "cash": Text(a.cash), "priced_from": t.basis, "liquidation": "absent"}
	maps.Copy(a.closed[o.id], recent)
	maps.Copy(a.closed[o.id], b.describeStance())
	a.asked[o.id] = o.Order
	a.lastFill = latest(a.lastFill, t.time)
	if t.live() {
		a.lastLiveFill[o.Coin] = t.time
	} else {
		a.useCandle(o.Coin, t.time)
	}
	if ends {
		a.cancelAll(func(other order) bool { return other.Coin == o.Coin && a.onlyCloses(other.Order) })
	}
}
