package model

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// PnL answers get_pnl. Like any measurement of equity, it can trip the switch.
func (a *Account) PnL() Fields {
	var unrealized, total, percent, today *big.Rat
	if equity := a.measure(); equity != nil {
		// Summed by position, so that total = realized + unrealized is put to the test.
		unrealized = whole(0)
		for coin, p := range a.positions {
			unrealized = add(unrealized, sub(mul(p.quantity, a.world.Quotes[coin].Bid), p.cost))
		}
		total = add(a.realized, unrealized)
		percent = ratio(mul(total, whole(100)), a.start)
		if a.day.start != nil {
			today = sub(equity, a.day.start)
		}
	}
	return Fields{
		"run": strconv.Itoa(a.runs), "realized_pnl": Text(a.realized), "unrealized_pnl": Text(unrealized),
		"total_pnl": Text(total), "return_pct": Text(percent), "fees": Text(a.fees),
		"trades": strconv.Itoa(a.buys + a.sells), "buys": strconv.Itoa(a.buys), "sells": strconv.Itoa(a.sells),
		"today.date": a.day.date, "today.start_equity": Text(a.day.start), "today.pnl": Text(today),
		"today.max_loss": Text(a.world.Settings.MaxDailyLoss), "today.resumes": strconv.Itoa(a.day.resumes),
	}
}

// Portfolio answers get_portfolio.
func (a *Account) Portfolio() Fields {
	answer := a.PnL()
	maps.Copy(answer, Fields{
		"cash": Text(a.cash), "equity": Text(a.Equity()), "starting_balance": Text(a.start),
		"limits.max_order_notional": Text(a.world.Settings.MaxOrderNotional), "kill_switch.tripped": strconv.FormatBool(a.day.tripped),
	})
	var positions []Fields
	for _, coin := range slices.Sorted(maps.Keys(a.positions)) {
		positions = append(positions, a.describe(coin))
	}
	answer.list("positions", positions)
	answer.list("recent_fills", a.recentFills)
	return answer
}

func (a *Account) describe(coin string) Fields {
	p := a.positions[coin]
	var value, unrealized *big.Rat
	quote, live := a.world.live(coin)
	if live {
		value = mul(p.quantity, quote.Bid)
		unrealized = sub(value, p.cost)
	}
	return Fields{
		"symbol": coin + "USDT", "quantity": Text(p.quantity), "cost": Text(p.cost), "avg_cost": Text(ratio(p.cost, p.quantity)),
		"mark": Text(quote.Bid), "value": Text(value), "unrealized_pnl": Text(unrealized),
	}
}

// list adds a list's length, as "#", and its items.
func (f Fields) list(name string, items []Fields) {
	f[name+".#"] = strconv.Itoa(len(items))
	for i, item := range items {
		for path, value := range item {
			f[fmt.Sprintf("%s.%d.%s", name, i, path)] = value
		}
	}
}
