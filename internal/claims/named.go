package claims

// namedRules read the figures whose words say what they are. The first that fits wins.
// One with a single field is strict. With more, the wording is loose, and any true figure excuses it.
var namedRules = []rule{
	{"the price of a trade", as(TradePrice, PositionAvgCost), func(l *label) bool {
		follows := l.trade.ticker != "" && l.coin == l.trade.ticker && !l.topic.stale && !l.listedOn
		return follows && l.has(at) && l.unit != percent && !l.has(nouns.without(units), copula, present)
	}},
	{"the level of a stop", as(StopLoss, OrderPrice), func(l *label) bool { return l.isLevelOf(stopLoss) }},
	{"the level of a target", as(TakeProfit, OrderPrice), func(l *label) bool { return l.isLevelOf(takeProfit) }},
	{"fees paid", as(Fees, TradeFee), func(l *label) bool {
		ours := l.has(total, lifetime) || l.has(paid) && l.whole.has(owner) || l.opens && l.has(colon)
		return l.has(fee) && ours && l.isMoney() && !l.has(other, changes, levels) && !l.around().has(dealing)
	}},
	{"a coin's price", as(Price, TradePrice), func(l *label) bool {
		isAt := l.hasAll(coin, copula, at) && !l.has(nouns, holdings, owner, direction)
		return (l.only(nouns) == price || isAt) && l.coin != "" && l.unit != percent && l.sign == 0 && !l.counted() &&
			!l.has(from, by, direction, move) && !l.around().has(dealing) && l.part != result
	}},

	{"the day's gain", as(TodayPnL, TradePnL), func(l *label) bool {
		return l.isGain() && l.clause.has(today) && l.coin == "" && !l.has(realized, unrealized, position) &&
			l.has(owner, portfolio, pnl)
	}},
	{"realized P&L", as(RealizedPnL), func(l *label) bool {
		ofCoin := l.ticker != "" || l.coin != "" && l.topic.fixed
		return l.isGain() && l.only(realized, unrealized) == realized && !ofCoin
	}},
	{"a position's gain", as(PositionPnL, TradePnL, UnrealizedPnL), (*label).isPositionGain},
	{"unrealized P&L", as(UnrealizedPnL), func(l *label) bool {
		return l.isAccountGain() && l.has(unrealized) && !l.topic.held && !l.listed.has(coin)
	}},
	{"the gain of the open positions", as(UnrealizedPnL, PositionPnL, TotalPnL), func(l *label) bool {
		underPositions := l.hasAll(total, pnl) && l.within.has(units)
		return l.isAccountGain() && (l.has(unrealized) || l.has(position) && l.has(pnl, direction) || underPositions)
	}},
	{"total P&L", as(TotalPnL), func(l *label) bool {
		return l.isAccountGain() && l.isOverall() && (l.has(lifetime) || l.has(total) && !l.listed.has(coin))
	}},
	{"the account's gain", as(TotalPnL, TodayPnL, UnrealizedPnL, RealizedPnL), func(l *label) bool {
		sumOfCoins := l.has(total) && !l.has(pnl) && l.listed.has(coin) && !l.listed.has(cash, realized)
		return l.isAccountGain() && l.isOverall() && !sumOfCoins
	}},
	{"a gain as a percentage", as(ReturnPct, TodayPct), func(l *label) bool { // "up $100 (1%)"
		return l.isPercent() && l.continues() && l.last.field == TotalPnL && !l.named() && l.hasPlainTail()
	}},
	{"the account's return", as(ReturnPct), func(l *label) bool {
		ours := l.has(portfolio, equity) || !l.topic.fixed && (l.has(owner) || l.has(total, lifetime) && l.has(changes))
		return l.isPercent() && l.isMoved() && (l.coin == "" || ours) && l.isOverall()
	}},

	{"a quantity held", as(PositionQty), func(l *label) bool { return l.isQuantityHeld() && l.has(units, coin) && l.counted() }},
	{"a number beside a coin held", as(PositionQty, Price), (*label).isQuantityHeld},
	{"an average cost", as(PositionAvgCost), func(l *label) bool {
		return l.isLevel() && l.has(avgCost) && !l.has(levels) && l.coin != "" &&
			(l.isHeld() || l.topic.fixed || l.ticker != "")
	}},
	{"a position's value", as(PositionValue), func(l *label) bool {
		return l.isPositionValue() && (l.hasAll(worth, position) || l.has(hold) && l.behind.has(coin))
	}},
	{"a sum beside a coin held", as(PositionValue, Price, PositionAvgCost), (*label).isPositionValue},

	{"cash", as(Cash), (*label).isCash},
	{"equity", as(Equity), func(l *label) bool { return l.isAccountLevel() && l.only(cash, equity) == equity }},
	{"a balance", as(Balance), func(l *label) bool {
		youHave := l.has(hold) && !l.has(worth, total, units) &&
			(l.has(portfolio) || l.has(owner, present) && l.behind == none && l.tail.roles == none && !l.tail.unknown)
		return l.isAccountLevel() && !l.has(cash) && (l.has(balance) || youHave)
	}},
	{"the account's worth", as(Equity, Cash), (*label).isAccountTotal},
}

