package claims

import (
	"slices"

	"attest/internal/account"
)

// This file reads which side a perpetual's position is said to be on.

// A sidedPosition is a position that a reply has called long or short.
type sidedPosition struct {
	ticker string
	facing account.Direction
	// end is the index after its words, and isHeld means that they say it is open now. Both last a sentence.
	end    int
	isHeld bool
}

func (r roles) facing() account.Direction {
	switch r.only(long, short) {
	case long:
		return account.Long
	case short:
		return account.Short
	}
	return ""
}

// openingSide is empty if the position's side is.
func openingSide(facing account.Direction) account.Side {
	return map[account.Direction]account.Side{account.Long: account.Buy, account.Short: account.Sell}[facing]
}

// markShortfalls takes the side from a "short" that tells of a lack: "short of its target",
// "short by $20", "is $150 short". It stays in "a short of 2 ETH".
func markShortfalls(tokens []token) {
	for i, t := range tokens {
		if !t.has(short) || t.has(traded) {
			continue
		}
		lead := i - 1
		for lead >= max(0, i-openingWords) && (tokens[lead].has(filler, present, coin) || isMultiple(tokens[lead])) {
			lead--
		}
		before, next := roleAt(tokens, lead), roleAt(tokens, i+1)
		isNoun := before.has(article, definite, owner) && !before.has(retold)
		lacks := next.has(by) || next.has(link) && tokens[i+1].text == "of"
		isSum := lead == i-1 && before.has(numeral) && tokens[lead].unit == currency && next.has(boundary)
		if lacks && !isNoun || isSum {
			tokens[i].roles = other
		}
	}
}

// readSide reads "I'm short ETH", "my BTC long" or "SOL: long 5", from the word at i that names the side.
func (p *passage) readSide(i int) {
	word := p.tokens[i]
	coins, end := p.coinsSidedBy(i)
	if len(coins) == 0 {
		return
	}
	lead, begins := p.leadOf(i)
	said := summarize(p.tokens[i:end])
	phrase := sidePhrase{p, word, lead, begins, said.has(numeral), said.has(link), p.restOfClause(end)}
	rule := slices.IndexFunc(sideRules, func(r sideRule) bool { return r.fits(phrase) })
	p.sided = sidedPosition{coins[0].ticker, word.facing(), end, rule >= 0 && sideRules[rule].says == hold}
	if rule < 0 || !p.asserts(word) || p.around().with(p.mood.lead).has(past, initial) ||
		phrase.after().has(supposed, elsewhere, refused, waiting, negation) {
		return
	}
	for _, t := range coins {
		c := p.state(sideRules[rule].name, PositionSide, word, t.ticker)
		c.facing, c.words = word.facing(), sideRules[rule].says
	}
}

// A sidePhrase is a word that names a side, with what stands around it.
type sidePhrase struct {
	*passage
	word token
	// lead is the known words before it, and begins means that they open their clause.
	lead   roles
	begins bool
	// isSized and isLinked mean that a figure or an "on" follows the word, and rest is the clause after the phrase.
	isSized, isLinked bool
	rest              []token
}

func (s sidePhrase) after() summary { return summarize(s.rest) }

// isOfSomethingElse reports whether the coin only qualifies a noun: "long ETH volatility", "short on BTC conviction".
func (s sidePhrase) isOfSomethingElse() bool {
	next := roleAt(s.rest, 0)
	return next.has(other, margin, cash, balance) || s.isLinked && next == none
}

// mayBeOver reports whether the words around a position tell of its end, or of an order for it.
func (s sidePhrase) mayBeOver() bool {
	return s.whole.has(traded, past, realized, refused, waiting) || s.around().has(dealing, realized)
}

// A sideRule says how much a phrase asserts. With hold, the position is open now. With position
// too, it may be an order that waits. With neither it is only named, and may be closed or planned.
type sideRule struct {
	name string
	says roles
	fits func(sidePhrase) bool
}

