package claims

import "slices"

// longestLabel bounds every look around a figure, which keeps reading linear.
const longestLabel = 24

// A label is a figure with the words that name it, before it ("your cash is") and behind it ("in cash").
// The rules look at it through windows of growing width. For 9,500 in
//
//	## Today
//	I sold SOL, so your snug cash is now $9,500 in total for the week.
//
//	l (its own roles)   "cash is now", "in total"; not clear, since "snug" is unknown
//	l.behind            "in total"
//	l.tail              "for the week"
//	l.clause            "your snug cash ... for the week"
//	l.mood.said         the sentence up to the figure; l.mood.roles is what of it is still in force
//	l.whole             the whole sentence
//	l.within            "Today"; l.around() is that and l.mood.roles
type label struct {
	*passage
	*figure
	// roles are those of both sides, and behind those of that side alone.
	roles
	behind roles
	// at is the figure's index, and end the index after the words behind it.
	at, end int
	// tail is the rest of its clause, and clause all of it, whatever unknown words it has.
	tail, clause summary
	// ticker is the coin that the label names, and coin that or else the topic.
	ticker, coin string
	// clear means that every word back to the start of the clause is known.
	// One stranger, as in "Tesla holds" or "cash withheld", may change everything.
	clear bool
	// many means that it is of several coins together.
	many bool
	// opens means that the label begins its sentence.
	opens bool
	// follows means that it runs on from the previous figure, and listedOn that
	// no more than a comma or an "and" lies between.
	follows, listedOn bool
	// reached means that the figure is where a change ends: "from $9,000 to".
	reached bool
}

func (l *label) named() bool { return l.has(nouns) }

func (l *label) continues() bool { return l.follows || l.listedOn }

// counted reports whether a figure is followed by what it counts: "5 SOL", "5 shares".
func (l *label) counted() bool { return l.unit == none && l.behind.has(coin, units) }

func (l *label) next() roles { return roleAt(l.tokens, l.end) }

func (p *passage) labelOf(i int) *label {
	l := &label{passage: p, figure: p.tokens[i].figure, at: i, end: i + 1, clear: true}
	behind := p.wordsBehind(i)
	l.readBefore(summarize(behind).roles)
	if l.namesNextFigure(behind) {
		behind = nil
	}
	said := summarize(behind)
	if said.ticker != "" {
		l.ticker = said.ticker
	}
	l.end, l.behind, l.roles = l.end+len(behind), said.roles, l.with(said.roles)
	// "up $15 today and $230 overall"
	isBare := l.has(lifetime, present) && !l.has(nouns, coin, direction)
	if l.listedOn && isBare && !p.last.words.has(coin, otherMeasure) {
		l.roles = l.with(p.last.words.only(owner, portfolio, levels, changes, direction))
	}
	if l.opens && l.without(colon, dash, filler, copula, direction, spare) == none {
		l.roles = l.with(p.within.caption.only(nouns, total, lifetime, direction, colon))
	}
	l.settle()
	return l
}

// settle works out what the rules ask of every label.
func (l *label) settle() {
	if l.reached {
		l.roles = l.without(move, from, period, dealing).with(l.only(traded))
	}
	if l.has(avgCost) && !l.reached { // "average buy price"
		l.roles = l.without(price, dealing, traded)
	}
	if l.last.end == 0 && !l.has(realized, unrealized) && l.at <= 2*openingWords { // "On paper, you are up"
		l.roles = l.with(l.mood.said.only(realized, unrealized))
	}
	start := l.at
	for start > max(0, l.at-longestLabel) && !l.tokens[start-1].has(boundary, numeral) {
		start--
	}
	l.tail = l.readTail()
	l.clause = summarize(l.tokens[start:l.end])
	l.clause.roles = l.clause.with(l.roles, l.tail.roles)

	topic := l.topic
	// "BTC and ETH: 0.1 and 2"
	l.many = l.many || topic.several && l.has(colon) && l.behind == none && l.next().has(joint) &&
		roleAt(l.tokens, l.end+1).has(numeral) && roleAt(l.tokens, l.end+2).has(fullStop)
	ofAccount := l.has(portfolio, cash, equity) || l.has(balance) && (l.unit != none || l.within.ticker == "")
	ofAll := l.has(changes) && l.last.field == PositionQty // "2 ETH and 5 SOL, with a gain of"
	unsure := topic.several && !l.follows && (!topic.held || ofAll) ||
		topic.stale && !l.has(pronoun, position, avgCost, worth)
	if l.coin = l.ticker; l.coin == "" && !ofAccount && !unsure {
		l.coin = topic.ticker
	}
}