// isPlain reports whether nothing in the label makes the figure another measure, a bound or a change in size.
func (l *label) isPlain() bool { return !l.has(unchecked, plan, from, dealing) && l.part != divisor }

// isMoney reports whether a figure is a sum. One without a currency needs a direct name.
func (l *label) isMoney() bool {
	if l.unit != none || l.has(currency, percent) {
		return l.unit == currency || l.unit == none && l.has(currency)
	}
	isCount := l.next() == none && l.behind == none && l.readings[0].decimals == 0
	// "Closed trades: 6" and "Losses: 2" count too.
	isTally := l.sign == 0 && l.digits.end-l.digits.start <= 2 && l.has(changes) && l.only(pnl, direction) != pnl
	isTotal := l.has(total) && l.has(colon, equals) && l.readings[0].decimals > 0
	return !isCount && !isTally && !l.counted() && (l.has(levels, changes, avgCost, worth, fee) || isTotal)
}

func (l *label) isPercent() bool {
	isShare := l.behind.has(link) && !l.behind.has(changes, direction, total) // "10% of the account"
	return (l.unit == percent || l.unit == none && l.has(percent)) && l.isPlain() && !isShare && !l.isOperand() &&
		!l.has(cash, realized, unrealized, position, coin)
}

func (l *label) isSinceStart() bool { return l.has(lifetime) || l.tail.has(lifetime, initial) }

// isMoved reports whether a figure is a gain or a loss. What only "rose" or "fell" may have done so in any period.
func (l *label) isMoved() bool {
	return l.has(changes) || l.has(move) && l.isSinceStart() || !l.has(move) && (l.has(direction) && !l.reached || l.sign != 0)
}

func (l *label) isGain() bool {
	underRealized := l.has(total) && l.listed.has(realized) && !l.has(worth, portfolio, levels)
	return l.isPlain() && l.isMoney() && (l.isMoved() || underRealized) && !l.has(cash) && !l.isOperand() &&
		(!l.has(balance) || l.has(lifetime))
}

func (l *label) isOfCoin() bool {
	return l.coin != "" && (l.ticker != "" || l.topic.fixed || !l.has(total, lifetime, portfolio, equity))
}

func (l *label) isAccountGain() bool { return l.isGain() && !l.isOfCoin() && !l.has(realized) }

// hasPlainTail reports whether nothing unknown narrows a gain, as "on the news" would.
func (l *label) hasPlainTail() bool { return !l.tail.unknown && !l.tail.has(unchecked, plan, coin) }

