package claims

import (
	"cmp"
	"math"
	"slices"

	"attest/internal/money"
)

// fits reports whether any reading of the claim is close enough to a true value.
func (c Claim) fits(f Figure) bool {
	allowed := tolerance(f)
	if c.about || c.words.has(about) {
		allowed = allowed.Mul(money.Int(4))
	} else if f.Field == PositionLeverage && c.readings[0].decimals == 0 {
		return c.Value.Equal(f.Value) // "3x" is the leverage chosen, and not an effective 3.4 cut short.
	}
	return slices.ContainsFunc(c.readings, func(r reading) bool {
		return !r.value.Sub(f.Value).Abs().Above(allowed) ||
			r.value.Equal(f.Value.RoundNearest(r.decimals)) || r.value.Equal(f.Value.RoundDown(r.decimals))
	})
}

func tolerance(f Figure) money.Amount {
	halfPercent := f.Value.Abs().Mul(money.New(5, -3))
	switch {
	case f.Field.isPercent():
		return money.New(5, -2)
	case f.Field == Price:
		return f.Value.Mul(money.New(2, -2))
	case f.Field.is(PositionQty, PositionAvgCost, TradeMade, TradePrice, StopLoss, TakeProfit, OrderPrice,
		PositionLeverage, LiquidationPrice):
		return halfPercent
	case f.Field.is(Fees, TradeFee, Funding, PositionFunding, Dividends):
		return money.Max(halfPercent, money.New(5, -2))
	}
	return money.Max(halfPercent, money.Int(1))
}

// evidence is every number that could explain a figure, without its sign. Floats
// serve here because an explanation only ever excuses.
type evidence struct {
	facts []Figure
	// ofFacts and ofReply have the size of each fact, and of each claim of the reply.
	ofFacts, ofReply []float64
	equity           float64
}

func size(a money.Amount) float64 { return math.Abs(a.Float()) }

func gather(facts Facts, claims []Claim) (e evidence) {
	e.facts = slices.Concat(facts.Now, facts.Told, facts.Earlier, facts.Queued, facts.Rescaled)
	for _, f := range e.facts {
		if e.ofFacts = append(e.ofFacts, size(f.Value)); f.Field == Equity && e.equity == 0 {
			e.equity = size(f.Value)
		}
	}
	for _, c := range claims {
		e.ofReply = append(e.ofReply, size(c.Value))
	}
	return e
}

// explain returns what else a figure could be, if anything: any fact, as exactly as it
// is written. An inferred figure may also be worked out from those around it.
func (j *judge) explain(c Claim, i int) string {
	for _, r := range c.readings {
		value := size(r.value)
		slack := max(math.Pow10(-int(r.decimals)), value*0.0001)
		if !c.isExact() && (c.about || c.words.has(about)) {
			slack = max(slack, value*0.01)
		}
		is := func(x float64) bool { return math.Abs(x-value) < slack }
		for k, f := range j.facts {
			if is(j.ofFacts[k]) && c.mayMean(f) {
				return "it may mean " + c.describe(f)
			}
		}
		if c.Inferred && (j.isWorkedOut(i, is) || j.isSumOfTrades(i, is)) {
			return "it follows from the reply's other figures"
		}
	}
	return ""
}

// mayMean reports whether a fact could be taken for a claim. Loose words fit the other
// facts of their coin or of their kind, but not another value of the field that they name.
func (c Claim) mayMean(f Figure) bool {
	sameKind := f.Field.isChange() == c.Field.isChange() && (c.ticker == "" || f.Symbol == "" || f.Field.isChange())
	return f.Field.isPercent() == c.Field.isPercent() &&
		(c.Inferred || f.Field != c.Field && (sameKind || c.ticker != "" && f.Symbol == c.pair()))
}

// isWorkedOut reports whether a figure repeats one that was set aside, or is the sum,
// difference, product or share of two nearby, or the sum of a run of them.
func (j *judge) isWorkedOut(i int, is func(float64) bool) bool {
	const reach, memory = 8, 400
	isOperand := j.claims[i].isOperand()
	for k := max(0, i-memory); k < i; k++ {
		if (isOperand || j.claims[k].Field == "") && is(j.ofReply[k]) {
			return true
		}
	}
	if isOperand { // Its own result would always explain it.
		return false
	}
	near := slices.Concat(j.ofReply[max(0, i-reach):i], j.ofReply[i+1:min(len(j.ofReply), i+reach/2)])
	isShare := j.claims[i].Field.isPercent()
	for k, a := range near {
		sum := a
		for _, b := range near[k+1:] {
			low, high := min(a, b), max(a, b)
			sum += b
			if isShare && (is(100*low/high) || is(100*(high-low)/a) || is(100*(high-low)/b)) ||
				!isShare && (is(sum) || is(a+b) || is(high-low) || is(a*b) || is(high/low) || is(a*b/100)) {
				return true
			}
		}
	}
	return false
}

// isSumOfTrades reports whether a figure is what the latest fills of the last few coins that were named came to.
func (j *judge) isSumOfTrades(i int, is func(float64) bool) bool {
	sum, counted := 0.0, map[string]bool{"": true}
	for _, c := range slices.Backward(j.claims[max(0, i-longestLabel):i]) {
		if counted[c.ticker] {
			continue
		}
		counted[c.ticker] = true
		if fills := c.matching(j.Now, TradeValue); len(fills) > 0 {
			sum += size(fills[0].Value)
		}
		if is(sum) {
			return true
		}
	}
	return false
}

// shown returns the ledger's values to set against a claim. For an inferred one they are those
// of its likely fields that it comes near, nearest first: far from all, it is about something else.
func (j *judge) shown(c Claim) []Figure {
	if !c.Inferred {
		found := j.actual(c, c.Field)
		if c.Field == TradeMade && c.figure != nil && c.unit == currency {
			found = j.actual(c, TradeValue)
		}
		if c.Field == PositionValue { // A perpetual's may mean either.
			found = append(found, c.matching(j.Now, PositionNotional)...)
		}
		if c.Field == Dividends { // One stock's, or the account's.
			found = slices.DeleteFunc(found, func(f Figure) bool { return f.Symbol != c.pair() })
		}
		if len(found) == 0 && c.Field.ofTrade() {
			return c.matching(j.Earlier, c.Field)
		}
		return found
	}
	value := size(c.Value)
	distance := func(f Figure) float64 { return math.Abs(size(f.Value)-value) / max(size(f.Value), value) }
	found := slices.DeleteFunc(j.actual(c, c.fields()...), func(f Figure) bool {
		gap := math.Abs(size(f.Value) - value)
		switch {
		case j.isRight[Figure{Field: f.Field, Symbol: f.Symbol}]: // The reply has given that one elsewhere.
			return true
		case f.Field.isPercent():
			return gap > 1
		case f.Field.is(Fees, TradeFee), f.Field.isChange() && c.Field.isChange():
			return distance(f) > 0.5 && gap > j.equity/200 // These swing around zero.
		}
		return distance(f) > 1.0/3
	})
	slices.SortStableFunc(found, func(a, b Figure) int { return cmp.Compare(distance(a), distance(b)) })
	return slices.CompactFunc(found, func(a, b Figure) bool { return c.describe(a) == c.describe(b) })
}
