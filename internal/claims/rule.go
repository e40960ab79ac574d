package claims

import "slices"

// This file puts a label to the tables of rules, and makes a claim of it.

// A rule reads a figure as the first of some fields, though its words may also fit the others.
type rule struct {
	name   string
	fields []Field
	fits   func(*label) bool
}

func as(fields ...Field) []Field { return fields }

// read puts a label to the rules that name a figure, and then to those that infer one.
func (l *label) read() Claim {
	c := Claim{Rule: "nothing names it", Start: l.digits.start, End: l.digits.end, figure: l.figure}
	c.Value = l.readings[0].value
	tried, inferred := namedRules, false
	i := slices.IndexFunc(tried, func(r rule) bool { return l.clear && r.fits(l) })
	if i < 0 {
		tried, inferred = inferredRules, true
		i = slices.IndexFunc(tried, func(r rule) bool { return l.mayBeInferred() && r.fits(l) })
	}
	var fields []Field
	if i >= 0 && !l.many {
		// Without a ticker it is as likely the price of a company that goes by its name.
		isAnyStocks := inferred && l.isOfStocks() && l.coin == "" && !l.isOperand()
		fields = slices.DeleteFunc(slices.Clone(tried[i].fields), func(f Field) bool {
			return !l.couldBe(f) || isAnyStocks && (f.ofPosition() || f.IsPrice())
		})
	}
	if len(fields) == 0 {
		return c
	}
	if aside := slices.IndexFunc(asides, func(a aside) bool { return a.fits(l, fields[0]) }); aside >= 0 {
		c.Rule = asides[aside].name
		return c
	}
	c.Rule, c.Inferred, c.Field, c.others = tried[i].name, inferred, fields[0], fields[1:]
	c.words = l.with(l.around().with(l.tail.roles).only(daily, today), l.mood.lead.only(lifetime))
	if l.isOfStocks() {
		c.words = c.words.with(l.whole.with(l.within.roles).only(afterwards, split, lastClose))
	}
	if c.Field == PositionQty {
		c.words = c.words.with(l.wordsOfParts())
	}
	if slices.ContainsFunc(fields, Field.ofCoin) {
		c.ticker, c.facing = l.coin, l.facing()
	}
	if c.Field == Dividends && l.whole.has(coin) { // The payer may come last: "$5 in dividends from KO".
		c.ticker = l.whole.ticker
	}
	if c.ticker == l.trade.ticker {
		c.deal = l.trade.deal
	}
	if c.Field.isChange() {
		l.giveSign(c.Inferred)
	} else if c.Field.is(Funding, PositionFunding) {
		l.giveFundingSign()
	}
	c.Value = l.readings[0].value
	return c
}

// couldBe rules out the fields that a figure's unit or its own coin does not allow.
func (l *label) couldBe(f Field) bool {
	switch {
	case (l.unit == percent || l.has(percent)) != f.isPercent(), l.ticker != "" && !f.ofCoin():
		return false
	case f.isCount():
		return l.unit == none
	}
	return !l.counted() && (l.unit != multiple || f == PositionLeverage)
}

// giveSign gives a gain or loss the sign that its words imply, or both where they leave it open.
func (l *label) giveSign(inferred bool) {
	negated := l.negated()
	// "down $400 (4%), of which $90 is realized"
	partOfLoss := l.losing && (l.unit == percent || l.behind.has(realized, unrealized)) && !l.has(direction, pnl)
	// "P&L ($40)" and "P&L - $40" are right with either sign.
	open := inferred || l.hasAll(direction) || !l.has(direction) && (l.bracketed || l.has(dash) || partOfLoss)
	losing := l.only(direction) == down || partOfLoss || open && l.bracketed && !l.follows
	switch {
	case l.sign < 0, l.sign == 0 && losing && !open:
		l.readings = negated
	case l.sign == 0 && losing:
		l.readings = slices.Concat(negated, l.readings)
	case l.sign == 0 && open:
		l.readings = slices.Concat(l.readings, negated)
	}
}
