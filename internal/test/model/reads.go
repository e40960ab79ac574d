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
	caughtUp := a.mark()
	day := a.dayOf(a.world.Now)
	if equity := a.Equity(); equity != nil {
		// Summed by position, so that total = realized + unrealized is put to the test.
		unrealized = whole(0)
		for coin, p := range a.positions {
			unrealized = add(unrealized, sub(mul(p.quantity, a.world.Quotes[coin].Bid), p.cost))
		}
		total = add(a.realized, unrealized)
		percent = ratio(mul(total, whole(100)), a.start)
		if day.start != nil {
			today = sub(equity, day.start)
		}
	}
	answer := Fields{
		"run": strconv.Itoa(a.runs), "realized_pnl": Text(a.realized), "unrealized_pnl": Text(unrealized),
		"total_pnl": Text(total), "return_pct": Text(percent), "fees": Text(a.fees),
		"trades": strconv.Itoa(a.buys + a.sells), "buys": strconv.Itoa(a.buys), "sells": strconv.Itoa(a.sells),
		"today.date": day.date, "today.start_equity": Text(day.start), "today.pnl": Text(today),
		"today.max_loss": Text(a.world.Settings.MaxDailyLoss), "today.resumes": strconv.Itoa(day.resumes),
	}
	answer["settling"] = "absent"
	if !caughtUp {
		delete(answer, "settling")
		answer["settling.through"] = timestamp(a.settleFrom())
	}
	return answer
}

// Portfolio answers get_portfolio.
func (a *Account) Portfolio() Fields {
	answer := a.PnL()
	maps.Copy(answer, Fields{
		"cash": Text(a.cash), "reserved_cash": Text(a.reserved()), "equity": Text(a.Equity()), "starting_balance": Text(a.start),
		"limits.max_order_notional": Text(a.world.Settings.MaxOrderNotional), "kill_switch.tripped": strconv.FormatBool(a.dayOf(a.world.Now).tripped),
	})
	var positions []Fields
	for _, coin := range slices.Sorted(maps.Keys(a.positions)) {
		positions = append(positions, a.describe(coin))
	}
	answer.list("positions", positions)
	answer.list("recent_fills", a.recentFills)
	var open []Fields
	for _, o := range slices.Backward(a.open) {
		open = append(open, a.standing[o.id])
	}
	answer.list("open_orders", open)
	return answer
}

// Orders answers get_orders. An empty status is any.
func (a *Account) Orders(status string, limit int) Fields {
	a.settle()
	var orders []Fields
	for id := a.orders; a.standing[id] != nil && len(orders) < limit; id-- {
		if status == "" || a.standing[id]["status"] == status {
			orders = append(orders, a.standing[id])
		}
	}
	answer := Fields{}
	answer.list("orders", orders)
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
