package model

import (
	"maps"
	"math/big"
	"strconv"
	"time"
)

// A trade is how an order fills. Its basis is "quote", "book" or "candle".
type trade struct {
	price, notional *big.Rat
	time            time.Time
	basis           string
	// market is the bid, or the point of a candle's path, at the fill.
	market *big.Rat
	// tick is set if the order book priced the fill.
	tick *big.Rat
}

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

// cost is what a buy takes from cash.
func (o order) cost(t trade) *big.Rat { return mul(t.notional, add(whole(1), o.feeRate)) }

// fill books a trade, and places or cancels the orders that depend on it.
func (a *Account) fill(o order, t trade) {
	fee := mul(t.notional, o.feeRate)
	cash, held := a.cash, a.Held(o.Coin)
	realized := a.book(o, t, fee)
	if dateOf(t.time) > a.day.date {
		a.moves = append(a.moves, move{dateOf(t.time), o.Coin, sub(a.cash, cash), sub(a.Held(o.Coin), held)})
	}
	recent := Fields{
		"order_id": strconv.Itoa(o.id), "symbol": o.Coin + "USDT", "side": o.Side, "time": timestamp(t.time),
		"quantity": Text(o.size), "price": Text(t.price), "notional": Text(t.notional), "fee": Text(fee),
		"realized_pnl": Text(realized),
	}
	a.recentFills = append([]Fields{recent}, a.recentFills[:min(len(a.recentFills), 4)]...)
	a.closed[o.id] = Fields{"status": "filled", "cash": Text(a.cash), "priced_from": t.basis}
	maps.Copy(a.closed[o.id], recent)
	a.lastFill = latest(a.lastFill, t.time)
	if t.basis == "candle" {
		a.useCandle(o.Coin, t.time)
	} else {
		a.lastLiveFill[o.Coin] = t.time
	}
	a.meet(o.Side+" filled while another coin was behind", t.basis != "candle" && len(a.coinsBehind()) > 0)
	a.meet("sell filled while the books were well behind", a.wellBehind())
	a.meet("sell of a percentage", o.Percent != nil)
	a.meet("buy with all the cash, priced from "+t.basis, o.AllCash)
	a.meet("trailing stop filled from "+t.basis, o.trailsBy != nil)

	a.placeExitsOfBuy(o, t)
	closed := a.Held(o.Coin).Sign() == 0
	a.cancelAll(func(other order) bool {
		return o.linkedTo(other) || closed && other.Coin == o.Coin && other.Side == Sell
	})
}

// book moves the cash and the coins, and returns the P&L that is realized.
func (a *Account) book(o order, t trade, fee *big.Rat) *big.Rat {
	p, realized := a.position(o.Coin), whole(0)
	if o.Side == Buy {
		paid := add(t.notional, fee)
		a.cash, a.positions[o.Coin] = sub(a.cash, paid), position{add(p.quantity, o.size), add(p.cost, paid)}
		a.buys++
	} else {
		received, released := sub(t.notional, fee), roundDown(div(mul(p.cost, o.size), p.quantity), 18)
		a.positions[o.Coin] = position{sub(p.quantity, o.size), sub(p.cost, released)}
		if o.size.Cmp(p.quantity) == 0 {
			released = p.cost
			delete(a.positions, o.Coin)
		}
		a.cash, realized = add(a.cash, received), sub(received, released)
		a.sells++
	}
	a.realized, a.fees = add(a.realized, realized), add(a.fees, fee)
	return realized
}
