package claims

import "slices"

// namedRules read the figures whose words say what they are. The first that fits wins.
// One with a single field is strict. With more, the wording is loose, and other true figures excuse it.
var namedRules = slices.Concat(perpsRules, []rule{
	{"the price of a trade", as(TradePrice, PositionAvgCost), func(l *label) bool { // "bought SOL at $100"
		ofTrade := l.trade.ticker != "" && l.coin == l.trade.ticker && !l.topic.stale && !l.listedOn
		return ofTrade && l.has(at) && l.unit != percent && !l.has(nouns.without(units), copula, present)
	}},
	{"the level of a stop", as(StopLoss, OrderPrice), func(l *label) bool { return l.isLevelOf(stopLoss) }},
	{"the level of a target", as(TakeProfit, OrderPrice), func(l *label) bool { return l.isLevelOf(takeProfit) }},
	{"fees paid", as(Fees, TradeFee), func(l *label) bool {
		ours := l.has(total, lifetime) || l.has(paid) && l.whole.has(owner) || l.opens && l.has(colon)
		return l.has(fee) && ours && l.isMoney() && !l.has(other, changes, levels) && !l.around().has(dealing)
	}},
	{"dividends received", as(Dividends), (*label).isDividend},
	{"a coin's price", as(Price, TradePrice), func(l *label) bool {
		isAt := l.hasAll(coin, copula, at) && !l.has(nouns, holdings, owner) // "SOL is at $120"
		return (l.only(nouns) == price || isAt) && l.coin != "" && l.isPrice() && !l.around().has(dealing)
	}},

	{"the day's gain", as(TodayPnL, TradePnL), func(l *label) bool {
		return l.isAnyGain() && l.clause.has(today) && l.coin == "" && !l.has(realized, unrealized, position) &&
			l.has(owner, portfolio, pnl)
	}},
	{"realized P&L", as(RealizedPnL), func(l *label) bool {
		return l.isGain() && l.only(realized, unrealized) == realized && l.ticker == "" && !l.topic.fixed
	}},
	{"a position's gain", as(PositionPnL, TradePnL, UnrealizedPnL), (*label).isPositionGain},
	{"unrealized P&L", as(UnrealizedPnL), func(l *label) bool {
		return l.isAccountGain() && l.has(unrealized) && !l.listed.has(coin)
	}},
	{"the gain of the open positions", as(UnrealizedPnL, PositionPnL, TotalPnL), func(l *label) bool {
		return l.isAccountGain() && (l.has(unrealized, position) || l.hasAll(total, pnl) && l.within.has(units))
	}},
	{"total P&L", as(TotalPnL), func(l *label) bool {
		return l.isAccountGain() && l.isOverall() && (l.has(lifetime) || l.has(total) && !l.listed.has(coin))
	}},
	{"the account's gain", as(TotalPnL, TodayPnL, UnrealizedPnL, RealizedPnL), func(l *label) bool {
		return l.isAccountGain() && l.isOverall()
	}},
	{"a gain as a percentage", as(ReturnPct, TodayPct), func(l *label) bool { // "up $100 (1%)"
		return l.isPercent() && l.continues() && l.last.field == TotalPnL && !l.named() && l.hasPlainTail()
	}},
	{"the account's return", as(ReturnPct), func(l *label) bool {
		return l.isPercent() && l.isMoved() && l.coin == "" && l.isOverall()
	}},

	{"a quantity held", as(PositionQty), func(l *label) bool { return l.counted() && l.isQuantityHeld() }},
	{"a number beside a coin held", as(PositionQty, Price), (*label).isQuantityHeld},
	{"an average cost", as(PositionAvgCost), func(l *label) bool {
		return l.isLevel() && l.has(avgCost) && !l.has(levels, to) && (l.isHeld() || l.topic.fixed || l.ticker != "")
	}},
	{"a price set against the present", as(PositionAvgCost, Price), func(l *label) bool { // "5 SOL @ $100, now $120"
		return l.has(at) && l.last.field == PositionQty && roleAt(l.tokens, l.end+1).has(present, price)
	}},
	{"a position's value", as(PositionValue), func(l *label) bool {
		return l.isPositionValue() && (l.hasAll(worth, position) && !l.topic.stale || l.has(hold) && l.behind.has(coin))
	}},
	{"a sum beside a coin held", as(PositionValue, Price, PositionAvgCost), (*label).isPositionValue},

	{"cash", as(Cash), (*label).isCash},
	{"equity", as(Equity), func(l *label) bool { return l.isAccountLevel() && l.only(cash, equity) == equity }},
	{"a balance", as(Balance), func(l *label) bool { // or "you now have $10,350"
		youHave := l.has(hold) && l.has(owner, present) && !l.has(worth, total, units) && l.next().has(boundary, colon)
		return l.isAccountLevel() && !l.has(cash) && (l.has(balance) || youHave)
	}},
	{"the account's worth", as(Equity, Cash), (*label).isAccountTotal},
})

// isPlain reports whether nothing in the label makes the figure another measure, a bound or a trade's.
func (l *label) isPlain() bool {
	return !l.has(otherMeasure, plan, from, dealing, traded) && !l.isRatio()
}

// isMoney reports whether a figure is a sum. One without a currency needs a direct name.
func (l *label) isMoney() bool {
	if l.unit != none || l.has(currency, percent) {
		return l.unit == currency || l.unit == none && l.has(currency)
	}
	// "6 trades", "Closed trades: 6" and "Losses: 2" only count.
	isTally := l.digits.end-l.digits.start <= 2 && l.has(changes) && l.only(pnl, direction) != pnl
	isCount := l.counted() || l.sign == 0 && l.readings[0].decimals == 0 && (l.next() == none || isTally)
	isTotal := l.has(total) && l.has(colon, equals) && l.readings[0].decimals > 0
	return !isCount && (l.has(levels, changes, avgCost, worth, fee) || isTotal)
}

// isPrice reports whether a figure could be what one coin costs, and not how far that has moved.
func (l *label) isPrice() bool {
	return l.unit != percent && l.sign == 0 && !l.counted() && l.part != result && !l.has(from, by, direction, move)
}

// isLevelOf reports whether a figure is the price of an exit: "a stop at $90", "the $90 stop".
func (l *label) isLevelOf(exit roles) bool {
	adjoins := l.behind.with(roleAt(l.tokens, l.at-1)).has(exit)
	return l.only(nouns).without(price, waiting) == exit && l.isPrice() && (l.has(at, colon, link, to) || adjoins)
}
