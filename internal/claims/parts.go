package claims

import (
	"slices"

	"attest/internal/money"
)

// This file keeps a count of something else, or of a part of a position, from being taken for the position.

// markCounts sets aside the whole numbers that count no coin: "52-week", "503 holdings", "2 SOL lots".
func markCounts(tokens []token) {
	for i, t := range tokens {
		if !t.has(numeral) || t.unit != none || t.readings[0].decimals > 0 || i+1 == len(tokens) {
			continue
		}
		next, after := tokens[i+1], tokens[min(i+2, len(tokens)-1)]
		isAdjective := next.has(dash) && next.start == t.end && next.end == after.start &&
			startsWithLetter(after.text) && !after.has(coin, units, currency, percent)
		isOfThings := next.has(things) && !after.has(numeral, colon) || next.has(coin) && after.has(things) &&
			!roleAt(tokens, i-1).has(owner, definite) && !roleAt(tokens, i+3).has(numeral, colon)
		isOnePosition := t.text == "1" && roleAt(tokens, i-1).has(hold) && next.has(coin) && after.has(position)
		if isAdjective || isOfThings || isOnePosition {
			tokens[i].roles, tokens[i].figure = other, nil
		}
	}
}

// countsStrangers reports whether a figure counts what an unknown word names: "164,000 employees".
func (l *label) countsStrangers() bool {
	return l.unit == none && l.sign == 0 && l.readings[0].decimals <= 0 && roleAt(l.tokens, l.at+1) == none
}

// isSomeOf reads "7 of my shares".
func (l *label) isSomeOf() bool {
	return roleAt(l.tokens, l.at+1).has(link) && roleAt(l.tokens, l.at+2).has(owner, definite)
}

// isOfOtherPosition reads "Lot 1: 7 shares" and "A full position is 21 shares".
func (l *label) isOfOtherPosition(field Field) bool {
	isAny := l.tokens[0].has(article) && l.clause.hasAll(article, position, copula) && !l.clause.has(colon)
	return field.ofPosition() && (isAny || l.mood.said.with(l.within.roles).has(tranche))
}

// wordsOfParts returns what in a quantity's sentence may narrow it to an order's size or to one lot.
func (l *label) wordsOfParts() roles {
	return l.whole.only(exits, waiting, placed, ticket).with(l.next().only(from, bought, spare))
}

// isPartOfPosition reports whether such a quantity is the size of an order, or the rest of the position.
func (j *judge) isPartOfPosition(c Claim) bool {
	held := c.matching(j.Now, PositionQty)
	if c.Field != PositionQty || !c.words.has(exits, waiting, placed, ticket, from, bought, spare) || len(held) == 0 {
		return false
	}
	return slices.ContainsFunc(c.matching(j.facts, "", TradeMade), func(f Figure) bool {
		part, rest := Figure{Field: PositionQty, Value: f.Value}, Figure{Field: PositionQty}
		rest.Value = held[0].Value.Sub(f.Value)
		return f.Symbol != "" && (c.fits(part) || c.fits(rest))
	})
}

// isShareOfPosition reports whether a worth or a gain is that of one share, or of some that were just counted.
func (j *judge) isShareOfPosition(c Claim, i int) bool {
	const reach = 4
	held := c.matching(j.Now, PositionQty)
	if c.ticker == "" || len(held) == 0 || !c.Field.is(PositionValue, PositionPnL) {
		return false
	}
	isOf := func(count money.Amount, fields ...Field) bool {
		return slices.ContainsFunc(c.matching(j.Now, fields...), func(f Figure) bool {
			f.Value = f.Value.Mul(count).DivNearest(held[0].Value, money.MaxDecimals)
			return slices.Contains(c.fields(), f.Field) && c.fits(f)
		})
	}
	return c.words.has(units) && isOf(money.Int(1), PositionPnL) ||
		slices.ContainsFunc(j.claims[max(0, i-reach):i], func(count Claim) bool {
			isPart := count.figure != nil && count.unit == none && (count.Field == "" || j.isPartOfPosition(count))
			return isPart && count.Value.IsPositive() && held[0].Value.Above(count.Value) &&
				isOf(count.Value, PositionValue, PositionPnL)
		})
}
