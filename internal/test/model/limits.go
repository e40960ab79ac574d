package model

import (
	"cmp"
	"math/big"
	"slices"
)

func (s Settings) allows(coin string) bool {
	return s.AllowedCoins == nil || slices.Contains(s.AllowedCoins, coin)
}

// A dailyCount counts the orders that open or add, of the latest date that had one.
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

// checkAllowed returns the code that refuses any opening in a coin, if any. Only a new order counts in the day's.
func (a *Account) checkAllowed(coin string, isNew bool) string {
	switch limit := a.world.Settings.MaxOrdersPerDay; {
	case a.tripped(a.world.Now):
		return "kill_switch"
	case !a.world.Settings.allows(coin):
		return "symbol_not_allowed"
	case isNew && limit != 0 && a.BuysToday() >= limit:
		return "too_many_orders_today"
	}
	return ""
}

// checkExposure returns the code that refuses what an order opens at a price, if any.
func (a *Account) checkExposure(o order, price, mark *big.Rat) string {
	notional := mul(a.opening(o), price)
	if notional.Sign() == 0 {
		return ""
	}
	if above(notional, o.limits.MaxOrderNotional) {
		return "order_too_large"
	}
	if room := a.positionRoom(o, mark); room != nil && above(notional, room) {
		return "position_too_large"
	}
	return ""
}

// exposure is what is held on an order's side at a mark, plus what waits to be added at its own price.
func (a *Account) exposure(o Order, mark *big.Rat) *big.Rat {
	exposure := mul(sub(a.Held(o.Coin), a.closable(o)), mark)
	for _, waiting := range a.open {
		if waiting.Coin == o.Coin && waiting.Side == o.Side {
			exposure = add(exposure, mul(a.roomTaken(waiting), cmp.Or(waiting.queuedAt, waiting.price())))
		}
	}
	return exposure
}

// roomTaken is what a waiting order would open now or, if that is more, what it was admitted to open.
func (a *Account) roomTaken(waiting order) *big.Rat {
	if a.perps && above(waiting.opens, a.opening(waiting)) {
		return waiting.opens
	}
	return a.opening(waiting)
}

// positionRoom is how much an order may open, in USDT, or nil if there is no limit.
func (a *Account) positionRoom(o order, mark *big.Rat) *big.Rat {
	if o.limits.MaxPositionNotional == nil {
		return nil
	}
	return notNegative(sub(o.limits.MaxPositionNotional, a.exposure(o.Order, mark)))
}
