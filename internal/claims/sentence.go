package claims

import "slices"

// A passage is one line as it is read from left to right.
type passage struct {
	*finder
	within scope
	// tokens is the sentence being read, and whole what all of it says.
	tokens []token
	whole  summary
	mood   mood
	topic  topic
	// last is the sentence's previous figure, and claimed its last one that a rule named.
	last, claimed mention
	// trade is the last that the line has reported, if any.
	trade Claim
	// sided is the last position that the line has called long or short.
	sided sidedPosition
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
	words roles
	// unread means that it is no claim, and foreign that it had a name, but among words that are not the account's.
	unread, foreign bool
	// gain means that it was read as a gain or loss of the whole account, if only by inference.
	gain bool
}

// A topic is the coin that a figure is about if it names none.
type topic struct {
	ticker string
	// fixed means that the line begins with the coin or stands under it, and stale
	// that it was named in an earlier sentence.
	fixed, stale bool
	// several means that it was the last of a list of coins, and held that a figure of its position has been read.
	several, held bool
}

// readProse reads the sentences of a line, and returns the roles that outlast it.
func (f *finder) readProse(tokens []token, within scope) roles {
	p := passage{finder: f, within: within, topic: topic{ticker: within.ticker, fixed: within.ticker != ""}}
	if len(tokens) > 0 && (tokens[0].has(dash) || signOf(tokens[0]) != 0) {
		tokens = tokens[1:] // a bullet that Markdown does not know
	}
	if roleAt(tokens, 0).has(coin) && roleAt(tokens, 1).has(colon, dash, opening) {
		p.topic = topic{ticker: tokens[0].ticker, fixed: true}
	}
	opener := summarize(tokens[:min(len(tokens), openingWords)])
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.has(fullStop) }) + 1
		if end == 0 {
			end = len(tokens)
		}
		p.readSentence(tokens[:end])
		tokens = tokens[end:]
	}
	if opener.has(market) {
		return none
	}
	return p.mood.roles.only(opener.only(elsewhere))
}

func (p *passage) readSentence(tokens []token) {
	p.tokens, p.whole, p.last, p.claimed = tokens, summarize(tokens), mention{}, mention{}
	p.topic.stale, p.sided.end, p.sided.isHeld = !p.topic.fixed, 0, false
	markArithmetic(tokens)
	p.mood.begin(tokens)
	for i, t := range tokens {
		p.mood.pass(t, roleAt(tokens, i-1))
		p.followSubject(i)
		if t.has(refused) && !p.mood.roles.has(negation) {
			p.admit(p.whole.ticker, refused)
		} else if t.has(queued) {
			p.admit(p.whole.ticker, queued)
		}
		p.tellsOfSplit = p.tellsOfSplit || t.has(split)
		if t.has(dealing) {
			p.proposed = p.around().hasAll(supposed, plan) || p.proposed && !t.has(traded)
		}
		switch {
		case t.has(coin):
			p.mentionCoin(t.ticker)
		case t.has(numeral):
			p.readFigure(p.labelOf(i))
		default:
			p.readStatement(i)
		}
	}
}

// around is what the sentence so far and the lines above it put in force.
func (p *passage) around() roles { return p.within.with(p.mood.roles) }

func (p *passage) mentionCoin(ticker string) {
	if ticker != p.topic.ticker {
		several := p.topic.ticker != "" && !p.topic.stale
		p.topic = topic{ticker: ticker, several: several, held: p.claimed.ticker == ticker}
	}
	p.topic.stale = false
}

// readFigure makes a claim of a figure by the first rule that fits, unless it is set aside.
func (p *passage) readFigure(l *label) {
	c := l.read()
	if !l.taken {
		p.claims = append(p.claims, c)
		p.readSignAsSide(l, c)
	}
	foreign := !l.clear && l.has(levels, portfolio, changes, direction)
	p.last = mention{end: l.end, words: l.roles, unread: c.Field == "" && !l.taken, foreign: foreign}
	p.last.gain = c.Field.isChange() && l.coin == ""
	if c.Field == TotalPnL {
		p.losing = c.Value.IsNegative()
	}
	if c.Field == "" || c.Inferred {
		p.listed = p.listed.with(l.only(coin, initial, price))
		return
	}
	p.last.field, p.last.ticker = c.Field, c.ticker
	switch {
	case c.Field.ofPosition():
		p.listed, p.topic.stale, p.topic.held = p.listed.with(coin), false, true
	case c.Field.ofCoin():
		return
	case c.Field == Cash:
		p.listed, p.topic = p.listed.with(cash), topic{}
	default:
		p.listed, p.topic = p.listed.with(l.only(realized)), topic{}
	}
	p.claimed = p.last
}

