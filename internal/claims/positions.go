package claims

// coinOf returns the coin that a figure is about: the one in its label, or else the topic.
func (p *passage) coinOf(l label) string {
	switch {
	case l.ticker != "":
		return l.ticker
	case l.words.has(portfolio | levels):
		return ""
	case p.topic.several && p.lastCoinField == "", p.topic.several && l.words.has(changes) && !l.follows && p.lastCoinField == PositionQty:
		return ""
	case p.topic.stale && !l.words.has(pronoun|position|avgCost|worth):
		return ""
	}
	return p.topic.ticker
}

// inHoldings reports whether the line is part of a list of what the account holds.
func (p *passage) inHoldings() bool {
	return (p.within.roles | p.mood.lead).has(position) && !p.within.roles.has(dealing) && !p.mood.roles.has(dealing)
}

// quantityField finds an amount of a coin that is held.
func (p *passage) quantityField(l label) match {
	ticker := p.coinOf(l)
	if l.words.has(balance|portfolio) && l.ticker != "" {
		l.words = l.words&^(balance|portfolio) | position
	}
	multiplied := p.isMultiplied(l)
	if ticker == "" || l.sign != 0 || l.words.has(levels|changes|direction|move|avgCost|at|equals&^p.opensProduct(l)) ||
		l.words.has(worth) && !multiplied && !l.behind.has(coin|units) || l.ticker == "" && !l.words.has(units|hold|position) {
		return match{}
	}
	counted := l.behind.has(coin | units)
	if !counted && roleAt(p.tokens, l.end) == 0 {
		return match{}
	}
	dealt := p.within.roles.has(dealing) || p.mood.roles.has(dealing)
	var held bool
	switch {
	case l.words.has(hold | position), counted && l.words.has(owner|spare) && !l.words.has(link&^l.behind):
		held = counted || l.words.has(colon|copula|hold) || l.reached
	case l.behind.has(coin) && (l.listed || l.follows) && p.last.field != "" && !l.words.has(to):
		held = true
	case dealt:
	case p.inHoldings():
		held = counted || multiplied || l.words.has(units) || !p.within.roles.has(price|worth|pnl|returns|other)
	default:
		held = multiplied && !l.behind.has(coin) || l.ticker != "" && l.words.has(units) || counted && l.words.has(colon) && p.topic.fixed
	}
	if !held {
		return match{}
	}
	return match{PositionQty, ticker, !counted && !l.words.has(units)}
}

// opensProduct is every role if the figure is the first factor of a product, and none otherwise.
func (p *passage) opensProduct(l label) role {
	if p.isMultiplied(l) {
		return ^role(0)
	}
	return 0
}

func (p *passage) isMultiplied(l label) bool {
	return roleAt(p.tokens, l.end).has(operator) && signOf(p.tokens[l.end]) == 0 && !l.words.has(operator)
}

// positionField finds the value or the average cost of a position.
func (p *passage) positionField(l label) match {
	ticker := p.coinOf(l)
	if ticker == "" || l.words.has(total|spare) && l.ticker == "" && !p.topic.fixed {
		return match{}
	}
	afterQuantity := p.claimed.field == PositionQty && p.claimed.ticker == ticker
	held := l.words.has(owner|hold|position) || p.lastCoinField != "" && ticker == p.topic.ticker || p.inHoldings()
	switch {
	case l.words.has(avgCost):
		if held || p.topic.fixed || l.ticker != "" {
			return match{PositionAvgCost, ticker, false}
		}
	case l.words.has(worth) && !l.behind.has(worth):
		if held || l.words.has(colon|equals) && !p.within.roles.has(dealing|price) {
			return match{PositionValue, ticker, !l.words.has(position)}
		}
	case l.words.has(at) && afterQuantity:
		if l.follows && p.isComparedWithPrice(l) {
			return match{PositionAvgCost, ticker, true}
		}
	case l.words.has(operator), l.unit == 0:
	case afterQuantity && (l.follows && p.last.field == PositionQty || l.reached && l.words.has(equals) || l.words.has(equals|to|colon|dash) && !l.words.has(present)),
		l.ticker != "" && l.words.has(owner|hold|position) && !l.words.has(at),
		l.behind.has(coin) && l.listed && p.last.field != "",
		l.ticker != "" && !l.words.has(at|copula) && p.listsValues(l):
		return match{PositionValue, ticker, true}
	}
	return match{}
}

// isComparedWithPrice reports whether "5 SOL @ $100" goes on to give the price
// now, which makes $100 the price paid.
func (p *passage) isComparedWithPrice(l label) bool {
	return roleAt(p.tokens, l.end).has(pause|opening|dash) && roleAt(p.tokens, l.end+1).has(present|price) &&
		!roleAt(p.tokens, l.end+2).has(worth)
}

// listsValues reports whether "SOL: $600" gives a position's value and not the coin's price.
func (p *passage) listsValues(l label) bool {
	weighted := roleAt(p.tokens, l.end).has(opening) && roleAt(p.tokens, l.end+1).has(numeral) &&
		p.tokens[l.end+1].figure.unit == percent && p.tokens[l.end+1].figure.sign == 0
	if p.within.roles.has(price|dealing|pnl|returns|move) && !p.within.roles.has(worth) {
		return false
	}
	return weighted || p.inHoldings() && !p.within.roles.has(other) || l.reached && l.words.has(equals)
}

// coinChange finds the P&L of a position, as against a move in the coin's price.
func (p *passage) coinChange(l label, ticker string) match {
	onOurs := l.words.has(position|owner) || p.lastCoinField != "" && ticker == p.topic.ticker
	listed := p.inHoldings() || p.within.roles.has(pnl|unrealized)
	switch {
	case p.within.roles.has(realized), l.words.has(worth|avgCost|units) && !l.words.has(changes):
		return match{}
	case l.words.has(unrealized), l.words.has(pnl) && (onOurs || listed || l.words.has(colon)), onOurs && p.tailIsPlain(l),
		l.sign != 0 && p.within.roles.has(pnl|unrealized):
		return match{PositionPnL, ticker, l.ticker == "" || !l.words.has(unrealized)}
	}
	return match{}
}
