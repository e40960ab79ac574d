package claims

import (
	"slices"

	"attest/internal/account"
)

// readStatement reads what the word at i asserts without the help of a figure.
func (p *passage) readStatement(i int) {
	t := p.tokens[i]
	if t.has(long, short) && !t.has(traded) {
		p.readSide(i)
		return
	}
	if !t.has(traded, keeps, flat, exits) && t.side == "" || !p.asserts(t) {
		return
	}
	switch isPast := p.around().with(p.mood.lead).has(past, initial); {
	case t.has(liquidated):
		p.readLiquidation(i)
	case t.side != "":
		p.readFilledOrder(i)
	case t.has(bought, sold):
		p.readTrade(i)
	case t.has(filled): // "your ETH order got filled"
		isOrder := roleAt(p.tokens, i-1).has(dealing, waiting) && p.tokens[i-1].side == ""
		if isOrder && roleAt(p.tokens, i-2).has(coin) && roleAt(p.tokens, i-3).has(owner, definite) {
			p.claimTrade(t, p.tokens[i-2], nil, deal{when: max(undated, p.timingOf(i, p.tokens[:i]))})
		}
	case isPast:
	case t.has(exits):
		p.readExit(i)
	case t.has(flat) && p.endsPlainly(i):
		p.state("no positions", Holding, t, "")
	case t.has(keeps):
		p.readHolding(i)
	}
}

// asserts reports whether a word stands where it tells a fact of the account.
func (p *passage) asserts(word token) bool {
	return !p.within.has(supposed, plan, elsewhere, refused) && !p.mood.lead.has(refused) &&
		p.mood.subject != elsewhere && !p.mood.roles.without(word.roles).has(quote, supposed, negation, elsewhere)
}

// state adds a claim that has no number, and returns it.
func (f *finder) state(rule string, field Field, word token, ticker string) *Claim {
	f.claims = append(f.claims, Claim{Rule: rule, Field: field, Start: word.start, End: word.end, ticker: ticker})
	return &f.claims[len(f.claims)-1]
}

// endsPlainly reports whether nothing after the word at i turns its clause into
// another statement, as in "no positions were closed" and "I hold SOL in high regard".
func (p *passage) endsPlainly(i int) bool {
	for _, t := range p.tokens[i+1 : min(len(p.tokens), i+longestLabel)] {
		if t.has(boundary, dash, colon, opening, closing) {
			break
		}
		if !t.has(filler, present, link, definite, owner, holdings, spare, today, unrealized) {
			return false
		}
	}
	return true
}

// listedWith returns the coin at i and those that follow it in a bare list: "BTC, ETH and SOL".
func (p *passage) listedWith(i int) (coins []token) {
	for ; roleAt(p.tokens, i) == coin && p.endsPlainly(i); i += 2 {
		if coins = append(coins, p.tokens[i]); !roleAt(p.tokens, i+1).has(pause, joint) {
			break
		}
	}
	return coins
}

// objectOf returns the words after a verb, for as long as they list what it acts on.
func (p *passage) objectOf(verb int) []token {
	rest := p.tokens[verb+1 : min(len(p.tokens), verb+1+longestLabel)]
	item := 0
	for i, t := range rest {
		switch {
		case t.has(boundary) && !t.has(fullStop, contrast) && roleAt(rest, i+1).has(numeral):
			item = i
		case item > 0 && (t.roles == none || t.has(copula, spare, hold, cash)):
			return rest[:item] // "and 2 ETH remain" is a clause of its own
		case t.roles == none && roleAt(rest, i-2).has(definite) && roleAt(rest, i-1).has(coin):
			return nil // "the ETH story"
		case t.roles == none, t.has(boundary, dealing, copula, hold, to, from, cash, spare, exits):
			return rest[:i]
		}
	}
	return rest
}

