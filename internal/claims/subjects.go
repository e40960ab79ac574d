package claims

import "slices"

// This file tells whose trade or holding a verb tells of.

// subjectOf returns the clause before a verb, and whether it leaves the agent as the one who acts.
func (p *passage) subjectOf(verb int) (clause []token, ours bool) {
	if p.isByAnother(verb) {
		return nil, false
	}
	for i := verb - 1; i >= max(0, verb-longestLabel); i-- {
		switch t := p.tokens[i]; {
		case t.has(owner):
			if roleAt(p.tokens, i-1).has(coin) { // "the SOL I bought"
				i--
			}
			return p.tokens[i:verb], true
		case t.has(joint) && i == verb-1: // "Whales sold ETH and bought BTC": the subject is that of the verb before.
		case t.has(boundary, colon, dash, opening):
			return p.tokens[i+1 : verb], true
		case t.has(exits) && roleAt(p.tokens, i-1).has(owner): // "My stop sold": the agent's own order.
		case t.roles == none, t.has(portfolio, other, price, about) && i == verb-1:
			return nil, false
		}
	}
	return p.tokens[:verb], verb <= longestLabel
}

// followSubject keeps track of who acts at the word at i, if that is not the agent.
func (p *passage) followSubject(i int) {
	switch t := p.tokens[i]; {
	case t.has(owner, portfolio, contrast), t.has(boundary) && p.mood.subject == coin:
		p.mood.subject = none
	case p.mood.subject != none:
	case t.has(bought, sold, hold) && !t.has(position):
		p.mood.subject = p.otherSubjectOf(i)
	case t.has(hold, long, short) && roleAt(p.tokens, i-1).has(copula) && roleAt(p.tokens, i-2) == none:
		p.mood.subject = elsewhere // "Goldman is long"
	}
}

// otherSubjectOf returns elsewhere for someone else's verb ("Buffett sold", "ARKK holds 9 TSLA"), and
// coin for one that describes a coin ("SPY has 503 holdings").
func (p *passage) otherSubjectOf(verb int) roles {
	i := verb - 1
	for i > max(0, verb-openingWords) && p.tokens[i].has(filler, present, hold, closing) {
		i--
	}
	subject, isDeed := roleAt(p.tokens, i), p.tokens[verb].has(bought, sold, keeps)
	// "Berkshire, which owns", "Buffett is wary, and sold", "Citadel: bought"
	opensWithName := p.tokens[0].roles == none && p.tokens[0].text != p.text(p.tokens[0].span)
	isResumed := opensWithName && subject.has(boundary, pronoun, colon) &&
		!p.mood.said.has(owner, portfolio) && p.mood.lead.without(colon) == none
	switch object := summarize(p.objectOf(verb)); {
	case p.clauseAround(verb, none).has(owner):
		return none
	case isDeed && (subject == none || isResumed), subject == balance: // "Funds sold"
		return elsewhere
	case subject == pronoun && p.tokens[verb].has(keeps): // "It still holds"
		return coin
	case subject != coin, roleAt(p.tokens, i-1).has(numeral), roleAt(p.tokens, verb+1).has(colon): // "5 SOL held"
		return none
	case isDeed && object.has(coin) && object.ticker != p.tokens[i].ticker:
		return elsewhere
	case p.tokens[verb].has(hold) && !roleAt(p.tokens, verb+1).has(move): // but not "SOL has risen"
		return coin
	}
	return none
}

// isByAnother reads "sold by Berkshire", but not "sold by the stop" or "trimmed by 5".
func (p *passage) isByAnother(verb int) bool {
	rest := p.tokens[verb+1 : min(len(p.tokens), verb+1+openingWords)]
	isOurs := slices.ContainsFunc(rest, func(t token) bool { return t.has(owner, exits, ticket, waiting, numeral) })
	return roleAt(rest, 0).has(by) && !isOurs
}

// isOfOtherSubject keeps out the trades and holdings of others, and what a coin "has" that no position does.
func (l *label) isOfOtherSubject(field Field) bool {
	isHad := field.ofPosition() || !field.ofCoin()
	return l.mood.subject == elsewhere && field.ofCoin() ||
		l.mood.subject == coin && isHad && !l.has(nouns.without(units, levels), long, short, colon) ||
		field.ofPosition() && l.next().has(hold, traded) && l.isByAnother(l.end)
}
