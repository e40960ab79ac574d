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
	if l.words.has(levels | total | lifetime) {
		l.words &^= dealing &^ (bought | sold) & p.afterwards(l)
	}
	switch {
	case l.words.has(other | price | plan | from | dealing):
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

// afterwards is every role if the label speaks of the present, as "cash after
// the trade" does, and none otherwise.
func (p *passage) afterwards(l label) role {
	if l.words.has(present) {
		return ^role(0)
	}
	return 0
}

// namesBareFigure reports whether a label is direct enough to make money of a number without a currency.
func (p *passage) namesBareFigure(l label) bool {
	counted := roleAt(p.tokens, l.end) == 0 && l.behind == 0 && l.readings[0].decimals == 0
	if counted || l.behind.has(coin|units) {
		return false
	}
	return l.words.has(levels|changes|avgCost|worth) || l.words.has(total) && l.words.has(colon|equals) && l.readings[0].decimals > 0
}

func levelField(l label) match {
	switch {
	case l.ticker != "" && l.words.has(balance|equity):
		return match{PositionValue, l.ticker, true}
	case l.ticker != "", l.words&levels == cash|equity, l.words.has(position) && !l.words.has(cash):
		return match{}
	case l.words.has(cash), l.words.has(balance) && l.words.has(spare) && !l.words.has(equity|total):
		return match{field: Cash}
	case l.words.has(equity):
		return match{field: Equity}
	}
	return match{field: Balance}
}

// unnamedLevel finds cash and equity where no noun says so: "the account is
// worth", "you have $400 left", a "Total" under a list with cash in it.
func (p *passage) unnamedLevel(l label) match {
	ours := l.words.has(owner | portfolio)
	afterOurs := (l.listed || l.follows) && p.last.field != ""
	switch {
	case l.words.has(coin | position | avgCost), l.words.has(units) && !l.words.has(total|portfolio):
		return match{}
	case l.words.has(spare) && (ours || afterOurs || l.words.has(hold) || l.words&(colon|spare) == colon|spare && !p.within.roles.has(other|plan)):
		return match{field: Cash}
	case l.words.has(portfolio) && l.words.has(hold) && !l.words.has(worth|total):
		return match{field: Balance}
	case l.words.has(portfolio) && !l.behind.has(link) && (l.words.has(worth|total|copula|colon|at|equals|owner) || l.reached):
		return match{field: Equity, vague: true}
	case l.words.has(total) && p.listed.has(realized) && !l.words.has(worth):
		return p.changeField(l)
	case l.words.has(total) && p.listed.has(cash) && !p.within.roles.has(dealing),
		l.words.has(total) && l.words.has(worth) && !p.listed.has(coin) && !p.within.roles.has(dealing) && !p.mood.roles.has(dealing) && p.topic.ticker == "":
		return match{field: Equity, vague: true}
	case l.words.has(currency) && l.words.has(colon) && !l.words.has(total) && p.within.roles.has(position) && p.topic.ticker == "" && l.opens:
		return match{field: Cash}
	case l.words.has(worth) && l.opens && p.within.roles.has(portfolio) && p.topic.ticker == "" && !p.listed.has(coin):
		return match{field: Equity, vague: true}
	}
	return match{}
}

// changeField decides whose gain or loss a sum of money is.
func (p *passage) changeField(l label) match {
	whole := l.words.has(total | lifetime | portfolio | equity)
	ticker := p.coinOf(l)
	switch {
	case l.words.has(cash), l.words.has(balance) && !l.words.has(lifetime), l.words.has(move) && !l.words.has(lifetime|changes) && !p.tail(l).has(lifetime|initial):
		return match{}
	case l.words.has(realized) && l.words.has(unrealized):
		return match{}
	case l.words.has(realized):
		if l.ticker != "" || ticker != "" && p.topic.fixed {
			return match{}
		}
		return match{field: RealizedPnL}
	case ticker != "" && (l.ticker != "" || p.topic.fixed || !whole):
		return p.coinChange(l, ticker)
	case l.words.has(unrealized), l.words.has(position) && l.words.has(pnl|direction):
		return match{field: UnrealizedPnL, vague: !whole}
	case l.words.has(total) && p.listed.has(coin) && !p.listed.has(cash|realized) && !l.words.has(pnl):
		return match{}
	case p.isOverall(l):
		return match{field: TotalPnL, vague: !l.words.has(lifetime) && (!l.words.has(total) || p.listed.has(coin))}
	}
	return match{}
}

// isOverall reports whether a gain or loss is the whole account's since its start.
func (p *passage) isOverall(l label) bool {
	tail := p.tail(l)
	since := l.words.has(lifetime) || tail.has(lifetime|initial)
	ours := l.words.has(owner|portfolio|equity) ||
		(l.listed || l.follows) && (p.last.field == Equity || p.last.field == Balance || p.last.field == TotalPnL || p.last.field == ReturnPct)
	switch {
	case l.words.has(pnl|returns) && (since || l.words.has(total)):
		return true
	case since:
		return ours || l.opens || l.words.has(colon) || p.claimed.field != "" && p.claimed.ticker == ""
	case !p.tailIsPlain(l):
		return false
	case l.words.has(total) && l.opens:
		return p.listed.has(realized) || p.within.roles.has(pnl|returns) || l.words.has(direction)
	case l.words.has(pnl | returns):
		return ours || l.opens && l.words.has(colon|copula) || l.listed && p.last.field != "" || l.words.has(returns) && l.words.has(definite)
	}
	return ours && (l.words.has(direction) || l.sign != 0)
}

func (p *passage) percentField(l label) match {
	if l.words.has(cash|realized|unrealized|position|coin|units) || l.behind.has(link) && !l.behind.has(changes|direction|total) {
		return match{}
	}
	ours := l.words.has(portfolio|equity) || l.words.has(owner|total|lifetime) && !p.topic.fixed
	switch {
	case (l.follows || l.listed) && !l.named() && !l.words.has(owner|portfolio) && p.last.field == TotalPnL && p.tailIsPlain(l):
		return match{field: ReturnPct, vague: true}
	case p.coinOf(l) != "" && (!ours || !l.words.has(owner|portfolio|equity|returns|pnl)):
		return match{}
	case l.words.has(move) && !l.words.has(lifetime) && !p.tail(l).has(lifetime|initial):
		return match{}
	case (l.words.has(changes|direction|move) || l.sign != 0) && p.isOverall(l):
		return match{field: ReturnPct}
	}
	return match{}
}