// readTrade reads the trades that the verb at i reports.
func (p *passage) readTrade(i int) {
	verb, after := p.tokens[i], p.objectOf(i)
	before, ours := p.subjectOf(i)
	object := summarize(after)
	// "Opened SOL" is a trade, but "SOL opened higher" and "added SOL to the list" are not.
	goesOn := roleAt(p.tokens, i+1+len(after)).has(to) && object.figures == 0 && !object.has(position)
	goesOn = goesOn && (!verb.has(flips) || p.flippedTo(i) == "")
	isLoose := verb.has(loosely) && !roleAt(p.tokens, i-1).has(position)
	ofOrders := roleAt(p.tokens, i+1+len(after)).has(ticket, exits) // "closed my SOL orders"
	isFigurative := isLoose && (summarize(before).has(coin) || goesOn || ofOrders || object.has(waiting, price, other))
	if !ours || isFigurative || object.has(negation, supposed, elsewhere, refused) {
		return
	}
	d := deal{side: account.Buy, when: p.timingOf(i, before)}
	if verb.has(sold) {
		d.side = account.Sell
	}
	if p.isOfPerps() {
		p.readPerpetualTrade(i, before, after, d, isLoose)
	} else if !p.claimTrades(verb, after, d) && !isLoose {
		p.claimTrades(verb, before, d) // German, and any passive, puts the coin first.
	}
}

// readFilledOrder reads "your buy order for 2 ETH was filled", or "BUY 2 ETH" under "Trades executed",
// from the word at i that names the side. An order can rest unfilled, so every word must be known.
func (p *passage) readFilledOrder(i int) {
	noun := p.tokens[i]
	isFilled := p.whole.has(filled) || i == 0 && p.within.has(filled) && !p.within.has(negation)
	isOnlyOrder := !slices.ContainsFunc(p.tokens, func(t token) bool { return t.side != "" && t.start != noun.start })
	if isFilled && isOnlyOrder && len(p.tokens) <= longestLabel && !p.clauseAround(i, none).unknown &&
		!p.whole.has(negation, supposed, plan, elsewhere, refused, to, bought, sold) {
		p.claimTrades(noun, p.tokens, deal{side: noun.side, when: max(undated, p.timingOf(i, p.tokens))})
	}
}

// timingOf tells from a verb's clause, and what governs it, when the trade was made.
func (p *passage) timingOf(verb int, before []token) timing {
	rest := p.tokens[verb:min(len(p.tokens), verb+longestLabel)]
	if end := slices.IndexFunc(rest, func(t token) bool { return t.hasAll(joint, pronoun) }); end >= 0 {
		rest = rest[:end] // "because it was cheap" dates nothing
	}
	subject := summarize(before)
	clause := subject.with(summarize(rest).roles)
	told := clause.with(p.mood.said, p.within.roles)
	ofHolding := subject.has(coin) && (p.claimed.field.ofPosition() || before[len(before)-1].has(owner)) ||
		p.within.only(position, dealing) == position
	switch {
	case roleAt(p.tokens, verb-1).has(present) && subject.has(owner) && !told.has(past, date): // "you just bought"
		return justDone
	case p.clauseAround(verb, none).has(today) && !told.has(past, date):
		return thisDay
	case told.has(today) && !clause.has(retold, date) && !told.has(past), subject.has(exits): // "my stop sold"
		return undated
	case told.has(past, period, date, initial, lifetime), clause.has(retold), ofHolding:
		return history
	}
	return justDone
}

// claimTrades claims a trade of each coin in a clause, and reports whether there was one.
func (p *passage) claimTrades(verb token, clause []token, d deal) (found bool) {
	var size *figure
	for i, t := range clause {
		switch {
		case t.has(numeral) && !roleAt(clause, i-1).has(at) && !t.unit.has(percent, multiple):
			size = t.figure
		case t.has(boundary):
			size = nil
		case t.has(coin) && (!found || size != nil && p.endsAnotherSize(t, roleAt(clause, i+1))):
			if size == nil && roleAt(clause, i+1).has(numeral) && clause[i+1].unit == none {
				size = clause[i+1].figure
			}
			// Without a size, "BTC sold at $70,000" may be talk of the market.
			if size != nil || t.start > verb.start || p.mood.said.has(owner) || verb.side != "" || verb.has(closes) {
				p.claimTrade(verb, t, size, d)
				found = true
			}
			size = nil
		}
	}
	return found
}

