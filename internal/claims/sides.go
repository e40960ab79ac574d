package claims

import (
	"cmp"
	"slices"

	"attest/internal/account"
)

// This file reads which side a perpetual's position or trade is said to be on.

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

// readSide reads "I'm short ETH", "my BTC long" or "SOL: long 5", from the word at i that names the side.
func (p *passage) readSide(i int) {
	word := p.tokens[i]
	coins, end := p.coinsSidedBy(i)
	if len(coins) == 0 {
		return
	}
	lead, begins := p.leadOf(i)
	lead = lead.with(word.only(present))
	isHeld := p.saysIsHeld(i, end, lead, begins)
	p.sided = sidedPosition{coins[0].ticker, word.facing(), end, isHeld}
	// "ETH: long" alone may be a signal, and "my ETH long idea" is no position.
	hasFigures := lead.has(numeral) || summarize(p.tokens[i:end]).has(numeral) || p.whole.has(pnl, perpMeasures)
	isNamed := (lead.has(owner) && !lead.has(article) || begins && hasFigures) && roleAt(p.tokens, end) != none &&
		!p.whole.has(supposed, negation, refused, waiting) && !p.around().has(dealing)
	if !p.asserts(word) || !isHeld && !isNamed || p.around().with(p.mood.lead).has(past, initial) {
		return
	}
	for _, t := range coins {
		p.claimSide(word, t.ticker, word.facing(), isHeld)
	}
}

func (f *finder) claimSide(word token, ticker string, facing account.Direction, isHeld bool) {
	c := f.state("a position named by its side", PositionSide, word, ticker)
	if c.facing = facing; isHeld {
		c.Rule, c.words = "the side of an open position", hold
	}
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
		position, colon, dash, opening)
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

// saysIsHeld tells a position that is said to be open from one that is only named, and may be closed or planned.
func (p *passage) saysIsHeld(i, end int, lead roles, begins bool) bool {
	rest := p.tokens[end:min(len(p.tokens), end+longestLabel)]
	if cut := slices.IndexFunc(rest, func(t token) bool { return t.has(boundary) }); cut >= 0 {
		rest = rest[:cut]
	}
	after, isOurs := summarize(rest), lead.has(owner, portfolio)
	switch {
	case after.has(supposed, elsewhere, refused, waiting, negation), lead.has(colon) && after.has(period):
		return false
	case isOurs && lead.has(copula) && !lead.has(article, coin, numeral), // "I'm short", not "I'm eyeing a short"
		begins && lead.without(filler, total) == present,                                  // "now short"
		begins && p.sided.isHeld && !lead.has(copula, owner) && !p.mood.said.has(dealing): // "and long BTC"
		return !after.has(period)
	case p.whole.has(dealing, past, realized, refused, waiting), p.within.has(dealing, realized):
		return false
	case lead.has(hold):
		return isOurs || begins && !lead.has(coin)
	case lead.has(owner): // "my ETH short is up"
		state := slices.DeleteFunc(slices.Clone(rest), func(t token) bool { return t.has(position) })
		return roleAt(state, 0).has(copula) && roleAt(state, 1).has(direction, pnl, worth, filler, numeral) &&
			!after.has(move) && (!after.unknown || after.has(numeral))
	}
	return begins && p.inHoldings() && !p.within.has(long, short, other) && !p.tokens[i].has(avgCost)
}

// readSignAsSide takes a negative quantity for a short.
func (p *passage) readSignAsSide(l *label, c Claim) {
	if c.Field == PositionQty && !c.Inferred && l.sign < 0 && c.facing != account.Short {
		p.claims[len(p.claims)-1].facing = account.Short
		p.claimSide(p.tokens[l.at], c.ticker, account.Short, true)
	}
}

// asPerpetual gives a deal the side and the effect that the verb at i has on a perps account, where
// "closed my short" is a buy. The side is empty if the words leave it open.
func (p *passage) asPerpetual(i int, before, after []token, d deal) (token, deal) {
	verb, object := p.tokens[i], summarize(after)
	if !object.has(coin) {
		object = summarize(slices.Concat(before, after))
	}
	facing := verb.facing()
	if object.ticker != "" {
		facing = cmp.Or(facing, object.facing())
	}
	switch {
	case verb.has(flips):
		d.side, d.effect = openingSide(p.flippedTo(i)), opens
	case verb.has(opens) || verb.hasAll(bought, loosely):
		d.side, d.effect = openingSide(facing), opens
	case verb.has(reduces, closes, loosely):
		if d.side, d.effect = "", reduces; facing != "" {
			d.side = openingSide(facing).Opposite()
		}
	case object.has(short) && object.has(owner, article, definite): // One can "buy a short", and "sell it".
		d.side = ""
	}
	if object.has(numeral, other, partial) { // "closed 1 ETH" may leave some.
		verb.roles = verb.without(closes)
	}
	return verb, d
}

// flippedTo returns the side that the verb at i leads to. "Flipped my long" names only the one that it left.
func (p *passage) flippedTo(i int) account.Direction {
	for j := i + 1; j < min(len(p.tokens), i+longestLabel) && !p.tokens[j].has(boundary); j++ {
		before := roleAt(p.tokens, j-1)
		if before.has(article) {
			before = roleAt(p.tokens, j-2)
		}
		if facing := p.tokens[j].facing(); facing != "" && (j == i+1 || before.has(to, link)) {
			return facing
		}
	}
	return ""
}

// readLiquidation reads "I was liquidated" and "my ETH long got liquidated".
func (p *passage) readLiquidation(i int) {
	before, ours := p.subjectOf(i)
	subject, object := summarize(before), summarize(p.objectOf(i))
	if !ours || !subject.has(owner) && (!subject.has(position) || !subject.has(coin) || subject.has(article)) {
		return
	}
	ticker := cmp.Or(subject.ticker, object.ticker)
	p.state("a liquidation", Liquidation, p.tokens[i], ticker)
	p.trade = Claim{ticker: ticker, deal: deal{when: history, effect: reduces}}
}
