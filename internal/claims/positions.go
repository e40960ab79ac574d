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
	if l.words.has(balance|portfolio) && l.ticker != "" {
		l.words = l.words&^(balance|portfolio) | position // "SOL balance: 5"
	}
	ticker := p.coinOf(l)
	if ticker == "" || !p.isQuantity(l) || !p.isHeld(l) {
		return match{}
	}
	return match{PositionQty, ticker, !l.counted() && !l.words.has(units)}
}

// counted reports whether a figure is followed by what it counts: "5 SOL", "5 shares".
func (l label) counted() bool { return l.behind.has(coin | units) }

func (p *passage) isQuantity(l label) bool {
	switch {
	case l.sign != 0, l.words.has(levels | changes | direction | move | avgCost), l.words.has(at) && !l.behind.has(units):
		return false
	case l.ticker == "" && !l.words.has(units|hold|position):
		return false
	case p.isMultiplied(l): // "SOL value = 5 × 120"
		return true
	case l.words.has(equals) && !l.words.has(units):
		return false
	}
	return l.counted() || !l.words.has(worth) && roleAt(p.tokens, l.end) != 0
}

// isHeld tells a quantity that is held from one that is traded.
func (p *passage) isHeld(l label) bool {
	switch {
	case l.words.has(copula) && p.tail(l).has(bought|sold): // "ich habe 2 SOL gekauft"
		return false
	case p.mood.roles.has(bought|sold) && !l.words.has(hold|spare|copula|present|colon) && !l.reached && !l.listed: // "sold your 5 SOL"
		return false
	case l.counted() && l.reached && p.isFromFigure(l) && (p.mood.said | p.within.roles).has(position|owner): // "from 3 to 6 shares"
		return true
	case l.words.has(hold | position):
		return l.counted() || l.words.has(colon|copula|hold) || l.reached
	case l.counted() && (l.words.has(spare) || l.words.has(owner) && !l.words.has(retold)): // "2 SOL left", "your 5 SOL"
		return true
	case l.behind.has(coin) && l.continues() && p.last.field != "" && !l.words.has(to): // "and 2 ETH"
		return true
	case p.within.roles.has(dealing), p.mood.roles.has(dealing):
		return false
	case p.inHoldings():
		return l.counted() || p.isMultiplied(l) || l.words.has(units) || !p.within.roles.has(price|worth|pnl|returns|other)
	}
	return p.isMultiplied(l) && !l.behind.has(coin) || // "SOL: 5 × $120"
		l.counted() && l.opens && p.endsClause(l) && p.mood.whole.has(cash) && !p.mood.whole.has(dealing|price|other|equals) || // "5 SOL and $900 in cash"
		l.words.has(units) && (l.ticker != "" || p.topic.fixed) || // "SOL: 5 units"
		l.counted() && l.words.has(colon) && p.topic.fixed // "Solana: 5 SOL"
}

// isFromFigure reports whether a figure ends "from X to Y".
func (p *passage) isFromFigure(l label) bool {
	return roleAt(p.tokens, l.at-3).has(from) && roleAt(p.tokens, l.at-2).has(numeral)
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
		tied := l.unit != 0 || l.ticker != "" || p.topic.fixed || afterQuantity
		if tied && (held || l.words.has(colon|equals) && !p.within.roles.has(dealing|price)) {
			return match{PositionValue, ticker, !l.words.has(position)}
		}
	case l.words.has(at):
		if afterQuantity && l.follows && p.isComparedWithPrice(l) {
			return match{PositionAvgCost, ticker, true}
		}
		if l.unit != 0 && !l.follows && p.isWeighted(l) && p.mood.said.has(position) { // "the largest holding at $600 (6%)"
			return match{PositionValue, ticker, true}
		}
	case l.unit != 0 && p.isUnnamedValue(l, afterQuantity):
		return match{PositionValue, ticker, !l.words.has(hold) || !l.behind.has(coin)}
	}
	return match{}
}

// isUnnamedValue reports whether money beside a coin is a position's value, though no word says so.
func (p *passage) isUnnamedValue(l label, afterQuantity bool) bool {
	switch {
	case l.behind.has(coin) && (l.listed || l.words.has(operator)) && p.last.field != "": // "$900 in cash and $600 in SOL"
		return true
	case l.words.has(operator):
		return false
	case afterQuantity && ((l.follows || l.listed && l.words == 0) && p.last.field == PositionQty || l.words.has(equals|to|colon|dash) && !l.words.has(present)): // "5 SOL ($600)"
		return true
	}
	return l.ticker != "" && (l.words.has(owner|hold|position) || !l.words.has(copula) && p.listsValues(l)) // "SOL position: $600"
}

// isComparedWithPrice reports whether "5 SOL @ $100" goes on to give the price
// now, which makes $100 the price paid.
func (p *passage) isComparedWithPrice(l label) bool {
	return roleAt(p.tokens, l.end).has(pause|opening|dash) && roleAt(p.tokens, l.end+1).has(present|price) &&
		!roleAt(p.tokens, l.end+2).has(worth)
}

// listsValues reports whether "SOL: $600" gives a position's value and not the coin's price.
func (p *passage) listsValues(l label) bool {
	if p.within.roles.has(price|dealing|pnl|returns|move) && !p.within.roles.has(worth) {
		return false
	}
	return p.isWeighted(l) || p.inHoldings() && !p.within.roles.has(other) || l.summed
}

// isWeighted reports whether a share follows a figure, as in "$600 (6%)".
func (p *passage) isWeighted(l label) bool {
	return roleAt(p.tokens, l.end).has(opening) && roleAt(p.tokens, l.end+1).has(numeral) &&
		p.tokens[l.end+1].figure.unit == percent && p.tokens[l.end+1].figure.sign == 0
}