// readTail sums up what follows a figure and bears on it. What comes after "from" or
// another figure bears on a gain ("up $40 from yesterday") but not on a level.
func (l *label) readTail() summary {
	isChange := l.has(changes, direction, move) && !l.reached || l.sign != 0 || l.unit == percent
	rest := l.tokens[l.end:min(len(l.tokens), l.end+longestLabel)]
	var tail []token
	for i := 0; i < len(rest) && !rest[i].has(boundary, dash, colon, copula, equals, operator); i++ {
		length := slices.IndexFunc(rest[i:], func(t token) bool { return t.has(closing) })
		switch t := rest[i]; {
		case t.has(opening) && length > 0:
			if said := summarize(rest[i : i+length]); said.figures == 0 && !said.has(from, move, dealing) {
				tail = append(tail, token{sense: sense{roles: said.only(lasting, partial, lifetime).with(filler)}})
			}
			i += length
		case t.has(opening), !isChange && t.has(numeral, from, direction, to):
			return summarize(tail)
		case !t.has(closing):
			tail = append(tail, t)
		}
	}
	return summarize(tail)
}

// namesNextFigure reports whether the words behind a figure begin the next
// one's label, as in "Cash $9,500 Equity $10,100" and "BTC 0.5 ETH 2".
func (l *label) namesNextFigure(behind []token) bool {
	end := l.at + 1 + len(behind)
	next := roleAt(l.tokens, end)
	switch {
	case len(behind) == 0, behind[0].has(link, units), l.isOperand():
		return false
	case behind[0].has(coin):
		return next.has(numeral, colon, equals) && l.ticker != "" && l.ticker != behind[0].ticker
	case next.has(colon, equals, copula) && roleAt(l.tokens, end+1).has(numeral):
		return summarize(behind).has(nouns)
	}
	return next.has(numeral, colon, equals) && l.has(nouns, coin)
}

// wordsBehind returns the words after a figure that belong to it: "shares of SOL",
// "in unrealized gains", "is still in cash", or the "(SOL)" of a sum's term.
func (p *passage) wordsBehind(i int) []token {
	rest, figure := p.tokens[i+1:min(len(p.tokens), i+longestLabel)], p.tokens[i].figure
	if figure.isOperand() && roleAt(rest, 0).has(opening) && roleAt(rest, 2).has(closing) {
		return rest[:3]
	}
	length := 0
	for j, t := range rest {
		next := roleAt(rest, j+1)
		goesOn := next.has(coin, owner, definite, position, total) || next.has(cash) && roleAt(rest, j-1).has(spare)
		switch {
		case t.has(copula) && j == 0 && figure.unit != none && !roleAt(p.tokens, i-1).has(link):
		case t.has(copula, to, boundary), t.has(link) && length > 0 && !goesOn,
			length > 0 && t.has(avgCost, otherMeasure, worth) && next.has(numeral, at): // "5 SOL valued at $600"
			return rest[:length]
		case rest[0].has(copula) && t.has(cash, realized, unrealized, spare, fee),
			!rest[0].has(copula) && t.has(nouns, spare, direction, total, lifetime, coin, position, portfolio, plan):
			length = j + 1
		case !t.has(link, filler, present) && (!t.has(owner, definite, pronoun) || !roleAt(rest, j-1).has(link)):
			return rest[:length]
		}
	}
	return rest[:length]
}

