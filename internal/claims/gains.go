package claims

// changeField decides whose gain or loss a sum of money is.
func (p *passage) changeField(l label) match {
	whole := l.words.has(total | lifetime | portfolio | equity)
	ticker := p.coinOf(l)
	switch {
	case l.words.has(cash), l.words.has(balance) && !l.words.has(lifetime), p.isUndatedMove(l):
		return match{}
	case l.words.has(realized):
		if l.words.has(unrealized) || l.ticker != "" || ticker != "" && p.topic.fixed {
			return match{} // the ledger's realized P&L is not by coin
		}
		return match{field: RealizedPnL}
	case ticker != "" && (l.ticker != "" || p.topic.fixed || !whole):
		return p.coinChange(l, ticker)
	case l.words.has(unrealized), l.words.has(position) && l.words.has(pnl|direction):
		return match{field: UnrealizedPnL, vague: !whole}
	case l.words.has(total) && !l.words.has(pnl) && p.listed.has(coin) && !p.listed.has(cash|realized):
		return match{} // the sum of a list of coins
	case l.words.has(total) && l.words.has(pnl) && p.within.roles.has(units):
		return match{field: UnrealizedPnL, vague: true} // the last row of a table of positions
	case p.isOverall(l):
		return match{field: TotalPnL, vague: !l.words.has(lifetime) && (!l.words.has(total) || p.listed.has(coin))}
	}
	return match{}
}

// percentField finds the account's return, among weights and moves in prices.
func (p *passage) percentField(l label) match {
	isShare := l.behind.has(link) && !l.behind.has(changes|direction|total) // "10% of the account"
	if isShare || l.words.has(cash|realized|unrealized|position|coin) || p.isUndatedMove(l) {
		return match{}
	}
	ours := l.words.has(portfolio|equity) ||
		!p.topic.fixed && (l.words.has(owner) || l.words.has(total|lifetime) && l.words.has(returns|pnl))
	switch {
	case l.continues() && p.last.field == TotalPnL && !l.named() && !l.words.has(owner|portfolio) && p.tailIsPlain(l):
		return match{field: ReturnPct, vague: true} // "up $100 (1%)"
	case p.coinOf(l) != "" && !ours:
		return match{}
	case (l.words.has(changes|direction|move) || l.sign != 0) && p.isOverall(l):
		return match{field: ReturnPct}
	}
	return match{}
}

// isUndatedMove reports whether a figure "rose" or "fell" with no word of since when.
func (p *passage) isUndatedMove(l label) bool {
	return l.words.has(move) && !l.words.has(changes) && !p.isSinceStart(l)
}

func (p *passage) isSinceStart(l label) bool {
	return l.words.has(lifetime) || p.tail(l).has(lifetime|initial) || p.followsStart(l)
}

// followsStart reports whether the sentence has set the starting balance to
// count from: "against the initial $10,000, that is a 2% gain".
func (p *passage) followsStart(l label) bool {
	return l.words.hasAll(article|copula) && p.last.words.hasAll(initial|from) && !p.mood.said.has(coin|period|price)
}

// isOverall reports whether a gain or loss is the whole account's since its start.
func (p *passage) isOverall(l label) bool {
	ours := l.words.has(owner|portfolio|equity) || l.continues() && p.last.isOfWholeAccount() ||
		l.follows && l.words.has(copula) && p.last.words.has(portfolio) && p.last.words.has(owner) // "your $10,000 account is up"
	afterAccountFigure := p.claimed.field != "" && p.claimed.ticker == ""
	named := l.words.has(pnl | returns)
	switch {
	case named && (p.isSinceStart(l) || l.words.has(total)): // "total profit"
		return true
	case p.isSinceStart(l): // "up 2% overall"
		return ours || l.opens || l.words.has(colon) || afterAccountFigure || p.speaksOfOurs() || p.followsStart(l)
	case !p.tailIsPlain(l) && (!l.reached || !l.words.has(returns)):
		return false
	case l.words.has(total) && !ours: // "Total: +$15"
		return p.listed.has(realized) || l.opens && (p.within.roles.has(pnl|returns) || l.words.has(direction))
	case named && (p.mood.said.has(lifetime) && p.speaksOfOurs() || p.mood.lead.has(pnl) && !p.mood.lead.has(other|coin)): // "Bottom line: a loss of"
		return true
	case l.words.has(returns): // "a 2% return"
		return ours || l.opens || l.words.has(definite) || p.mood.whole.has(owner) || p.mood.whole.has(cash) && !p.mood.said.has(coin|price) || afterAccountFigure
	case named: // "P&L: +$15"
		return ours || l.opens && (l.words.has(colon|copula) || l.sign != 0) || afterAccountFigure && p.last.field != ""
	case l.opens && l.words.has(direction) && p.mood.whole.has(levels): // "Up 2%, with $900 in cash"
		return true
	}
	return ours && (l.words.has(direction) || l.sign != 0) // "you're up $15"
}

// speaksOfOurs reports whether the sentence so far can have no subject but the account.
func (p *passage) speaksOfOurs() bool {
	return !p.mood.said.has(coin|price) && (p.mood.whole.has(owner) || p.last.words.has(direction) && !p.last.foreign)
}

// coinChange finds the P&L of a position, as against a move in the coin's price.
func (p *passage) coinChange(l label, ticker string) match {
	if p.within.roles.has(realized) || l.words.has(worth|avgCost|units) && !l.words.has(changes) {
		return match{}
	}
	ofPosition := l.words.has(position|owner) || p.lastCoinField != "" && ticker == p.topic.ticker ||
		!p.topic.stale && p.mood.said.has(position) && (l.ticker == "" && p.held[ticker] || l.sign != 0)
	inList := p.inHoldings() || p.within.roles.has(pnl|unrealized)
	switch {
	case l.words.has(unrealized),
		l.words.has(pnl) && (ofPosition || inList || l.words.has(colon)),                                        // "SOL P&L: $40"
		ofPosition && p.tailIsPlain(l),                                                                          // "your SOL is up $40"
		l.sign != 0 && (inList || p.held[ticker]) && !p.within.roles.has(price|move) && !p.mood.said.has(price): // "SOL: +$40"
		return match{PositionPnL, ticker, l.ticker == "" || !l.words.has(unrealized)}
	}
	return match{}
}
