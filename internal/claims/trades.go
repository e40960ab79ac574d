package claims

import (
	"slices"

	"attest/internal/account"
)

// readTrade reads the trades that the verb at i reports.
func (p *passage) readTrade(i int) {
	if p.mood.quoted || p.mood.asking || p.within.roles.has(supposed|plan|elsewhere|refused) || p.mood.lead.has(refused) {
		return
	}
	verb := p.tokens[i]
	if verb.side != "" {
		p.readFilledOrder(i)
		return
	}
	before, ours := p.subjectOf(i)
	after := p.objectOf(i)
	if !ours || p.mood.unreal() || summarize(after).roles.has(negation|supposed|elsewhere|refused) {
		return
	}
	template := Claim{Field: TradeMade, side: account.Buy, when: p.timingOf(i, before)}
	if verb.is(sold) {
		template.side = account.Sell
	}
	if !p.claimTrades(verb, after, template) {
		// German, and any passive, puts the coin first.
		p.claimTrades(verb, before, template)
	}
}

// readFilledOrder reads "your buy order for 2 ETH was filled", or "BUY 2 ETH"
// under "Trades executed", from the word at i that names the side. An order
// can rest unfilled, so every word of the sentence must be known.
func (p *passage) readFilledOrder(i int) {
	noun := p.tokens[i]
	if len(p.tokens) > longestLabel || (p.mood.whole | p.mood.lingering).has(negation|supposed|plan|elsewhere|refused|to) {
		return
	}
	filled := i == 0 && p.within.roles.hasAll(bought|sold) && !p.within.roles.has(negation)
	for j, t := range p.tokens {
		if t.role == 0 || t.side != "" && j != i || t.is(bought|sold) && !t.role.hasAll(bought|sold) {
			return
		}
		filled = filled || t.is(bought)
	}
	if filled {
		p.claimTrades(noun, p.tokens, Claim{Field: TradeMade, side: noun.side, when: max(undated, p.timingOf(i, p.tokens))})
	}
}

// timingOf tells from a verb's clause, and what governs it, when the trade was made.
func (p *passage) timingOf(verb int, before []token) timing {
	const dated = past | period | date | initial | lifetime
	rest := p.tokens[verb:min(len(p.tokens), verb+longestLabel)]
	if end := slices.IndexFunc(rest, func(t token) bool { return t.is(joint) && t.is(pronoun) }); end >= 0 {
		rest = rest[:end] // "because it was cheap" dates nothing
	}
	subject := summarize(before).roles
	told := subject | summarize(rest).roles | p.mood.said | p.within.roles
	switch {
	case roleAt(p.tokens, verb-1).has(present) && subject.has(owner) && !told.has(past|date): // "you just bought"
		return justDone
	case told.has(dated), (subject | summarize(rest).roles).has(retold), subject.has(coin) && p.claimed.field.ofPosition(),
		p.within.roles.has(position) && !p.within.roles.has(dealing):
		return history
	case subject.has(other): // "my stop sold"
		return undated
	}
	return justDone
}

// subjectOf returns the clause before a verb, and whether it leaves the agent as the one who traded.
func (p *passage) subjectOf(verb int) (clause []token, ours bool) {
	for i := verb - 1; i >= max(0, verb-longestLabel); i-- {
		switch t := p.tokens[i]; {
		case t.is(owner):
			return p.tokens[i:verb], true
		case t.is(joint) && i == verb-1:
			// "Whales sold ETH and bought BTC": the subject is that of the verb before.
		case t.is(boundary | colon | dash | opening):
			return p.tokens[i+1 : verb], true
		case t.is(other) && roleAt(p.tokens, i-1).has(owner):
			// "My stop sold": the agent's own order.
		case t.role == 0, t.is(portfolio|other|price|about) && i == verb-1:
			return nil, false
		}
	}
	return p.tokens[:verb], verb <= longestLabel
}

// objectOf returns the words after a verb, for as long as they list what was traded.
func (p *passage) objectOf(verb int) []token {
	rest := p.tokens[verb+1 : min(len(p.tokens), verb+1+longestLabel)]
	item := 0
	for i, t := range rest {
		switch {
		case t.is(boundary) && !t.is(stop|contrast) && roleAt(rest, i+1).has(numeral):
			item = i
		case item > 0 && (t.role == 0 || t.is(copula|spare|hold|cash)):
			return rest[:item] // "and 2 ETH remain" is a clause of its own
		case t.role == 0 && roleAt(rest, i-2).has(definite):
			return nil // "the ETH story"
		case t.role == 0, t.is(boundary | dealing | copula | hold | to | from | cash | spare):
			return rest[:i]
		}
	}
	return rest
}

// timingWithoutSize tells "I bought SOL", which may be news, from "I bought SOL
// for its momentum", which explains.
func (p *passage) timingWithoutSize(traded token) timing {
	if last := p.tokens[len(p.tokens)-1]; last.start == traded.start || last.is(stop) && last.start == traded.end {
		return undated
	}
	return history
}

// claimTrades claims a trade of each coin in a clause, and reports whether there was one.
func (p *passage) claimTrades(verb token, clause []token, template Claim) (found bool) {
	var size *figure
	for i, t := range clause {
		switch {
		case t.is(numeral) && !roleAt(clause, i-1).has(at):
			size = t.figure
		case t.is(boundary):
			size = nil
		case t.is(coin) && (!found || size != nil && roleAt(clause, i+1).has(boundary|at|opening)):
			if size == nil && roleAt(clause, i+1).has(numeral) {
				size = clause[i+1].figure
			}
			c := template
			c.ticker, c.Start, c.End = t.ticker, t.start, t.end
			if size != nil {
				c.Value, c.Start, c.End = size.readings[0].value, size.digits.start, size.digits.end
			} else if !p.mood.said.has(present) {
				c.when = max(c.when, p.timingWithoutSize(t))
			}
			// Without a size, "BTC sold at $70,000" may be talk of the market.
			if size != nil || t.start > verb.start || clause[0].is(owner) {
				p.claims, found = append(p.claims, c), true
			}
			size = nil
		}
	}
	return found
}