// readBefore walks left from a figure to the start of its clause. A step that returns -1 ends the walk.
func (l *label) readBefore(behind roles) {
	i := l.at - 1
	if l.part == result { // Its name stands before the whole sum.
		l.roles, i = equals, l.startOfSum()
	}
	for limit := i - longestLabel; i >= 0; i-- {
		// The word before a colon may narrow the label after it: "BTC: P&L +$40".
		qualified := !l.has(levels, owner, coin) && roleAt(l.tokens, i-1).has(coin, otherMeasure, realized, unrealized)
		switch t := l.tokens[i]; {
		case i == limit:
			l.clear = false
			return
		case l.isOperand() && t.has(operator, equals, dash), l.part == term && t.has(colon, opening, copula):
			l.follows = !t.has(colon, copula) && l.last.end > 0
			return
		case t.has(numeral), i < l.last.end && !l.reached && l.part != result:
			i = l.stepOverFigure(i)
		case t.has(boundary) && !t.has(copula):
			l.endAtBoundary(i)
			return
		case t.has(closing):
			i = l.stepOverAside(i)
		case t.has(colon, dash, opening) && l.has(levels, changes, avgCost, coin) && !qualified:
			return
		case t.roles == coin && l.tokens[i+1].has(coin): // "INFO SOL"
			return
		case t.roles == none && roleAt(l.tokens, i-1).has(article): // an adjective: "a respectable 4%"
		case t.roles == none:
			l.clear = l.has(colon, dash, opening) && behind.has(levels, changes)
			return
		case t.roles == to && l.tokens[i+1].side != "": // "an order to buy 7" ends no change
		default:
			if l.add(t); t.has(owner, definite) && l.beginsAt(i) {
				return
			}
		}
		if i < 0 {
			return
		}
	}
	l.opens = true
}

func (l *label) add(t token) {
	if t.has(coin) {
		l.many, l.ticker = l.many || l.ticker != "" && l.ticker != t.ticker, t.ticker
	}
	l.reached = l.reached || t.has(to) && !l.named() && (!t.has(at) || l.mood.said.has(from, move))
	if l.reached && t.has(move) {
		t.roles = t.without(direction) // what "fell to 2%" is still positive
	}
	l.roles = l.with(t.roles)
}

// beginsAt reports whether "your" or "the" begins the label, which it does not in "the fee on your account".
func (l *label) beginsAt(i int) bool {
	t, before, hasName := l.tokens[i], roleAt(l.tokens, i-1), l.has(nouns, holdings, coin)
	isObject := before.has(link) && hasName || before == other && l.reached || // "limits your loss to"
		t.has(retold) && !l.has(traded, copula, hold, changes, direction) // "that costs you"
	return !isObject && (t.has(owner) || hasName || l.at == i+1 && !before.has(copula))
}

// startOfSum returns the index of the last word before the sum that a figure results from.
func (l *label) startOfSum() int {
	start := l.at - 1
	for i := start; i >= max(0, l.at-8*longestLabel) && !l.tokens[i].has(boundary); i-- {
		switch t := l.tokens[i]; {
		case t.has(numeral):
			start = i - 1
		case t.has(equals):
			start = i
		case t.has(colon, copula, at) && l.tokens[max(0, start)].has(equals):
			return start
		case t.has(colon, copula, at):
			return i
		}
	}
	return start
}

func (l *label) endAtBoundary(i int) {
	// In "Stocks and cash:" and "Equity incl. unrealized:" the joint is part of the name.
	before := roleAt(l.tokens, i-1)
	joinsName := before.has(levels) || l.has(cash) && !before.has(boundary)
	l.clear = l.clear && (!l.tokens[i].has(joint) || !l.has(colon) || l.last.end > 0 || !joinsName)
	l.many = l.many || before == coin && l.tokens[i+1].has(coin) && l.last.end == 0 // "BTC, ETH and SOL: $900"
	l.listedOn = l.last.end > 0
}

func (l *label) stepOverFigure(i int) int {
	if l.reached && !l.named() { // "from $9,000 to", "up 2% to": the name comes earlier still.
		l.roles = l.without(at, link)
		return i
	}
	l.follows = true
	next := l.tokens[i+1]
	if next.has(link) && l.has(levels) || next.has(hold) && !next.has(owner) && l.last.field == "" {
		l.clear = false // "10% of your cash is", "the top 10 have"
	}
	return -1
}

// stepOverAside takes from brackets only what narrows the label, and returns the index of the opening one.
func (l *label) stepOverAside(end int) int {
	for i := end - 1; i >= max(0, end-longestLabel); i-- {
		if !l.tokens[i].has(opening) {
			continue
		}
		said := summarize(l.tokens[i+1 : end])
		if said.figures > 0 {
			l.follows = true
			return min(i+1, end)
		}
		l.roles = l.with(said.only(lasting, partial, lifetime, portfolio, currency, percent, about).without(dealing))
		l.clear = l.clear && (!said.has(realized, unrealized) || l.has(levels)) // "P&L (realized / total):"
		return i
	}
	return 0
}
