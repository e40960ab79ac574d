package claims

// A match is the field that a label names. Its zero value is none.
type match struct {
	field  Field
	ticker string
	// vague means that the wording also fits a neighbouring field.
	vague bool
}

// fieldOf decides what a figure is, from the roles in its label.
func (p *passage) fieldOf(l label) match {
	if l.reached {
		l.words &^= direction | move | from | past | initial | period | dealing
	}
	if l.words.has(avgCost) {
		l.words &^= price | dealing
	}
	if l.words.has(levels) && l.words.has(present) {
		l.words &^= dealing // "cash after selling"
	}
	switch {
	case l.words.has(other | price | plan | from | dealing | bought | sold):
		return match{}
	case l.unit == percent, l.unit == 0 && l.words.has(percent):
		return p.percentField(l)
	case l.unit == 0 && !l.words.has(currency):
		if found := p.quantityField(l); found.field != "" || !p.namesBareFigure(l) {
			return found
		}
	}
	switch {
	case l.words.has(changes|direction|move) || l.sign != 0:
		return p.changeField(l)
	case l.words.has(levels):
		return levelField(l)
	}
	if found := p.positionField(l); found.field != "" {
		return found
	}
	return p.unnamedLevel(l)
}

// namesBareFigure reports whether a label is direct enough to make money of a number without a currency.
func (p *passage) namesBareFigure(l label) bool {
	counted := roleAt(p.tokens, l.end) == 0 && l.behind == 0 && l.readings[0].decimals == 0
	// "Closed trades: 6" and "Losses: 2" count too.
	tally := l.sign == 0 && l.digits.end-l.digits.start <= 2 && l.words.has(changes) && l.words&(pnl|direction) != pnl
	if counted || tally || l.behind.has(coin|units) {
		return false
	}
	return l.words.has(levels|changes|avgCost|worth) || l.words.has(total) && l.words.has(colon|equals) && l.readings[0].decimals > 0
}

func levelField(l label) match {
	switch {
	case l.ticker != "" && l.words.has(balance|equity):
		return match{PositionValue, l.ticker, true}
	case l.ticker != "", l.words.has(avgCost), l.words&levels == cash|equity, l.words.has(position) && !l.words.has(cash):
		return match{}
	case l.words.has(cash), l.words.has(balance) && l.words.has(spare) && !l.words.has(equity|total):
		return match{field: Cash}
	case l.words.has(equity):
		return match{field: Equity}
	}
	return match{field: Balance}
}

// unnamedLevel finds cash and equity where no noun says so.
func (p *passage) unnamedLevel(l label) match {
	if l.words.has(portfolio) && l.words.has(worth|copula) && !l.behind.has(coin|portfolio) {
		l.words, l.behind = l.words&^(l.behind&(position|units)), l.behind&^link // "is worth $900 across six coins"
	}
	if l.words.has(coin|position|avgCost) || l.words.has(units) && !l.words.has(total|portfolio) {
		return match{}
	}
	switch {
	case p.isSpareCash(l):
		return match{field: Cash}
	case l.words.has(hold) && !l.words.has(worth|total) && (l.words.has(portfolio) || l.words.has(owner|present) && l.behind == 0 && len(p.tailTokens(l)) == 0):
		return match{field: Balance} // "you now have $10,350"
	case l.words.has(total) && p.listed.has(realized) && !l.words.has(worth|portfolio):
		return p.changeField(l) // "Total" under realized and unrealized
	case p.isAccountTotal(l):
		return match{field: Equity, vague: true}
	}
	return match{}
}

func (p *passage) isSpareCash(l label) bool {
	if p.isKeptInCash(l) {
		return true
	}
	if !l.words.has(spare) { // "USDT: 9,500" among the holdings
		return l.opens && l.words.has(currency) && l.words.has(colon) && !l.words.has(total) && p.within.roles.has(position) && p.topic.ticker == ""
	}
	return l.words.has(owner|portfolio|hold) || // "you have $400 left"
		l.behind.has(spare) && p.endsClause(l) && p.mood.whole.has(owner|cash|bought|sold) && !(p.mood.said|p.within.roles).has(other|plan|period) || // "with $400 available, I can"
		l.continues() && p.last.field != "" || // "equity is $900, with $400 available"
		l.words.has(colon) && !p.within.roles.has(other|plan) // "Available: $400"
}

// isKeptInCash reports whether a sum that is held has its name at the far end
// of the clause: "you have $400 lying around in cash".
func (p *passage) isKeptInCash(l label) bool {
	tail := p.tailTokens(l)
	said, last := summarize(tail), len(tail)-1
	return l.looksMeasured() && roleAt(tail, last).has(cash) && roleAt(tail, last-1).has(link) && (l.words | said.roles).hasAll(owner|hold) &&
		!said.roles.has(numeral|other|to|from|move|dealing|coin|plan|direction)
}

func (p *passage) isAccountTotal(l label) bool {
	noCoin := (p.topic.ticker == "" || p.topic.stale && l.words.has(owner)) && !p.listed.has(coin)
	switch {
	case l.words.has(portfolio): // "the account is worth"
		return !l.behind.has(link) && (l.reached || l.words.has(worth|total|copula|colon|at|equals|owner))
	case l.follows && l.words.has(worth) && p.last.words.has(portfolio): // "your $10,000 account is worth"
		return true
	case p.last.start && l.words.has(at|worth) && p.topic.ticker == "": // "started at $10,000, now at"
		return true
	case l.words.has(at): // "down 3%, at $9,700", "you're at $9,700"
		return l.continues() && p.last.field.isChange() && p.last.ticker == "" ||
			l.words.has(owner) && l.words.has(copula) && p.topic.ticker == "" && l.behind&^total == 0
	case p.within.roles.has(dealing):
		return false
	case l.words.hasAll(worth|present) && p.listed&(initial|price) == initial: // "current value" after the starting one
		return noCoin
	case l.opens && l.words.hasAll(lifetime|colon): // "Overall:"
		return p.listed.hasAll(cash | coin)
	case l.words.has(total) && p.opensBreakdown(l):
		return true
	case l.words.has(total): // "Total" under a list with cash in it, or a lone "total value"
		return p.listed.has(cash) || noCoin && !p.mood.roles.has(dealing) && (l.words.has(worth) || l.words.has(owner) && l.words.has(hold) && l.behind&^total == 0)
	}
	return l.words.has(worth) && l.opens && p.within.roles.has(portfolio) && noCoin // "Value" under "Portfolio"
}

// opensBreakdown reports whether a sentence's first figure is followed by its part in cash: "$900 total, $400 in cash".
func (p *passage) opensBreakdown(l label) bool {
	rest := summarize(p.tokens[l.end:min(len(p.tokens), l.end+longestLabel)])
	return p.last.end == 0 && rest.roles.hasAll(cash|numeral) && !p.mood.whole.has(copula|spare|dealing|other|coin)
}
