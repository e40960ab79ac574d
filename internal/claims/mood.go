package claims

// openingWords is how many words set the tone of a line or a sentence.
const openingWords = 4

// A mood is what the words so far have made of the rest of a sentence.
type mood struct {
	roles role
	// outside is what roles were before the last opening bracket.
	outside role
	// lead is what the sentence says before its first colon: "Holdings: ...".
	lead role
	// said is every role of the sentence so far, and whole those of all of it.
	said, whole role
	// ticker is the sentence's one coin, if it has exactly one.
	ticker string
	// lingering is elsewhere if the sentence has turned to another account.
	lingering      role
	quoted, asking bool
}

// begin starts a sentence. Talk of another account or of a trade carries over
// from the one before, until the writer turns back to their own figures.
func (m *mood) begin(tokens []token) {
	last, whole := tokens[len(tokens)-1], summarize(tokens)
	carried := m.roles & (m.lingering | bought | sold)
	*m = mood{roles: carried, lingering: carried & elsewhere, whole: whole.roles, ticker: whole.ticker, quoted: m.quoted, asking: last.text == "?" || last.text == "？"}
	if opensWithPremise(tokens) && !m.whole.has(colon) {
		m.roles |= supposed
	}
	if summarize(tokens[:min(len(tokens), openingWords)]).roles.has(owner) {
		m.roles &^= elsewhere
	}
}

// opensWithPremise reports whether a sentence supposes something without an "if".
func opensWithPremise(tokens []token) bool {
	first, second := tokens[0].role, roleAt(tokens, 1)
	return first == dealing && second.has(numeral|coin|filler) || // "Buying 5 SOL takes your cash to"
		first.has(at) && second.has(numeral) || // "At $150, your SOL is worth"
		first.has(article) && second.has(numeral) && roleAt(tokens, 2).has(move) // "A 10% drop takes equity to"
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
		if m.lead.has(pronoun) {
			m.lead &^= past // "That was wrong:"
		}
		if m.lead.has(plan) && !m.lead.has(numeral) {
			m.roles |= supposed
		}
		m.roles &^= negation
	case t.is(opening):
		m.outside = m.roles
	case t.is(closing):
		m.roles &= m.outside | supposed | elsewhere
	case t.is(contrast):
		m.roles &^= supposed | negation | past | period | elsewhere
	case t.is(boundary | dash):
		m.roles &^= negation
	}
	if t.is(copula | present | hold) {
		m.roles &^= past
	}
	if t.is(portfolio) && t.is(present) {
		m.roles &^= elsewhere
	}
	if t.is(copula) && roleAt(tokens, i-1) == plan {
		m.roles |= supposed // "the goal is"
	}
	if !t.role.hasAll(market) {
		m.lingering |= t.role & elsewhere
	}
	m.said |= t.role
	m.roles |= t.role & (supposed | negation | past | period | elsewhere)
	if t.is(supposed) {
		m.roles |= t.role & plan // an offer ("I could"), and not an intention ("I will")
	}
	if !m.roles.has(negation) {
		m.roles |= t.role & (dealing | bought | sold)
	}
}

// unreal reports whether the sentence, at this point, asserts nothing of this account.
func (m *mood) unreal() bool {
	return m.quoted || m.asking || m.roles.has(supposed|negation|elsewhere)
}
