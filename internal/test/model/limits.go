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
