package claims

import "slices"

// A passage is one line as it is read from left to right.
type passage struct {
	*finder
	within scope
	// tokens is the sentence being read.
	tokens []token
	mood   mood
	topic  topic
	// last is the sentence's previous figure, and claimed its last one with a field.
	last, claimed mention
	// lastCoinField is the field of the line's latest claim about the topic.
	lastCoinField Field
	// losing means that the line has told of a total loss, whose parts need no sign.
	losing bool
}

// A mention is a figure that has been read.
type mention struct {
	// end is the index after the figure and the words that trail it.
	end    int
	field  Field
	ticker string
	// words are the roles of its label.
	words role
	// foreign means that it had a name, but words around it that are not the account's.
	foreign bool
	// start means that it was the sum that the account began with.
	start bool
}

func (m mention) isOfWholeAccount() bool {
	return m.field == Equity || m.field == Balance || m.field == TotalPnL || m.field == ReturnPct
}

// A topic is the coin that a figure is about if it names none.
type topic struct {
	ticker string
	// fixed means that the line begins with the coin or stands under it.
	fixed bool
	// stale means that it was named in an earlier sentence.
	stale bool
	// several means that it was the last of a list of coins.
	several bool
}

// readProse reads the sentences of a line, and returns the exclusions that outlast it.
func (f *finder) readProse(tokens []token, within scope) role {
	p := passage{finder: f, within: within, topic: topic{ticker: within.ticker, fixed: within.ticker != ""}}
	if roleAt(tokens, 0).has(dash) || len(tokens) > 0 && signOf(tokens[0]) != 0 {
		tokens = tokens[1:] // a bullet that Markdown does not know
	}
	if roleAt(tokens, 0).has(coin) && roleAt(tokens, 1).has(colon|dash|opening) {
		p.topic = topic{ticker: tokens[0].ticker, fixed: true}
	}
	lingering := summarize(tokens[:min(len(tokens), openingWords)]).roles & elsewhere
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is(stop) }) + 1
		if end == 0 {
			end = len(tokens)
		}
		p.readSentence(tokens[:end])
		tokens = tokens[end:]
	}
	return p.mood.roles & p.mood.lingering & lingering
}

func (p *passage) readSentence(tokens []token) {
	p.tokens, p.last, p.claimed = tokens, mention{}, mention{}
	p.topic.stale = !p.topic.fixed
	p.mood.begin(tokens)
	for i, t := range tokens {
		p.mood.pass(tokens, i)
		if t.is(refused) && !p.mood.roles.has(negation) {
			p.refusals[p.mood.ticker] = true
		}
		if t.is(dealing) {
			p.proposed = p.mood.asking || (p.mood.roles|p.within.roles)&(supposed|plan) == supposed|plan || p.proposed && !t.is(bought|sold)
		}
		switch {
		case t.is(coin):
			p.mentionCoin(i)
		case t.side != "", t.is(bought) != t.is(sold):
			p.readTrade(i)
		case t.is(numeral):
			p.readFigure(i)
		}
	}
}

func (p *passage) mentionCoin(i int) {
	ticker := p.tokens[i].ticker
	if roleAt(p.tokens, i+1).has(position) {
		p.held[ticker] = true
	}
	if ticker == p.topic.ticker {
		p.topic.stale = false
		return
	}
	p.topic = topic{ticker: ticker, several: p.topic.ticker != "" && !p.topic.stale}
	if p.claimed.ticker != ticker {
		p.lastCoinField = ""
	}
}

func (p *passage) readFigure(i int) {
	l := p.labelOf(i)
	var found match
	if l.clear {
		found = p.fieldOf(l)
	}
	if found.field != "" && p.excluded(l, found.field) {
		found = match{}
	}
	p.last = mention{end: l.end, field: found.field, ticker: found.ticker, words: l.words, foreign: !l.clear && l.words.has(levels|portfolio|changes|direction)}
	p.last.start = l.words.has(initial) && l.isRound() && !p.mood.said.has(coin|price|other|period)
	if found.field == "" {
		p.listed |= l.words & (coin | initial | price)
		return
	}
	if p.losing && !l.words.has(direction) && (found.field == ReturnPct && found.vague || l.behind.has(realized|unrealized) && !l.words.has(pnl)) {
		l.words |= down // "down $400 (4%), of which $90 is realized"
	}
	claim := l.claim(found)
	if found.field == TotalPnL {
		p.losing = claim.Value.IsNegative()
	}
	p.claims = append(p.claims, claim)
	p.claimed = p.last
	switch {
	case found.ticker != "":
		p.listed |= coin
		p.held[found.ticker] = true
		p.topic.stale, p.lastCoinField = false, found.field
	case found.field == Cash:
		p.listed |= cash
		p.topic = topic{}
	case found.field == RealizedPnL:
		p.listed |= realized
		fallthrough
	default:
		p.topic = topic{}
	}
}

// claim gives the figure the sign that its words imply.
func (l label) claim(found match) Claim {
	c := Claim{
		Field: found.field, Start: l.digits.start, End: l.digits.end,
		ticker: found.ticker, words: l.words, vague: found.vague, about: l.about || l.words.has(about), readings: l.readings,
	}
	if found.field.isChange() {
		losing := l.words&direction == down
		// "P&L ($40)" and "P&L - $40" are right with either sign.
		unsure := l.sign == 0 && (l.words&direction == direction || !l.words.has(direction) && (l.bracketed || l.words.has(dash)))
		negated := make([]reading, len(l.readings))
		for i, r := range l.readings {
			negated[i] = reading{r.value.Neg(), r.decimals}
		}
		switch {
		case unsure && l.bracketed && !l.follows:
			c.readings = slices.Concat(negated, l.readings)
		case unsure:
			c.readings = slices.Concat(l.readings, negated)
		case l.sign < 0, l.sign == 0 && losing:
			c.readings = negated
		}
	}
	c.Value = c.readings[0].value
	return c
}