// isOverall reports whether a gain or loss is the whole account's since its start.
func (l *label) isOverall() bool {
	ours := l.has(owner, portfolio, equity) || l.continues() && l.last.field.is(Equity, Balance, TotalPnL, ReturnPct)
	afterOurs := l.claimed.field != "" && l.claimed.ticker == ""
	speaksOfOurs := l.whole.has(owner) && !l.mood.said.has(coin, price)
	switch named := l.has(pnl, returns); {
	case named && (l.isSinceStart() || l.has(total)): // "total profit"
		return true
	case l.isSinceStart(): // "up 2% overall"
		return ours || l.opens || l.has(colon) || afterOurs || speaksOfOurs
	case !l.hasPlainTail():
		return false
	case l.has(total) && !ours: // "Total: +$15"
		return l.listed.has(realized) || l.opens && (l.within.has(pnl, returns) || l.has(direction))
	case l.has(returns): // "a 2% return"
		return ours || l.opens || l.has(definite) || l.whole.has(owner) || afterOurs
	case named: // "P&L: +$15"
		return ours || l.opens && (l.has(colon, copula) || l.sign != 0) || afterOurs || l.mood.lead.has(pnl)
	}
	return ours || l.opens && l.has(direction) && l.whole.has(levels) // "you're up $15"
}

// isPositionGain tells the P&L of a position from a move in the coin's price.
func (l *label) isPositionGain() bool {
	if !l.isGain() || !l.isOfCoin() || l.with(l.within.roles).has(realized) || l.has(worth, avgCost, units) && !l.has(changes) {
		return false
	}
	ofPosition := l.has(position, owner) || l.topic.held && l.coin == l.topic.ticker
	inList := l.inHoldings() || l.within.has(pnl, unrealized)
	return l.has(unrealized) ||
		l.has(pnl) && (ofPosition || inList || l.has(colon)) || // "SOL P&L: $40"
		ofPosition && l.hasPlainTail() || // "your SOL is up $40"
		l.sign != 0 && inList && !l.within.has(price, move) && !l.mood.said.has(price) // "SOL: +$40"
}

// inHoldings reports whether the line is part of a list of what the account holds.
func (l *label) inHoldings() bool {
	return (l.within.has(position) || l.mood.lead.has(holdings)) && !l.around().has(dealing)
}

func (l *label) isHeld() bool {
	return l.has(owner, hold, position) || l.topic.held && l.coin == l.topic.ticker || l.inHoldings()
}

// isQuantityHeld tells an amount of a coin that is held from one that is traded.
func (l *label) isQuantityHeld() bool {
	multiplied := l.part == factor && l.next().has(times)
	isCount := multiplied || l.counted() || !l.has(worth, equals) && l.next() != none && l.part == alone
	switch {
	case l.coin == "", l.unit != none, l.sign != 0, !isCount, !l.isPlain(), l.has(at, by) && !l.reached && !multiplied,
		l.has(cash, equity, changes, avgCost, currency, percent), l.has(direction, move) && !l.reached,
		l.ticker == "" && !l.has(units, hold, position) && !multiplied:
		return false
	case l.has(copula) && l.tail.has(traded): // "ich habe 2 SOL gekauft"
		return false
	case l.mood.roles.has(traded) && !l.has(hold, spare, copula, present, colon) && !l.reached && !l.listedOn:
		return false
	case l.reached && l.counted() && l.mood.said.with(l.within.roles).has(position, owner): // "from 3 to 6 shares"
		return l.mood.said.has(from)
	case l.has(holdings):
		return l.counted() || l.has(colon, copula, hold) || l.reached
	case l.counted() && (l.has(spare) || l.has(owner) && !l.has(retold)), // "2 SOL left", "your 5 SOL"
		l.behind.has(coin) && l.continues() && l.last.field.is(Cash, Balance, PositionQty, PositionValue) && !l.has(to):
		return true
	case l.around().has(dealing):
		return false
	case l.inHoldings():
		return l.counted() || multiplied || l.has(units) || !l.within.has(unchecked, worth, pnl, returns)
	}
	return multiplied && !l.behind.has(coin) || // "SOL: 5 × $120"
		l.has(units) && (l.ticker != "" || l.topic.fixed) || l.counted() && l.has(colon) && l.topic.fixed // "SOL: 5 units"
}

// isLevel reports whether a figure is a sum that something stands at.
func (l *label) isLevel() bool {
	return l.isPlain() && l.isMoney() && l.sign == 0 && !l.has(changes, move, by) && (l.reached || !l.has(direction))
}

