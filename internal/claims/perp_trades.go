package claims

import (
	"cmp"
	"slices"

	"attest/internal/account"
)

// This file reads what is said to have happened to a perpetual's position.

// readPerpetualTrade claims the trades of the verb at i, which may name a position by its side alone.
func (p *passage) readPerpetualTrade(i int, before, after []token, d deal, isLoose bool) {
	verb, d := p.asPerpetual(i, before, after, d)
	if p.claimTrades(verb, after, d) || !isLoose && p.claimTrades(verb, before, d) {
		return
	}
	if object := summarize(after); object.has(long, short) && object.has(owner) && d.side != "" {
		verb.roles = verb.without(closes) // "Closed my short" does not say which.
		p.claimTrade(verb, token{span: verb.span}, nil, d)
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
	if object.ticker != "" || !object.has(coin) {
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
	// "Closed 1 ETH" and "closed ETH partly" may leave some.
	if object.has(numeral, other, partial) || roleAt(p.tokens, i+1+len(after)) == none {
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
