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
