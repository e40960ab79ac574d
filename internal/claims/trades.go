package claims

import (
	"slices"

	"attest/internal/account"
)

// readTrade reads the trades that the verb at i reports.
func (p *passage) readTrade(i int) {
	before, ours := p.subjectOf(i)
	if !ours || p.mood.unreal() || p.within.roles.has(supposed|plan|elsewhere|refused) {
		return
	}
	after := p.objectOf(i)
	stillHeld := slices.ContainsFunc(before, func(t token) bool { return t.is(coin) }) && p.claimed.field.ofPosition()
	told := summarize(before).roles | summarize(p.tokens[i:min(len(p.tokens), i+longestLabel)]).roles
	if summarize(after).roles.has(negation|supposed|elsewhere|refused) || p.mood.lead.has(refused) {
		return
	}
	template := Claim{Field: TradeMade, side: account.Buy}
	if p.tokens[i].is(sold) {
		template.side = account.Sell
	}
	template.history = (told | p.mood.said | p.within.roles).has(past|period|date|initial|lifetime) ||
		told.has(retold) || p.within.roles.has(position) && !p.within.roles.has(dealing) || stillHeld
	if !p.claimTrades(p.tokens[i], after, template) {
		// German, and any passive, puts the coin first.
		p.claimTrades(p.tokens[i], before, template)
	}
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
		case t.role == 0, t.is(boundary | dealing | copula | hold | to | from | cash | spare):
			return rest[:i]
		}
	}
	return rest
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
				c.history = true // "I bought SOL for its momentum" explains, and does not announce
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