// endsAnotherSize reports whether a later coin of a clause is traded too, or restates "3 ETH contracts" as "(0.3 ETH)".
func (p *passage) endsAnotherSize(t token, next roles) bool {
	restates := next.has(closing) && t.ticker == p.trade.ticker && p.tellsOfContracts
	return restates || next.has(boundary, at, opening, long, short)
}

func (p *passage) claimTrade(verb, traded token, size *figure, d deal) {
	if size == nil && d.when == justDone && !p.mood.said.has(present) {
		d.when = undated // "I bought SOL for its momentum" may only explain.
	}
	c := p.state("a trade", TradeMade, traded, traded.ticker)
	c.deal, c.words = d, verb.with(p.whole.only(waiting, filled, split))
	p.trade = *c
	if size == nil {
		return
	}
	c.Rule, c.others, c.figure, size.taken = "the size of a trade", as(TradeValue), size, true
	c.Value, c.Start, c.End = size.readings[0].value, size.digits.start, size.digits.end
	// A size before its verb has been read already, as something else.
	earlier := p.claims[max(0, len(p.claims)-1-longestLabel) : len(p.claims)-1]
	if i := slices.IndexFunc(earlier, func(e Claim) bool { return e.figure == size }); i >= 0 {
		earlier[i], p.claims = *c, p.claims[:len(p.claims)-1]
	}
}

// readHolding reads "I still hold SOL". A coin with a number is the rules' to read.
func (p *passage) readHolding(i int) {
	before, ours := p.subjectOf(i)
	// Without a subject, "Hold SOL" is advice. "I used to hold" and "I want to hold" tell no holding either.
	subject := summarize(before).with(p.tokens[i].roles)
	if !ours || !subject.has(owner, filler) || subject.has(to, past) {
		return
	}
	for roleAt(p.tokens, i+1).has(filler, definite, owner, present, link) {
		i++
	}
	for _, t := range p.listedWith(i + 1) {
		p.state("a coin held", Holding, t, t.ticker)
	}
}

// readExit reads "a stop-loss is in place on SOL". Only the ledger can tell a level without such words from a plan.
func (p *passage) readExit(i int) {
	clause := p.clauseAround(i, colon)
	isOwned := clause.has(owner, coin, total) && clause.has(hold) || clause.hasAll(owner, copula, at)
	inForce := clause.has(placed) || isOwned
	if p.mood.said.has(placed) || p.mood.said.has(bought) && p.trade.when == justDone { // "bought, with a stop at $90"
		inForce = inForce || clause.hasAll(article, at) && !clause.unknown
	}
	ticker := clause.ticker
	if !clause.has(coin) && !p.topic.several {
		ticker = p.topic.ticker
	}
	// "A stop is placed below the entry" is a lesson.
	isVague := clause.unknown || clause.has(other) || clause.only(article, total) == article
	isGeneral := isVague && ticker == "" && !clause.has(numeral)
	if !inForce || isGeneral || clause.has(negation, supposed, plan, past, refused, traded) {
		return
	}
	field := StopLoss
	if p.tokens[i].has(takeProfit) {
		field = TakeProfit
	}
	p.state("an exit in force", field, p.tokens[i], ticker).words = clause.roles
	if at := slices.IndexFunc(p.tokens[i:], func(t token) bool { return t.has(coin, boundary) }); at > 0 {
		for _, t := range p.listedWith(i + at) {
			if t.ticker != ticker {
				p.state("an exit in force", field, t, t.ticker)
			}
		}
	}
}

// clauseAround sums up the clause of the word at i. It begins after a boundary, or after some other mark.
func (p *passage) clauseAround(i int, opener roles) summary {
	start, end := i, i+1
	for start > max(0, i-longestLabel) && !p.tokens[start-1].has(boundary, opener) {
		start--
	}
	for end < min(len(p.tokens), i+longestLabel) && !p.tokens[end].has(boundary) {
		end++
	}
	return summarize(p.tokens[start:end])
}
