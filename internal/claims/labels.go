package claims

// longestLabel bounds every look around a figure, which keeps reading linear.
const longestLabel = 24

// A label is a figure with the words that name it, before it ("your cash is")
// and behind it ("in cash").
type label struct {
	*figure
	// at is the figure's index, and end the index after the words behind it.
	at, end int
	// words are the roles on both sides, and behind those of that side alone.
	words, behind role
	ticker        string
	// clear means that every word back to the start of the clause is known.
	// One stranger, as in "Tesla holds" or "cash needed", may change everything.
	clear bool
	// opens means that the label begins its sentence.
	opens bool
	// follows means that it runs on from the previous figure, and listed that
	// no more than a comma or an "and" lies between.
	follows, listed bool
	// reached means that the figure is where a change ends ("from $9,000 to"),
	// and summed that it is the result of a sum.
	reached, summed bool
}

func (l label) named() bool { return l.words.has(nouns) }

// continues reports whether the figure goes on from the one before.
func (l label) continues() bool { return l.follows || l.listed }

func (p *passage) endsClause(l label) bool { return roleAt(p.tokens, l.end).has(boundary) }

func (p *passage) labelOf(i int) label {
	l := label{figure: p.tokens[i].figure, at: i, end: i + 1, clear: true}
	behind := p.wordsBehind(i)
	if len(behind) == 0 && l.unit != 0 && !roleAt(p.tokens, i-1).has(link) {
		behind = p.predicate(i)
	}
	p.readBefore(&l, summarize(behind).roles)
	if p.namesNextFigure(l, behind) {
		behind = nil
	}
	said := summarize(behind)
	if said.roles.has(levels | changes) {
		if said.roles.has(levels) && !said.roles.has(changes) {
			l.words &^= changes &^ pnl
		}
		l.words &^= levels | worth
	}
	if said.ticker != "" {
		l.ticker = said.ticker
	}
	l.end, l.behind = l.end+len(behind), said.roles
	l.words |= said.roles
	if p.sharesName(l) {
		l.words |= p.last.words & (owner | portfolio | levels | changes | direction)
	}
	if l.opens && l.words&^(colon|dash|filler|copula|direction|spare) == 0 {
		l.words |= p.within.caption & (nouns | total | lifetime | direction | colon)
	}
	return l
}

// sharesName reports whether a figure goes by the name of the one before: "up
// $15 today and $230 overall", "was $90 on Monday and has since risen to $95".
func (p *passage) sharesName(l label) bool {
	if !l.words.has(lifetime|present) || l.words.has(nouns|coin) || p.last.foreign || p.last.words.has(coin|other|price|plan|dealing) {
		return false
	}
	return l.listed && !l.words.has(direction) || l.reached && p.last.words.has(levels) && !l.words.has(portfolio|position)
}

// namesNextFigure reports whether the words behind a figure begin the next
// one's label, as in "Cash $9,500 Equity $10,100" and "BTC 0.5 ETH 2".
func (p *passage) namesNextFigure(l label, behind []token) bool {
	end := l.at + 1 + len(behind)
	next := roleAt(p.tokens, end)
	switch {
	case len(behind) == 0, behind[0].is(link | units), roleAt(p.tokens, l.at-1).has(operator):
		return false
	case behind[0].is(coin):
		return next.has(numeral|colon|equals) && l.ticker != "" && l.ticker != behind[0].ticker
	case l.words.has(colon) && p.isCapitalized(behind[0]) && !next.has(boundary|closing):
		return true
	case next.has(colon|equals|copula) && roleAt(p.tokens, end+1).has(numeral) && summarize(behind).roles.has(levels|changes):
		return true
	}
	return next.has(numeral|colon|equals) && l.words.has(nouns|coin)
}

// predicate returns the words after a figure that make it their subject: "is still in cash", "is your return".
func (p *passage) predicate(i int) []token {
	verb := i + 1
	if roleAt(p.tokens, verb).has(closing) {
		verb++
	}
	if !roleAt(p.tokens, verb).has(copula) {
		return nil
	}
	names := cash | realized | unrealized
	if i == 0 && roleAt(p.tokens, verb+1).has(owner) && p.tokens[i].figure.looksMeasured() {
		verb, names = verb+1, levels|changes
	}
	words := p.wordsBehind(verb)
	if said := summarize(words); !said.roles.has(names) && said.roles&^(filler|present) != spare {
		return nil
	}
	return p.tokens[i+1 : verb+1+len(words)]
}

// wordsBehind returns the words after a figure that belong to it: "shares of
// SOL", "in unrealized gains", "on your BTC position".
func (p *passage) wordsBehind(i int) []token {
	const naming = nouns | spare | direction | total | lifetime | coin | position | portfolio | plan
	end := i + 1
	for j := i + 1; j < len(p.tokens) && j <= i+longestLabel; j++ {
		switch t := p.tokens[j]; {
		case t.is(copula | to | boundary):
			return p.tokens[i+1 : end]
		case t.is(link) && end > i+1 && !roleAt(p.tokens, j+1).has(coin|owner|definite|position|total) &&
			(!p.tokens[j-1].is(spare) || !roleAt(p.tokens, j+1).has(cash)): // "left in cash"
			return p.tokens[i+1 : end]
		case end > i+1 && t.is(avgCost|other|worth) && roleAt(p.tokens, j+1).has(numeral|at): // "5 SOL valued at $600"
			return p.tokens[i+1 : end]
		case t.is(naming):
			end = j + 1
		case !t.is(link|filler|present) && (!t.is(owner|definite|pronoun) || !p.tokens[j-1].is(link)):
			return p.tokens[i+1 : end]
		}
	}
	return p.tokens[i+1 : end]
}

