package claims

// isLevel reports whether a figure is a sum that something stands at.
func (l *label) isLevel() bool {
	return l.isPlain() && l.isMoney() && l.sign == 0 && !l.has(changes, move, by) && (l.reached || !l.has(direction))
}

// inHoldings reports whether the line is part of a list of what the account holds.
func (p *passage) inHoldings() bool {
	return (p.within.has(position) || p.mood.lead.has(holdings)) && !p.around().has(dealing)
}

func (l *label) isHeld() bool {
	return l.coin != "" && (l.has(owner, hold, position) || l.topic.held || l.inHoldings())
}

// isQuantityHeld tells an amount of a coin that is held from one that is traded.
func (l *label) isQuantityHeld() bool {
	multiplied := l.part == factor && l.next().has(times)
	isCount := multiplied || l.counted() || l.part == alone && !l.has(worth) && l.next() != none
	isSigned := l.sign != 0 && !l.isSignedSize()
	switch {
	case l.coin == "", l.unit != none, isSigned, !isCount, !l.isPlain(), l.has(cash, equity, changes, avgCost),
		l.isSomeOf(), l.has(currency, percent), l.has(at, by, direction, move) && !l.reached,
		!l.has(coin, units, holdings) && !multiplied, l.has(copula) && l.tail.has(traded), // "habe 2 SOL gekauft"
		l.mood.roles.has(traded) && !l.has(hold, spare, copula, present, colon) && !l.reached && !l.listedOn:
		return false
	case l.reached && l.mood.said.has(from): // "from 3 to 6 shares"
		return l.mood.said.with(l.within.roles).has(position, owner)
	case l.has(holdings):
		return l.counted() || l.has(colon, copula, hold)
	case l.counted() && l.has(owner) && !l.has(retold), // "your 5 SOL"
		l.behind.has(coin) && l.continues() && l.last.field.is(Cash, Balance, PositionQty, PositionValue) && !l.has(to):
		return true
	case l.around().has(dealing):
		return false
	case l.inHoldings():
		return l.counted() || multiplied || l.has(units) || !l.within.has(otherMeasure, worth, pnl, returns)
	}
	// "SOL: 5 units", but not "5 shares of AAPL cost $460"
	isSubject := !l.has(colon) && (l.next() == none || l.next().has(copula, hold, paid))
	return multiplied && !l.behind.has(coin) || l.has(units) && (l.ticker != "" || l.topic.fixed) && !isSubject
}

func (l *label) isPositionValue() bool {
	afterQuantity := l.claimed.field == PositionQty && l.claimed.ticker == l.coin
	switch {
	case afterQuantity && l.madeBy == times: // "5 SOL × $120 = 600"
		return l.isPlain()
	case l.coin == "", !l.isLevel(), l.has(cash, avgCost), l.part == factor:
		return false
	case l.has(worth) && !l.behind.has(worth):
		return l.isHeld() || l.has(colon, equals) && !l.within.has(dealing, price)
	case l.has(at):
		return false
	case l.has(long, short) && !l.has(worth, copula, hold) && (l.has(colon) || !l.has(owner)) && !afterQuantity:
		// "BTC long: $200" is whatever its heading says.
		above := l.within.with(l.mood.lead)
		return above.has(position) && !above.has(otherMeasure, changes) && (l.within.has(position) || !l.has(colon))
	case l.ticker != "" && l.part == term: // "$900 cash + $600 in SOL"
		return !l.around().has(dealing)
	case afterQuantity && !l.isOperand(): // "5 SOL ($600)"
		return l.follows || l.listedOn && l.roles == none
	}
	weight := l.tokens[min(l.end+1, len(l.tokens)-1)] // "SOL: $600 (6%)"
	isWeighted := l.next().has(opening) && weight.has(numeral) && weight.unit == percent && weight.sign == 0
	listsValues := !l.within.has(price, dealing, changes, move) &&
		(isWeighted || l.inHoldings() && !l.within.has(other) && !l.mood.lead.has(other, exits, perpMeasures))
	return l.ticker != "" && (l.has(owner, hold, position) || !l.has(copula) && listsValues)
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
	// "you have $400 left", "equity is $900, with $400 available"
	return l.has(owner, portfolio, hold) || l.continues() && l.last.field != ""
}

// isAccountTotal finds equity where no noun says so.
func (l *label) isAccountTotal() bool {
	noCoin := l.coin == "" && !l.listed.has(coin)
	switch {
	case !l.isLevel(), l.has(coin, avgCost, cash, position, units), l.isOperand():
		return false
	case l.has(portfolio): // "the account is worth"
		return l.has(worth) || !l.behind.has(link) && (l.reached || l.has(total, copula, colon, at, equals, owner))
	case l.has(worth, at) && l.continues() && l.last.words.has(portfolio, initial), // "your $10,000 account is worth"
		l.has(at) && (l.hasAll(owner, copula) || l.continues() && l.last.gain): // "you're at $9,700"
		return l.topic.ticker == "" && !l.mood.said.has(price, other)
	case l.around().has(dealing), l.has(at):
		return false
	}
	// "Total" under a list with cash in it, a lone "total value", or "Value" under "Portfolio"
	return l.has(total) && l.listed.has(cash) || noCoin && l.has(worth) && (l.has(total) || l.within.has(portfolio))
}
