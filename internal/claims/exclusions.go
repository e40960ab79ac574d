package claims

import "slices"

// A mood is what the words so far have made of the rest of a sentence.
type mood struct {
	roles role
	// lead is what the sentence says before its first colon: "Holdings: ...".
	lead role
	// said is every role of the sentence so far.
	said           role
	quoted, asking bool
}

// begin starts a sentence. Talk of another account or of a trade carries over
// from the one before, until the writer turns back to their own figures.
func (m *mood) begin(tokens []token) {
	last := tokens[len(tokens)-1]
	*m = mood{roles: m.roles & (elsewhere | bought | sold), quoted: m.quoted, asking: last.text == "?" || last.text == "？"}
	if tokens[0].is(owner) {
		m.roles &^= elsewhere
	}
}

// pass takes in the token at i.
func (m *mood) pass(tokens []token, i int) {
	t := tokens[i]
	switch {
	case t.is(quote):
		m.quoted = !m.quoted
	case t.is(colon) && m.lead == 0:
		m.lead = m.said | colon
		if m.lead.has(holdings) {
			m.lead |= position
		}
		if m.lead.has(plan) && !m.lead.has(numeral) {
			m.roles |= supposed
		}
		m.roles &^= negation
	case t.is(contrast):
		m.roles &^= supposed | negation | past | period | elsewhere
	case t.is(boundary | dash | closing):
		m.roles &^= negation
	}
	if t.is(copula | present | hold) {
		m.roles &^= past
	}
	if t.is(portfolio) && t.is(present) {
		m.roles &^= elsewhere
	}
	m.said |= t.role
	m.roles |= t.role & (supposed | negation | past | period | elsewhere | dealing | bought | sold)
}

// unreal reports whether the sentence, at this point, asserts nothing of this account.
func (m *mood) unreal() bool {
	return m.quoted || m.asking || m.roles.has(supposed|negation|elsewhere)
}

// excluded reports whether a figure that names a field is nevertheless not its present value.
func (p *passage) excluded(l label, field Field) bool {
	tail := p.tail(l)
	own := l.words | tail
	switch {
	case p.mood.unreal(), own.has(supposed | elsewhere), p.isTerm(l, field), p.isSuperseded(l):
		return true
	case own.has(partial) && field != Cash, l.listed && p.last.foreign && !l.words.has(owner):
		return true
	case l.scale >= 6 && !p.mood.said.has(owner):
		return true // millions are a company's, unless said to be ours
	case p.within.roles.has(supposed|elsewhere|plan) && !l.words.has(present) && (!l.words.has(owner) || p.within.roles.has(supposed)):
		return true
	case (p.within.roles | p.mood.lead).has(past|initial) && !own.has(present|lifetime) && !l.words.has(owner) && !l.reached:
		return true
	case field.isChange():
		return p.isPartOfChange(l, field, tail)
	case l.reached:
		return tail.has(past) || l.words.has(past) && !l.words.has(from) && !own.has(present)
	}
	return l.words.has(past|initial) || !own.has(present) && (tail.has(past|initial) || p.mood.roles.has(past))
}

// isPartOfChange reports whether a gain or loss is that of one period or one trade.
func (p *passage) isPartOfChange(l label, field Field, tail role) bool {
	own := l.words | tail
	sinceStart := own.has(lifetime) || tail.has(initial)
	stillOpen := own.has(unrealized)
	cumulative := sinceStart || own.has(total)
	around := p.within.roles | p.mood.roles
	switch {
	case l.words.has(past) && !l.reached, p.mood.roles.has(past) && !own.has(present|lifetime):
		return true
	case own.has(period | past):
		return !sinceStart || l.words.has(period)
	case tail.has(from) && !sinceStart && field != RealizedPnL && !stillOpen:
		return !p.isFromRoundSum(l)
	case around.has(period) && !cumulative && !stillOpen:
		return true
	case tail.has(bought|sold) || tail.has(dealing) && !cumulative && !p.countsTrades(l):
		return true
	}
	return around.has(dealing) && !cumulative && !stillOpen && !own.has(portfolio|equity|present) && !l.reached && p.claimed.field != Equity &&
		p.claimed.field != TotalPnL && !p.claimed.field.ofPosition()
}