func (l *label) isPositionValue() bool {
	afterQuantity := l.claimed.field == PositionQty && l.claimed.ticker == l.coin
	isProduct := l.part == result && l.madeBy == times && afterQuantity
	weight := l.tokens[min(l.end+1, len(l.tokens)-1)]
	isWeighted := l.next().has(opening) && weight.has(numeral) && weight.unit == percent && weight.sign == 0
	switch {
	case l.coin == "", l.has(cash, avgCost), l.part == factor, !l.isLevel() && (!isProduct || !l.isPlain()):
		return false
	case isProduct, l.ticker != "" && l.has(balance, equity):
		return true
	case l.has(worth) && !l.behind.has(worth):
		return l.isHeld() || l.has(colon, equals) && !l.within.has(dealing, price)
	case l.has(at):
		return isWeighted && !l.follows && l.mood.said.has(position) // "the largest holding at $600 (6%)"
	case l.ticker != "" && l.part == term, l.behind.has(coin) && l.listedOn && l.claimed.field != "":
		return !l.around().has(dealing) // "$900 in cash and $600 in SOL"
	case afterQuantity && !l.isOperand(): // "5 SOL ($600)"
		return l.follows || l.listedOn && l.roles == none || l.has(equals, to, colon, dash) && !l.has(present)
	}
	listsValues := (isWeighted || l.inHoldings() && !l.within.has(unchecked.without(price))) &&
		(l.within.has(worth) || !l.within.has(price, dealing, pnl, returns, move))
	return l.ticker != "" && (l.has(owner, hold, position) || !l.has(copula) && listsValues) // "SOL position: $600"
}

func (l *label) isAccountLevel() bool {
	return l.isLevel() && l.ticker == "" && !l.has(avgCost) && (!l.has(position) || l.has(cash))
}

func (l *label) isCash() bool {
	switch {
	case !l.isAccountLevel(), l.has(equity):
		return false
	case l.has(levels):
		return l.has(cash) || l.has(spare) && !l.has(total)
	case !l.has(spare): // "USDT: 9,500" among the holdings
		return l.opens && l.hasAll(currency, colon) && !l.has(total) && l.within.has(position) && l.coin == ""
	}
	unqualified := !l.mood.said.with(l.within.roles).has(unchecked, plan, period)
	return l.has(owner, portfolio, hold) || // "you have $400 left"
		l.continues() && l.last.field != "" || // "equity is $900, with $400 available"
		unqualified && (l.has(colon) || l.next().has(boundary) && l.whole.has(owner, cash, traded))
}

// isAccountTotal finds equity where no noun says so.
func (l *label) isAccountTotal() bool {
	noCoin := l.coin == "" && !l.listed.has(coin)
	switch {
	case !l.isLevel(), l.has(coin, avgCost, cash), l.isOperand(), l.has(position, units) && !l.hasAll(portfolio, worth):
		return false
	case l.has(portfolio): // "the account is worth"
		return l.has(worth) || !l.behind.has(link) && (l.reached || l.has(total, copula, colon, at, equals, owner))
	case l.has(worth, at) && l.continues() && l.last.words.has(portfolio, initial): // "your $10,000 account is worth"
		return l.topic.ticker == "" && !l.mood.said.has(price, other)
	case l.has(at): // "down 3%, at $9,700", "you're at $9,700"
		return l.continues() && l.last.field.is(TotalPnL, ReturnPct) || l.hasAll(owner, copula) && l.topic.ticker == ""
	case l.within.has(dealing):
		return false
	case l.has(total): // "Total" under a list with cash in it, or a lone "total value"
		return l.listed.has(cash) || noCoin && !l.mood.roles.has(dealing) && (l.has(worth) || l.hasAll(owner, hold))
	}
	return l.has(worth) && noCoin && (l.opens && l.within.has(portfolio) || l.has(present) && l.listed.has(initial))
}

// isLevelOf reports whether a figure is the price of an exit: "a stop at $90", "the $90 stop".
func (l *label) isLevelOf(exit roles) bool {
	return l.only(nouns).without(price, waiting) == exit && l.unit != percent && l.sign == 0 && !l.counted() &&
		(l.has(at, colon, link, to) || l.behind.has(exit)) && !l.has(direction)
}