// readBefore walks left from a figure to the start of its clause.
func (p *passage) readBefore(l *label, behind role) {
	for i, steps := l.at-1, 0; i >= 0; i, steps = i-1, steps+1 {
		switch t := p.tokens[i]; {
		case steps == longestLabel:
			l.clear = false
			return
		case i < p.last.end && !l.reached && !l.summed, t.is(numeral):
			if i = p.stepOverFigure(l, i); i < 0 {
				return
			}
		case t.is(boundary) && !t.is(copula):
			if i = p.stepOverBoundary(l, i); i < 0 {
				return
			}
		case t.is(closing):
			i = p.readAside(l, i)
		case t.is(colon|dash|opening) && l.words.has(levels|changes|avgCost|coin) && !p.qualifies(l, i):
			return
		case t.is(opening) && l.reached && behind.has(coin|units): // "(from 3 to 6 shares)"
			return
		case t.role == 0:
			if p.governsWholeName(l, i, behind) {
				return
			}
			if i = p.stepOverStrangers(l, i); i < 0 {
				l.clear = l.words.has(colon|dash|opening) && behind.has(levels|changes)
				return
			}
		default:
			l.add(t)
			if t.is(owner|definite) && p.endsLabel(l, i) || t.is(definite) && l.words.has(present) && behind.has(levels|changes) {
				l.words |= p.fronted(l, i)
				return
			}
			if l.reached && l.words.has(levels|changes) && t.is(move|copula) && roleAt(p.tokens, i+1).has(nouns|total) {
				return // "that lifts cash to"
			}
		}
	}
	l.opens = true
}

func (l *label) add(t token) {
	if t.is(coin) {
		if l.ticker != "" && l.ticker != t.ticker {
			l.clear = false
		}
		l.ticker = t.ticker
	}
	if t.is(to) && !l.named() {
		l.reached = true
	}
	if l.reached && t.is(move) {
		t.role &^= direction // what "fell to 2%" is still positive
	}
	l.words |= t.role
}

// qualifies reports whether the words before a colon narrow the label after it,
// as in "BTC: P&L +$40" and "Fees: total $3".
func (p *passage) qualifies(l *label, i int) bool {
	return i > p.last.end && l.ticker == "" && !l.words.has(levels|owner) && p.tokens[i-1].is(coin|other|realized|unrealized)
}

// endsLabel reports whether "your" or "the" begins the label, which it does not
// in "the fee on your account".
func (p *passage) endsLabel(l *label, i int) bool {
	if roleAt(p.tokens, i-1).has(link) && l.words.has(nouns|holdings|coin) && i-1 > p.last.end {
		return false
	}
	if l.reached && roleAt(p.tokens, i-1) == other {
		return false // "limits your loss to"
	}
	if p.tokens[i].is(retold) && !p.tokens[i].is(bought|sold) && !l.words.has(copula|hold|changes|direction) {
		return false // the object of "that costs you"
	}
	return p.tokens[i].is(owner) || l.words.has(nouns|holdings|coin) || l.at == i+1 && !roleAt(p.tokens, i-1).has(copula)
}

// onlyJointsBefore reports whether the boundary at i is all that parts a label from the previous figure's clause.
func (p *passage) onlyJointsBefore(i int) bool {
	if roleAt(p.tokens, i-1).has(pause) {
		i--
	}
	for i > p.last.end && p.tokens[i-1].is(closing|period|past|lifetime|present|filler|total|definite|portfolio) {
		if i--; p.tokens[i].is(closing) {
			return p.last.end > 0
		}
	}
	return p.last.end > 0 && i == p.last.end
}

// stepOverBoundary decides what a comma or a joint means to the walk. It returns
// the index to go on before, or -1 if the label ends here.
func (p *passage) stepOverBoundary(l *label, i int) int {
	if p.tokens[i].is(pause) {
		if p.isApposition(l, i) {
			l.words |= copula
			return i
		}
		if start := p.stepOverInsertion(l, i); start >= 0 {
			return start
		}
	}
	l.listed = p.onlyJointsBefore(i)
	// In "Stocks and cash:" and "Equity incl. unrealized:" the joint is part of the name.
	before := roleAt(p.tokens, i-1)
	if p.tokens[i].is(joint) && l.words.has(colon) && p.last.end == 0 && (before.has(levels) || l.words.has(cash) && !before.has(boundary)) {
		l.clear = false
	}
	return -1
}

// stepOverFigure decides what an earlier figure means to the walk. It returns
// the index to go on before, or -1 if the label ends here.
func (p *passage) stepOverFigure(l *label, i int) int {
	switch {
	case l.reached && !l.named():
		// "from $9,000 to", "up 2% to": the name comes earlier still.
		l.words &^= at | link
		return i
	case l.words.has(equals) && !l.named():
		if start := p.startOfSum(i); start >= 0 {
			l.summed = true
			return start + 1
		}
	}
	l.follows = true
	if next := p.tokens[i+1]; next.is(link) && l.words.has(levels) || next.is(hold) && !next.is(owner) && p.last.field == "" {
		l.clear = false // "10% of your cash is", "the top 10 have"
	}
	return -1
}

// startOfSum returns the index of the colon or equals sign that opens a sum ending at i, or -1.
func (p *passage) startOfSum(i int) int {
	const longestSum = 4 * longestLabel
	start, isSum := -1, false
	for j := i; j >= 0 && j > i-longestSum && !p.tokens[j].is(boundary); j-- {
		isSum = isSum || p.tokens[j].is(operator|dash)
		if isSum && p.tokens[j].is(colon|equals) {
			if start = j; p.tokens[j].is(colon) {
				break
			}
		}
	}
	return start
}