// tailTokens returns the rest of a figure's clause, with the brackets that have no figure of their own.
func (p *passage) tailTokens(l label) []token {
	rest := p.tokens[l.end:min(len(p.tokens), l.end+longestLabel)]
	var tail []token
	for i := 0; i < len(rest); i++ {
		switch t := rest[i]; {
		case t.is(opening):
			length := slices.IndexFunc(rest[i:], func(t token) bool { return t.is(closing) })
			if length < 0 {
				return tail
			}
			if said := summarize(rest[i : i+length]); said.figures == 0 && !said.roles.has(from|move|dealing) {
				tail = append(tail, token{sense: sense{role: filler | said.roles&(lasting|partial|lifetime)}})
			}
			i += length
		case t.is(boundary | dash | colon | copula):
			return tail
		case t.is(closing):
		default:
			tail = append(tail, t)
		}
	}
	return tail
}

// tail returns the roles that follow a figure and bear on it. What comes after
// "from" or another figure bears on a gain ("up $40 from yesterday") but not on a level.
func (p *passage) tail(l label) role {
	isChange := l.words.has(changes|direction|move) && !l.reached || l.sign != 0 || l.unit == percent
	var roles role
	for _, t := range p.tailTokens(l) {
		if !isChange && t.is(numeral|from|direction|to) || t.is(supposed) && t.start > 0 && !t.is(joint) && roles.has(to|owner) {
			break
		}
		roles |= t.role
	}
	return roles
}

// tailIsPlain reports whether nothing unknown narrows a gain, as "on the news" would.
func (p *passage) tailIsPlain(l label) bool {
	said := summarize(p.tailTokens(l))
	return !said.unknown && !said.roles.has(other|price|plan|coin)
}

// isFromRoundSum reports whether "up 2% from $10,000" may count from the starting balance.
func (p *passage) isFromRoundSum(l label) bool {
	for _, t := range p.tailTokens(l) {
		if t.is(numeral) {
			base := t.figure.readings[0].value
			return base.Equal(base.RoundDown(-3))
		}
	}
	return false
}

// countsTrades reports whether a gain is that of several trades: "across 6 trades".
func (p *passage) countsTrades(l label) bool {
	tail := p.tailTokens(l)
	i := slices.IndexFunc(tail, func(t token) bool { return t.is(dealing) })
	return roleAt(tail, i-1).has(numeral | realized)
}

// isTerm reports whether a figure is only a term of a sum. A term with a name
// of its own counts, and so does the quantity in "5 × $120".
func (p *passage) isTerm(l label, field Field) bool {
	next := roleAt(p.tokens, l.end)
	subtracts := next.has(dash) && signOf(p.tokens[l.end]) < 0 && roleAt(p.tokens, l.end+1).has(numeral) && roleAt(p.tokens, l.end+2).has(equals|dash|operator)
	divides := next.has(dash) && p.tokens[l.end].text == "/" && roleAt(p.tokens, l.end+1).has(numeral) && p.tokens[l.end+1].figure.unit == l.unit
	if field == PositionQty || l.behind.has(levels|changes|coin) {
		return false
	}
	return subtracts || divides || next.has(operator) && roleAt(p.tokens, l.end+1).has(numeral|opening) ||
		roleAt(p.tokens, l.at-1).has(operator)
}

// isSuperseded reports whether a figure is the start of "$9,000 → $9,500".
func (p *passage) isSuperseded(l label) bool {
	if !roleAt(p.tokens, l.end).has(to) || !roleAt(p.tokens, l.end+1).has(numeral) {
		return false
	}
	next := p.tokens[l.end+1].figure
	return next.unit == l.unit && (!l.words.has(direction) || l.words.has(pnl))
}
