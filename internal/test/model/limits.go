package model

import (
	"math/big"
	"slices"
)

func (s Settings) allows(coin string) bool {
	return s.AllowedCoins == nil || slices.Contains(s.AllowedCoins, coin)
}

// A dailyCount counts the buys of the latest date that had one.
type dailyCount struct {
	date string
	buys int
}

// BuysToday is what max_orders_per_day is held against.
func (a *Account) BuysToday() int {
	if dateOf(a.world.Now) > a.dailyBuys.date {
		return 0
	}
	return a.dailyBuys.buys
}

func (a *Account) countBuy() {
	a.dailyBuys = dailyCount{max(a.dailyBuys.date, dateOf(a.world.Now)), a.BuysToday() + 1}
}

// Exposure is a coin's value at a bid, plus its waiting buys at their prices.
func (a *Account) Exposure(coin string, bid *big.Rat) *big.Rat {
	exposure := mul(a.Held(coin), bid)
	for _, o := range a.open {
		if o.Coin == coin && o.Side == Buy {
			exposure = add(exposure, mul(o.size, o.price()))
		}
	}
	return exposure
}

// positionRoom is how much more of a coin may be bought, in USDT, or nil if there is no limit.
func (a *Account) positionRoom(coin string, bid *big.Rat) *big.Rat {
	limit := a.world.Settings.MaxPositionNotional
	if limit == nil {
		return nil
	}
	return greatest(whole(0), sub(limit, a.Exposure(coin, bid)))
}

// affordable is the quantity that the free cash pays for, before any rounding.
func (a *Account) affordable(o order, p pricing) *big.Rat {
	beforeFee := div(a.FreeCash(), add(whole(1), o.feeRate))
	if p.walksBook {
		return p.quote.buyable(o.Order, beforeFee)
	}
	return div(beforeFee, o.slipped(p.price))
}

// refuseSize refuses an order for its size or its cost, and names the largest that would pass.
func (a *Account) refuseSize(code string, o order, p pricing) Fields {
	largest := div(a.world.Settings.MaxOrderNotional, p.price)
	if o.Side == Sell {
		largest = least(largest, a.Held(o.Coin))
	} else {
		largest = least(largest, a.affordable(o, p))
		if room := a.positionRoom(o.Coin, p.quote.Bid); room != nil {
			largest = least(largest, div(room, p.price))
		}
	}
	if p.walksBook {
		largest = least(largest, p.quote.depth(o.Order))
	}
	refusal := rejected(code)
	if o.size = roundDown(largest, 8); !a.closesPosition(o) {
		if o.size = stepDown(o.size, p.rules.Lot); p.rules.tooSmall(o.size, p.price) {
			return refusal
		}
	}
	delete(refusal, "largest_order")
	refusal["largest_order.quantity"] = Text(o.size)
	refusal["largest_order.notional"] = Text(p.sumFor(o.size))
	return refusal
}

// sumFor is a quantity as a sum: in whole cents, unless an order of that would be too small.
func (p pricing) sumFor(quantity *big.Rat) *big.Rat {
	cents := p.inCents(quantity)
	if p.rules.tooSmall(stepDown(roundDown(div(cents, p.price), 8), p.rules.Lot), p.price) {
		return mul(quantity, p.price)
	}
	return cents
}

// inCents is the largest sum in whole cents that comes to no more than a quantity.
func (p pricing) inCents(quantity *big.Rat) *big.Rat {
	tooMuch := mul(add(quantity, Number("1e-8")), p.price)
	if cents := roundDown(tooMuch, 2); above(tooMuch, cents) {
		return cents
	}
	return sub(tooMuch, Number("0.01"))
}