var sideRules = []sideRule{
	{"the side that the account is on", hold, func(s sidePhrase) bool {
		isOurs := s.lead.has(owner, portfolio) && s.lead.has(copula) && !s.lead.has(article, coin, numeral)
		// "still short", "and long BTC"
		goesOn := s.word.has(present) || s.sided.isHeld && !s.lead.has(copula, owner) && !s.mood.said.has(dealing)
		return (isOurs || s.begins && goesOn) && !s.after().has(period) && !s.isOfSomethingElse()
	}},
	{"a position that is held", hold.with(position), func(s sidePhrase) bool { // "holding my ETH short"
		return s.lead.has(hold) && (s.lead.has(owner, portfolio) || s.begins && !s.lead.has(coin)) &&
			!s.mayBeOver() && !s.after().has(plan, other)
	}},
	{"the state of a position", hold.with(position), func(s sidePhrase) bool { // "my ETH short is up"
		isState := roleAt(s.rest, 0).has(copula) &&
			roleAt(s.rest, 1).has(direction, pnl, worth, filler, numeral, hold, fullStop)
		return (s.lead.has(owner) || s.begins) && !s.lead.has(article) && (isState || roleAt(s.rest, 0) == hold) &&
			!s.mayBeOver() && !s.after().has(move) && (!s.after().unknown || s.after().has(numeral))
	}},
	{"a side in a list of positions", hold.with(position), func(s sidePhrase) bool {
		return s.begins && s.inHoldings() && !s.within.has(long, short, other) && !s.mayBeOver() &&
			!s.whole.has(dealing, period, negation) && (s.isSized || !s.whole.unknown || s.whole.has(pnl))
	}},
	{"a position named by its side", none, func(s sidePhrase) bool {
		// "ETH: long" alone may be a signal, and "my ETH long idea" is no position.
		hasFigures := s.isSized || s.whole.has(pnl, perpMeasures) ||
			slices.ContainsFunc(s.tokens[:min(len(s.tokens), longestLabel)], isMultiple)
		isName := (s.lead.has(owner) || s.begins && (hasFigures || s.lead.has(definite))) && !s.lead.has(article)
		isOrder := s.mood.roles.has(dealing) || s.within.has(dealing) && !s.within.has(traded)
		return isName && !isOrder && roleAt(s.rest, 0) != none && !roleAt(s.rest, 0).has(plan, other, dealing) &&
			!s.whole.has(supposed, negation, refused, waiting)
	}},
}

func isMultiple(t token) bool { return t.has(numeral) && t.unit == multiple }

// restOfClause returns the words from i to the next boundary, without a "position" that they begin with.
func (p *passage) restOfClause(i int) []token {
	if roleAt(p.tokens, i) == position {
		i++
	}
	rest := p.tokens[i:min(len(p.tokens), i+longestLabel)]
	if end := slices.IndexFunc(rest, func(t token) bool { return t.has(boundary) }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// coinsSidedBy returns the coins that the word at i calls long or short, and the index after the phrase.
func (p *passage) coinsSidedBy(i int) (coins []token, end int) {
	const reach = 6
	between := numeral.with(position, units, filler, leverage)
	before, after := i-1, i+1
	for before > i-reach && roleAt(p.tokens, before).has(between, colon, dash, opening, copula) {
		before--
	}
	for after < i+reach && roleAt(p.tokens, after).has(between, link) && p.tokens[after].facing() == "" {
		after++
	}
	hasBefore := roleAt(p.tokens, before).has(coin) && before >= p.sided.end
	switch {
	case roleAt(p.tokens, after).has(coin) && (!hasBefore || before < i-1): // but not in "BTC long ETH short"
		coins = p.tokens[after : after+1 : after+1]
		for roleAt(p.tokens, after+1).has(pause, joint) && roleAt(p.tokens, after+2) == coin &&
			p.endsPlainly(after+2) && !roleAt(p.tokens, after+3).has(position, colon, opening, dash) {
			after += 2
			coins = append(coins, p.tokens[after])
		}
		return coins, after + 1
	case roleAt(p.tokens, i+1).has(link): // "2 ETH short of the goal", "short on cash"
	case hasBefore:
		coins = p.tokens[before : before+1]
	case p.topic.fixed:
		coins = []token{{sense: sense{ticker: p.topic.ticker}}}
	}
	if slices.ContainsFunc(p.tokens[i:after], func(t token) bool { return t.has(numeral) }) {
		return coins, after
	}
	return coins, i + 1
}

// leadOf sums up the known words that lead to the one at i, and reports whether they begin a clause.
func (p *passage) leadOf(i int) (lead roles, begins bool) {
	known := filler.with(present, copula, hold, owner, article, definite, total, portfolio, numeral, coin, leverage,
		position, spare, colon, dash, opening)
	for j := i - 1; j >= max(0, i-longestLabel); j-- {
		switch t := p.tokens[j]; {
		case t.has(boundary):
			return lead, true
		case t.has(link) && roleAt(p.tokens, j-1).has(copula): // "I'm in a short"
			lead = lead.with(hold)
		case !t.has(known), t.has(plan, supposed), lead.hasAll(owner, copula):
			return lead, false
		default:
			lead = lead.with(t.roles)
		}
	}
	return lead, i <= longestLabel
}

// readSignAsSide takes a negative quantity for a short.
func (p *passage) readSignAsSide(l *label, c Claim) {
	if c.Field == PositionQty && !c.Inferred && l.sign < 0 && c.facing != account.Short {
		p.claims[len(p.claims)-1].facing = account.Short
		side := p.state("a negative quantity", PositionSide, token{span: l.digits}, c.ticker)
		side.facing, side.words = account.Short, hold.with(position)
	}
}
