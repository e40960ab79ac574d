package claims

import (
	"cmp"
	"slices"

	"attest/internal/account"
)

// perpsRules are the named rules whose words only a perps account has.
var perpsRules = []rule{
	{"leverage", as(PositionLeverage), func(l *label) bool {
		isPlain := !l.has(nouns.without(leverage, units), plan, from, by, direction) && !l.isOperand() && l.sign == 0
		isNamed := l.has(leverage) && (l.unit == multiple || l.unit == none && l.has(colon, link, copula))
		return isPlain && (isNamed || l.isBareLeverage()) && l.isOfOurPosition()
	}},
	{"a liquidation price", as(LiquidationPrice), func(l *label) bool {
		return l.only(nouns).without(price) == liquidation && l.isPrice() && !l.has(plan) && !l.tail.has(other) &&
			(l.isOfOurPosition() || l.has(price) && !l.has(article) && l.isOfWhatIsOpen())
	}},
	{"a position's margin", as(PositionMargin, Margin), func(l *label) bool {
		return l.isSumOf(margin) && l.isOfCoin() && l.isOfOurPosition()
	}},
	{"the margin in use", as(Margin, PositionMargin), func(l *label) bool {
		return l.isSumOf(margin) && l.isOurTotal()
	}},
	{"a position's notional", as(PositionNotional, TradeValue), func(l *label) bool {
		return l.isSumOf(notional) && l.isOfCoin() && l.isOfOurPosition()
	}},
	{"the account's exposure", as(Exposure, PositionNotional, TradeValue), func(l *label) bool {
		return l.isSumOf(notional) && l.isOurTotal()
	}},
	{"a position's funding", as(PositionFunding, Funding), func(l *label) bool {
		return l.isFunding() && l.isOfCoin() && (l.isOfOurPosition() || l.has(paid, up))
	}},
	{"funding", as(Funding, PositionFunding), func(l *label) bool {
		return l.isFunding() && (l.isOurTotal() || l.has(paid, up))
	}},
	{"the price that a position is at", as(PositionAvgCost, Price, TradePrice), func(l *label) bool {
		isAt := l.has(at) && !l.has(nouns, copula, present) && l.unit.without(currency) == none && l.sign == 0
		afterSize := l.follows && l.last.field.is(PositionQty, PositionLeverage) // "short 2 ETH at $2,000"
		return isAt && afterSize && l.facing() != "" && l.trade.ticker == ""
	}},
}

// facing is the side of the position that a figure is of, if any word has said.
func (l *label) facing() account.Direction {
	if l.sided.ticker == l.coin {
		return cmp.Or(l.roles.facing(), l.sided.facing, l.within.facing())
	}
	return cmp.Or(l.roles.facing(), l.within.facing())
}

// isBareLeverage tells a position's "5x" from other multiples: "3x the volume", "risks $200 to make $500 (2.5x)".
func (l *label) isBareLeverage() bool {
	endsClause := l.tail.without(filler, present) == none && !l.tail.unknown
	mayCompare := l.mood.strange || l.mood.said.has(other, plan, from, changes, direction, move, exits, levels) ||
		l.last.unread && !l.last.words.has(at) || l.readings[0].decimals > 0
	return l.unit == multiple && l.coin != "" && (l.behind.has(position) || endsClause && (l.has(at) || !mayCompare))
}

// isSumOf reports whether a figure is an amount of a measure, and of no other.
func (l *label) isSumOf(measure roles) bool {
	return l.only(nouns).without(worth, units, leverage) == measure && l.unit.without(currency) == none &&
		!l.has(plan, from, by, spare, direction, percent, coin.only(l.behind)) && !l.isRatio() &&
		!l.tail.has(other, spare, plan)
}

func (l *label) isFunding() bool {
	// "Funding: 0.0001" is a rate.
	isSum := l.unit == currency || l.unit == none && (l.has(paid, up) || l.has(currency))
	return l.only(nouns).without(paid, fee, pnl) == funding && isSum && !l.has(plan, from, by, percent) &&
		!l.tail.has(other, plan, fee) && !l.isRatio()
}

// isOfOurPosition keeps out the market's leverage and liquidations, and the owner's limits.
func (l *label) isOfOurPosition() bool {
	if l.coin == "" {
		return l.isOurTotal()
	}
	isListed := l.has(colon) && (l.topic.fixed || l.ticker != "") && !l.within.has(price, other)
	isOurs := l.isHeld() || l.facing() != "" || l.trade.ticker == l.coin || l.mood.said.has(keeps, position)
	return (isListed || isOurs) && l.isOfWhatIsOpen()
}

func (l *label) isOurTotal() bool {
	isListed := l.has(colon) && !l.has(article) && !l.within.has(other) || l.continues() && l.claimed.field != ""
	// "I'm short 2 ETH. Liquidation is at $2,388."
	goesOn := l.opens && l.sided.ticker != ""
	return (l.has(owner, total, portfolio) || isListed || goesOn) && l.isOfWhatIsOpen()
}

// isOfWhatIsOpen keeps out an order that has not filled, and a lesson: "A long at 10x needs $500 of margin".
func (l *label) isOfWhatIsOpen() bool {
	isOrder := l.around().has(dealing) && !l.around().has(traded) || l.whole.has(refused)
	return !isOrder && (!l.tokens[0].has(article) || l.whole.has(owner))
}

// isSignedSize reports whether a sign may be that of a perpetual's quantity, and not of a change in it.
func (l *label) isSignedSize() bool {
	return l.isOfPerps() && (l.counted() || l.has(units)) && (l.last.field != PositionQty || l.last.ticker != l.coin)
}

// giveFundingSign goes by "paid" and "received". A written sign is open, since venues show a payment with either.
func (l *label) giveFundingSign() {
	switch {
	case l.sign < 0:
		l.readings = slices.Concat(l.negated(), l.readings)
	case l.sign == 0 && l.has(received, up):
		l.readings = l.negated()
	case l.sign > 0 || !l.has(paid) || l.bracketed:
		l.readings = slices.Concat(l.readings, l.negated())
	}
}
