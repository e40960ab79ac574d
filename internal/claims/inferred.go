package claims

// inferredRules guess at a figure that no word names outright, from the known words
// of its clause and from its place. The first that fits wins, and the ledger picks among its fields.
var inferredRules = []rule{
	{"a percentage beside the account's gain", as(ReturnPct, TodayPct), func(l *label) bool {
		ours := l.clause.has(returns) || l.last.field == Equity && l.sign != 0 || l.last.gain && !l.clause.has(link)
		return l.unit == percent && ours && l.coin == "" && !l.behind.has(link) && !l.isOperand()
	}},
	{"words of a fee", as(TradeFee, Fees), func(l *label) bool { return l.clause.has(fee) && !l.clause.has(changes) }},
	{"a term of a sum", as(PositionValue, Cash), func(l *label) bool {
		return (l.part == term || l.part == dividend) && l.sign == 0
	}},
	{"a factor beside a coin", as(PositionQty, Price, TradeMade, TradePrice, PositionAvgCost), func(l *label) bool {
		return l.part == factor && l.coin != ""
	}},
	{"words of an open order", as(OrderPrice, StopLoss, TakeProfit), func(l *label) bool {
		isLevel := (l.clear || l.has(at)) && !l.clause.has(changes, direction, levels, paid, price) && !l.counted()
		return l.mood.said.has(exits, waiting) && isLevel
	}},
	{"a count of a coin", as(TradeMade, PositionQty), func(l *label) bool { return l.counted() && l.coin != "" }},
	{"words of a gain", as(TotalPnL, PositionPnL, TradePnL, UnrealizedPnL, RealizedPnL, TodayPnL), func(l *label) bool {
		return l.clause.has(changes) || l.sign != 0 || l.clause.has(direction) && !l.clause.has(move)
	}},
	{"words of cash", as(Cash, Equity), func(l *label) bool { return l.clause.has(cash, spare, balance) }},
	{"words of the whole account", as(Equity, Cash, TotalPnL), func(l *label) bool {
		return l.clause.has(equity, portfolio, total) && l.ticker == "" && !l.isTrading()
	}},
	{"at a price", as(Price, TradePrice, PositionAvgCost, PositionValue), func(l *label) bool {
		afterCoin := l.follows && l.last.words.has(coin) || l.clear && l.ticker != "" // "13 SOL at $148.20"
		return l.has(at, price) && (l.coin != "" && (afterCoin || l.isOursOrNow()) || l.isTrading())
	}},
	{"beside a trade", as(TradeValue, TradePrice, TradeMade, TradePnL, PositionQty, Cash), (*label).isTrading},
	{"beside a coin", as(Price, PositionValue, PositionQty, PositionAvgCost, PositionPnL, TradeValue),
		func(l *label) bool { return (l.ticker != "" || l.coin != "" && !l.topic.stale) && l.isOursOrNow() }},
	{"a sum that the writer owns to", as(Cash, Equity, PositionValue, TotalPnL, UnrealizedPnL), func(l *label) bool {
		ours := l.whole.has(owner, worth, pronoun) && !l.clause.has(coin) || l.last.end > 0 && !l.isAmongStrangers()
		return l.unit == currency && ours && !l.behind.has(position) || l.clause.has(worth) // not "we're $332 short"
	}},
}

// isOursOrNow keeps out the levels of a chart, which lie near any coin's price and go by
// countless names. An unknown word needs another that ties its figure to the account or the present.
func (l *label) isOursOrNow() bool {
	return !l.isAmongStrangers() || l.clause.has(owner, holdings, worth, avgCost, price, present)
}

func (l *label) isAmongStrangers() bool {
	return !l.clear || l.continues() && l.last.unread && (l.follows || l.whole.has(other))
}

func (l *label) isTrading() bool {
	return l.around().has(dealing) || l.trade.ticker != "" || l.clause.has(paid)
}

// mayBeInferred reports whether a figure is too exact to be a plan, and has no name of something else.
func (l *label) mayBeInferred() bool {
	isOtherLevel := l.part == term && l.around().with(l.mood.said).has(changes) // "Gain: $10,100 - $10,040"
	strangeList := l.within.has(review) || l.within.has(other) && !l.isTrading() ||
		l.mood.lead.hasAll(other, position) // "Risk per position:"
	// "RSI14: 61.25", but not "Sum: $61.25".
	strangeName := !l.clear && l.has(colon, equals) && !l.named() && l.unit == none && l.topic.ticker == ""
	isOther := l.has(other, plan, from) && !l.has(exits) || l.isRatio() || l.has(at) && l.clause.has(other, refused) ||
		l.clause.has(perpMeasures, dividends)
	isAtRisk := l.last.field == StopLoss && l.clause.has(changes) && !l.clear // "a stop at $90 locks in a loss of"
	return l.isExact() && !isOther && !isAtRisk && !isOtherLevel && !strangeList && !strangeName &&
		!l.countsStrangers()
}
