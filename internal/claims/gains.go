package claims

func (l *label) isSinceStart() bool { return l.has(lifetime) || l.tail.has(lifetime, initial) }

// isMoved reports whether a figure is a gain or a loss. What only "rose" or "fell" may have done so in any period.
func (l *label) isMoved() bool {
	hasDirection := l.has(direction) && !l.reached || l.sign != 0
	return l.has(changes) || l.has(move) && l.isSinceStart() || !l.has(move) && hasDirection
}

// isAnyGain leaves out the difference of two figures, which is between whatever they are.
func (l *label) isAnyGain() bool {
	return l.isPlain() && l.isMoney() && l.isMoved() && !l.has(cash) && !l.isOperand() && !l.madeBy.has(dash) &&
		(!l.has(balance) || l.has(lifetime))
}

// isCumulative reports whether a gain is more than the day's or one trade's.
func (l *label) isCumulative() bool {
	own := l.with(l.tail.roles)
	if own.has(today) || l.tail.has(dealing) && !l.tail.has(numeral, realized, total, lifetime) {
		return false
	}
	ofAccount := own.has(portfolio, equity) || l.claimed.field.ofPosition()
	return own.has(lifetime, total, unrealized) || !l.around().has(today) && (ofAccount || !l.around().has(dealing))
}

func (l *label) isGain() bool { return l.isAnyGain() && l.isCumulative() }

// isOfCoin reports whether a figure is of one position, and not a total that only stands near a coin.
func (l *label) isOfCoin() bool {
	return l.coin != "" && (l.ticker != "" || l.topic.fixed || !l.has(total, lifetime))
}

func (l *label) isAccountGain() bool { return l.isGain() && !l.isOfCoin() && !l.has(realized) }

// isPercent reports whether a figure could be the account's return, and not a share: "10% of the account".
func (l *label) isPercent() bool {
	isShare := l.behind.has(link) && !l.behind.has(changes, direction, total)
	return l.isPlain() && l.isCumulative() && !isShare && !l.isOperand() &&
		!l.has(cash, realized, unrealized, position) && (l.unit == percent || l.has(percent))
}

// hasPlainTail reports whether nothing unknown narrows a gain, as "on the news" would.
func (l *label) hasPlainTail() bool { return !l.tail.unknown && !l.tail.has(otherMeasure, plan, coin) }

// isOverall reports whether a gain or loss is the whole account's since its start.
func (l *label) isOverall() bool {
	ours := l.has(owner, portfolio, equity) || l.continues() && l.last.field.is(Equity, Balance, TotalPnL, ReturnPct)
	switch {
	case l.has(pnl, returns) && (l.isSinceStart() || l.has(total)): // "total profit"
		return true
	case l.isSinceStart(): // "up 2% overall"
		return ours || l.opens || l.has(colon) || l.whole.has(owner) && !l.mood.said.has(coin, price)
	case !l.hasPlainTail():
		return false
	case l.has(total) && !ours: // "Total: +$15"
		return l.listed.has(realized) || l.opens && l.within.has(pnl, returns)
	case l.has(returns): // "a 2% return"
		return ours || l.opens || l.whole.has(owner)
	case l.has(pnl): // "P&L: +$15"
		afterOurs := l.claimed.field != "" && l.claimed.ticker == ""
		return ours || l.opens && (l.has(colon, copula) || l.sign != 0) || afterOurs || l.mood.lead.has(pnl)
	}
	return ours || l.opens && l.has(direction) && l.whole.has(levels) // "you're up $15"
}

// isPositionGain tells the P&L of a position from a move in the coin's price.
func (l *label) isPositionGain() bool {
	ofPosition := l.has(position, owner) || l.topic.held && l.coin == l.topic.ticker
	isOpenGain := l.has(unrealized) ||
		l.has(pnl) && (l.inHoldings() || l.has(colon)) || // "SOL P&L: $40"
		ofPosition && l.hasPlainTail() || // "your SOL is up $40"
		l.sign != 0 && l.inHoldings() && !l.within.with(l.mood.said).has(price, move) // "SOL: +$40"
	return isOpenGain && l.isGain() && l.isOfCoin() && !l.with(l.within.roles).has(realized)
}