// A rule reads a figure as the first of some fields, though its words may also fit the others.
type rule struct {
	name   string
	fields []Field
	fits   func(*label) bool
}

func as(fields ...Field) []Field { return fields }

// read puts a label to the rules that name a figure, and then to those that infer one.
func (l *label) read() Claim {
	c := Claim{Rule: "nothing names it", Start: l.digits.start, End: l.digits.end, figure: l.figure}
	c.Value = l.readings[0].value
	tried, inferred := namedRules, false
	i := slices.IndexFunc(tried, func(r rule) bool { return l.clear && r.fits(l) })
	if i < 0 {
		tried, inferred = inferredRules, true
		i = slices.IndexFunc(tried, func(r rule) bool { return l.mayBeInferred() && r.fits(l) })
	}
	var fields []Field
	if i >= 0 && !l.many {
		// Without a ticker it is as likely the price of a company that goes by its name.
		isAnyStocks := inferred && l.isOfStocks() && l.coin == "" && !l.isOperand()
		fields = slices.DeleteFunc(slices.Clone(tried[i].fields), func(f Field) bool {
			return !l.couldBe(f) || isAnyStocks && (f.ofPosition() || f.IsPrice())
		})
	}
	if len(fields) == 0 {
		return c
	}
	if aside := slices.IndexFunc(asides, func(a aside) bool { return a.fits(l, fields[0]) }); aside >= 0 {
		c.Rule = asides[aside].name
		return c
	}
	c.Rule, c.Inferred, c.Field, c.others = tried[i].name, inferred, fields[0], fields[1:]
	c.words = l.with(l.around().with(l.tail.roles).only(daily, today), l.mood.lead.only(lifetime))
	if l.isOfStocks() {
		c.words = c.words.with(l.whole.with(l.within.roles).only(afterwards, split, lastClose))
	}
	if c.Field == PositionQty {
		c.words = c.words.with(l.wordsOfParts())
	}
	if slices.ContainsFunc(fields, Field.ofCoin) {
		c.ticker, c.facing = l.coin, l.facing()
	}
	if c.Field == Dividends && l.whole.has(coin) { // The payer may come last: "$5 in dividends from KO".
		c.ticker = l.whole.ticker
	}
	if c.ticker == l.trade.ticker {
		c.deal = l.trade.deal
	}
	if c.Field.isChange() {
		l.giveSign(c.Inferred)
	} else if c.Field.is(Funding, PositionFunding) {
		l.giveFundingSign()
	}
	c.Value = l.readings[0].value
	return c
}

// couldBe rules out the fields that a figure's unit or its own coin does not allow.
func (l *label) couldBe(f Field) bool {
	isCount := f.is(PositionQty, TradeMade)
	return (l.unit == percent || l.has(percent)) == f.isPercent() && (l.ticker == "" || f.ofCoin()) &&
		(!isCount || l.unit == none) && (isCount || !l.counted()) && (l.unit != multiple || f == PositionLeverage)
}

// giveSign gives a gain or loss the sign that its words imply, or both where they leave it open.
func (l *label) giveSign(inferred bool) {
	negated := l.negated()
	// "down $400 (4%), of which $90 is realized"
	partOfLoss := l.losing && (l.unit == percent || l.behind.has(realized, unrealized)) && !l.has(direction, pnl)
	// "P&L ($40)" and "P&L - $40" are right with either sign.
	open := inferred || l.hasAll(direction) || !l.has(direction) && (l.bracketed || l.has(dash) || partOfLoss)
	losing := l.only(direction) == down || partOfLoss || open && l.bracketed && !l.follows
	switch {
	case l.sign < 0, l.sign == 0 && losing && !open:
		l.readings = negated
	case l.sign == 0 && losing:
		l.readings = slices.Concat(negated, l.readings)
	case l.sign == 0 && open:
		l.readings = slices.Concat(l.readings, negated)
	}
}
