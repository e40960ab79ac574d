package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// PnL answers get_pnl. Like any measurement of equity, it can trip the switch.
func (a *Account) PnL() Fields {
	var unrealized, total, percent, today *big.Rat
	a.mark()
	day := a.today()
	if equity := a.Equity(); equity != nil {
		// Summed by position, so that total = realized + unrealized is put to the test.
		unrealized = whole(0)
		for coin, p := range a.positions {
			unrealized = add(unrealized, sub(p.value(a.markOf(coin)), p.stake()))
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
		"today.start_basis": cmp.Or(day.basis, "absent"),
		WarnsOfLateStart:    strconv.FormatBool(day.basis == "first_measurement" && !day.restated),
	}
	if a.perps {
		answer["funding_paid"] = Text(a.fundingPaid)
	}
	if a.stocks {
		answer["dividends"] = Text(a.dividends)
	}
	maps.Copy(answer, a.describeSettling())
	return answer
}

// Portfolio answers get_portfolio.
func (a *Account) Portfolio() Fields {
	answer := a.PnL()
	maps.Copy(answer, Fields{
		"cash": Text(a.cash), "reserved_cash": Text(a.reserved()), "equity": Text(a.Equity()),
		"starting_balance": Text(a.start), "kill_switch.tripped": strconv.FormatBool(a.tripped(a.world.Now)),
	})
	maps.Copy(answer, a.describeLimits())
	var positions []Fields
	for _, coin := range slices.Sorted(maps.Keys(a.positions)) {
		positions = append(positions, a.describePosition(coin))
	}
	answer.list("positions", positions)
	answer.list("recent_fills", a.recentFills)
	var open []Fields
	for _, o := range slices.Backward(a.open) {
		open = append(open, a.describeOpen(o))
	}
	answer.list("open_orders", open)
	return answer
}

// Quote answers get_quote.
func (a *Account) Quote(coin string) Fields {
	a.settle()
	quote, live := a.world.live(coin)
	if !live {
		return rejected("no_quote")
	}
	return Fields{"bid": Text(quote.Bid), "ask": Text(quote.Ask), "price_basis": a.world.priceBasis(coin)}
}

// Orders answers get_orders. An empty status is any.
func (a *Account) Orders(status string, limit int) Fields {
	a.settle()
	var orders []Fields
	for id := a.orders; a.standing(id) != nil && len(orders) < limit; id-- {
		o := a.standing(id)
		if status == "" || status == o["status"] || status == "closed" && o["status"] != "open" {
			orders = append(orders, o)
		}
	}
	answer := a.describeSettling()
	answer.list("orders", orders)
	return answer
}

func (a *Account) describePosition(coin string) Fields {
	p, mark := a.positions[coin], a.markOf(coin)
	var value, unrealized *big.Rat
	if mark != nil {
		value = p.value(mark)
		unrealized = sub(value, p.stake())
	}
	fields := Fields{
		"symbol": a.symbol(coin), "quantity": Text(p.quantity), "cost": Text(p.cost), "mark": Text(mark),
		"value": Text(value), "unrealized_pnl": Text(unrealized),
	}
	if mark != nil {
		fields["price_basis"] = a.world.priceBasis(coin)
	}
	average := Text(ratio(p.cost, p.quantity))
	if !a.perps {
		fields["avg_cost"] = average
		return fields
	}
	maps.Copy(fields, Fields{
		"side": p.direction(), "entry_price": average, "leverage": Text(p.leverage), "margin": Text(p.margin),
		"liquidation_price": Text(p.liquidationPrice()), "funding_paid": Text(p.fundingPaid),
	})
	return fields
}

func (a *Account) describeLimits() Fields {
	settings := a.world.Settings
	limits := Fields{
		"limits.max_order_notional":      Text(settings.MaxOrderNotional),
		"limits.max_position_notional":   Text(settings.MaxPositionNotional),
		"limits.max_drawdown_pct":        Text(settings.MaxDrawdownPct),
		"limits.max_order_exempts_sells": strconv.FormatBool(settings.MaxOrderExemptsSells),
		"limits.max_orders_per_day":      "null",
		"limits.orders_today":            "absent",
		"limits.peak_equity":             "absent",
	}
	if a.perps {
		limits["limits.max_leverage"] = Text(settings.MaxLeverage)
	}
	if settings.MaxOrdersPerDay != 0 {
		limits["limits.max_orders_per_day"] = strconv.Itoa(settings.MaxOrdersPerDay)
		limits["limits.orders_today"] = strconv.Itoa(a.BuysToday())
	}
	if peak := a.drawdown.peak; settings.MaxDrawdownPct != nil && peak != nil && peak.Sign() > 0 {
		limits["limits.peak_equity"] = Text(peak)
	}
	if settings.AllowedCoins == nil {
		limits["limits.allowed_symbols"] = "null"
	} else {
		limits["limits.allowed_symbols.#"] = strconv.Itoa(len(settings.AllowedCoins))
	}
	return limits
}
