package claims

// openingWords is how many words set the tone of a line or a sentence.
const openingWords = 4

// A mood is what the words so far have made of the rest of a sentence.
type mood struct {
	// roles are those in force, and outside what they were before the last opening bracket.
	roles, outside roles
	// said is every role of the sentence so far, and lead what came before its first colon: "Holdings: ...".
	said, lead roles
	// subject is elsewhere or coin while someone else or a coin is the one who acts.
	subject roles
	// strange is set from the first unknown word on, and strangeLead if that was part of the lead.
	strange, strangeLead bool
}

// begin starts a sentence. Talk of another account or of a trade carries over
// from the one before, until the writer turns back to their own figures.
func (m *mood) begin(tokens []token) {
	carried := m.roles.only(elsewhere, traded, quote)
	if m.said.has(market) || summarize(tokens[:min(len(tokens), openingWords)]).has(owner) {
		carried = carried.without(elsewhere)
	}
	*m = mood{roles: carried}
	first, second := tokens[0].roles, roleAt(tokens, 1)
	premise := first == dealing && tokens[0].side == "" && second.has(numeral, coin, filler) || // "Buying 5 SOL takes"
		first.has(at) && second.has(numeral) || // "At $150, your SOL is worth"
		first.has(joint) && second.has(article) && roleAt(tokens, 2).has(exits) || // "With a stop at $90, you risk"
		first.has(article) && second.has(numeral) && roleAt(tokens, 2).has(move) // "A 10% drop takes equity to"
	premise = premise && !summarize(tokens).has(colon) || supposesLeverage(tokens)
	if last := tokens[len(tokens)-1].text; last == "?" || last == "？" || premise {
		m.roles = m.roles.with(supposed)
	}
}

// supposesLeverage reports whether a sentence begins as "10x: margin $400" or "With 10x" does.
func supposesLeverage(tokens []token) bool {
	if len(tokens) > 1 && tokens[0].has(at, joint) {
		return isMultiple(tokens[1])
	}
	return isMultiple(tokens[0]) && roleAt(tokens, 1).has(colon, to, dash, leverage, copula)
}

// pass takes in a token, which follows one with the roles before.
func (m *mood) pass(t token, before roles) {
	switch {
	case t.has(quote) && m.roles.has(quote):
		m.roles = m.roles.without(quote)
		return
	case t.has(colon) && m.lead == none:
		m.lead, m.strangeLead, m.roles = m.said.with(colon), m.strange, m.roles.without(negation)
		if m.lead.has(plan) && !m.lead.has(numeral) {
			m.roles = m.roles.with(supposed)
		}
	case t.has(opening):
		m.outside = m.roles
	case t.has(closing):
		m.roles = m.roles.only(m.outside, supposed, elsewhere, quote)
	case t.has(contrast):
		m.roles = m.roles.without(supposed, negation, past, period, today, elsewhere)
	case t.has(boundary, dash):
		m.roles = m.roles.without(negation)
	case t.hasAll(portfolio, present):
		m.roles = m.roles.without(elsewhere)
	case t.has(copula) && before == plan, // "the goal is"
		t.has(long, short) && before.has(to) && !m.said.has(flips): // "time to short"
		m.roles = m.roles.with(supposed)
	}
	if t.has(copula, present, hold) {
		m.roles = m.roles.without(past)
	}
	m.said, m.strange = m.said.with(t.roles), m.strange || t.roles == none
	m.roles = m.roles.with(t.only(supposed, negation, past, period, today, elsewhere, quote))
	if t.has(supposed) {
		m.roles = m.roles.with(t.only(plan)) // an offer ("I could"), and not an intention ("I will")
	}
	if !m.roles.has(negation) {
		m.roles = m.roles.with(t.only(dealing, traded))
	}
}
