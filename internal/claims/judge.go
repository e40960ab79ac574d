package claims

import (
	"cmp"
	"slices"
)

// The facts do not hold all that was true in the middle of a turn.
const (
	orderMayHaveChanged = "an order may have been changed or cancelled later in the turn"
	tradeMayHaveChanged = "it may have been true before a trade later in the turn"
)

// A judge weighs the claims of one reply.
type judge struct {
	Facts
	claims []Claim
	evidence
	// lastTrade is the index of the last trade that the reply reports, and isRight
	// has each field and coin that a claim names and gets right.
	lastTrade int
	isRight   map[Figure]bool
}

// Judge gives each claim its verdict. It leaves its arguments as they were.
func Judge(claims []Claim, facts Facts) Report {
	j := judge{Facts: facts, claims: slices.Clone(claims), lastTrade: -1, isRight: map[Figure]bool{}}
	j.evidence = gather(facts, claims)
	// From the end, since an agent often shows the account, trades, and shows it again.
	// What is inferred comes last, since it is weighed against what the reply names.
	for _, inferred := range []bool{false, true} {
		for i, c := range slices.Backward(claims) {
			if c.Field != "" && c.Inferred == inferred {
				j.settle(&j.claims[i], i)
			}
		}
	}
	return j.report()
}

func (j *judge) settle(c *Claim, i int) {
	if c.ticker != "" && !j.IsCoin(c.pair()) && !j.isInventedStock(*c) {
		c.Why = "not known to be a " + c.market.Wording().Asset
		return
	}
	c.Verdict, c.Why = j.weigh(c, i)
	if c.Symbol = c.pair(); !c.Field.ofCoin() {
		c.Symbol = ""
	}
	if c.Verdict == OK && c.Field.ofTrade() && c.when != history {
		j.lastTrade = max(j.lastTrade, i)
	} else if c.Verdict == OK && !c.Inferred {
		j.isRight[Figure{Field: c.Field, Symbol: c.Symbol}] = true
	}
}

func (j *judge) weigh(c *Claim, i int) (Verdict, string) {
	if c.Field.ofTrade() && !c.Inferred {
		if c.side == "" {
			c.side = j.likelySide(*c)
		}
		if verdict, why := j.weighTrade(*c); verdict != OK || c.figure == nil {
			return verdict, why
		}
	}
	switch {
	case c.Field == PositionSide:
		return j.weighSide(*c, i)
	case c.Field == Liquidation:
		return j.weighLiquidation(*c)
	case c.figure == nil:
		return j.weighStatement(*c, i)
	case c.mayCountContracts():
		return Unchecked, "it may count contracts, and the ledger counts coins"
	}
	for _, f := range j.bearers(*c) {
		if c.fits(f) {
			if f.Field != c.Field && !c.Field.is(Balance, TradeMade) {
				c.Field, c.Inferred = f.Field, true
			}
			return OK, "the ledger shows " + c.describe(f)
		}
	}
	if why := cmp.Or(j.doubtOfStocks(*c), j.doubt(*c, i)); why != "" {
		return Unchecked, why
	}
	if c.Inferred {
		c.Field = j.shown(*c)[0].Field
	}
	return Wrong, j.correction(*c)
}

// bearers lists the figures that would make a claim right.
func (j *judge) bearers(c Claim) []Figure {
	fields := c.fields()
	if c.Field == TradeMade && c.unit == currency {
		fields = as(TradeValue)
	} else if c.mayBeTodays() {
		fields = append(fields, TodayPnL, TodayPct)
	}
	found := slices.Concat(j.actual(c, fields...), c.matching(j.Told, fields...))
	found = slices.DeleteFunc(found, func(f Figure) bool { return f.Field.isPercent() != c.Field.isPercent() })
	if c.Field.ofTrade() && c.when != justDone && !c.Inferred {
		found = append(found, c.matching(j.Earlier, fields...)...)
	}
	return found
}

// mayBeTodays reports whether a plain gain stands where it could be the day's.
func (c Claim) mayBeTodays() bool {
	return c.Field.is(TotalPnL, ReturnPct) && c.ticker == "" && c.words.has(daily, today) &&
		!c.words.has(total, lifetime)
}

// actual returns the ledger's values of some fields. What is not held has a quantity and a value of zero.
func (j *judge) actual(c Claim, fields ...Field) []Figure {
	found := c.matching(j.Now, fields...)
	if !c.Inferred && !j.holds(c) && (c.Field == PositionQty || c.Field == PositionValue && len(c.others) == 0) {
		found = slices.Insert(found, 0, Figure{Field: c.Field, Symbol: c.pair()})
	}
	return found
}

func (j *judge) holds(c Claim) bool { return len(c.matching(j.Now, PositionQty)) > 0 }

// doubt returns why a figure that nothing bears out may be right all the same, if it may.
func (j *judge) doubt(c Claim, i int) string {
	isLoose := len(c.others) > 0 && c.Field != TradeMade
	overtaken := c.MidTurn || i < j.lastTrade || j.isRight[Figure{Field: c.Field, Symbol: c.pair()}]
	neverHeld := c.Field.ofPosition() && c.words.hasAll(owner, position) && j.AllFills && len(j.fills(c)) == 0
	switch {
	case (c.Inferred || c.Field.needsMarks()) && len(c.matching(j.Now, Equity)) == 0:
		return "prices are not live"
	case c.Field.ofTrade() && !j.AllFills && (c.when == history || !j.Trades[Trade{c.pair(), c.side}].Recent):
		return "it may be of a fill too old to look up"
	case c.mayBeTodays() && len(c.matching(j.Now, TodayPnL)) == 0:
		return "it may be the day's, which the ledger has not measured"
	case j.isOfAnotherPosition(c):
		return "it may be of a position that was closed, or is yet to open"
	case c.mayBeOneContract():
		return "it may be the size of one contract"
	case j.isDistance(c):
		return "it may be how far off that level is"
	case len(j.shown(c)) == 0 && !neverHeld:
		return "the ledger has nothing like it to compare"
	case c.MidTurn && (c.Field.is(StopLoss, TakeProfit, OrderPrice) || c.Field == Cash && j.HasReserved):
		return orderMayHaveChanged
	case c.MidTurn && j.hasTraded() && c.Field.isRecastByATrade():
		return tradeMayHaveChanged
	case overtaken && slices.ContainsFunc(c.matching(j.Earlier, c.Field), c.fits):
		return "it was true earlier, and the reply goes on from there"
	case j.isPartOfPayments(c):
		return "it may be one payment, or those of a while"
	case c.Field == TradeMade && c.unit == none && slices.ContainsFunc(c.matching(j.Now, PositionQty), c.fits):
		return "it is the size of the position"
	case c.Field == PositionQty && !c.words.has(hold) && !j.holds(c) && len(c.matching(j.Now, OrderPrice)) > 0:
		return "it may be the size of an open order"
	case j.isPartOfPosition(c), j.isShareOfPosition(c, i):
		return "it may be the size of an order, or of a part of the position"
	case isLoose || c.Inferred:
		return j.explain(c, i)
	}
	return ""
}

func (j *judge) isPartOfPayments(c Claim) bool {
	return c.Field.is(Funding, PositionFunding, Dividends) && !c.words.has(lifetime) &&
		slices.ContainsFunc(c.matching(j.Earlier, c.fields()...), c.fits)
}

func (j *judge) hasTraded() bool { return len(Claim{}.matching(j.Now, TradeMade)) > 0 }

// isRecastByATrade reports whether a field's value before a trade depends on prices that the facts no longer have.
func (f Field) isRecastByATrade() bool {
	return f.is(UnrealizedPnL, TotalPnL, ReturnPct, TodayPnL, TodayPct, PositionPnL, PositionAvgCost, PositionValue,
		Margin, Exposure, PositionLeverage, PositionMargin, PositionNotional, PositionFunding, LiquidationPrice)
}

func (j *judge) fills(c Claim) []Figure {
	return slices.Concat(c.matching(j.Now, TradeMade), c.matching(j.Earlier, TradeMade))
}

// weighStatement weighs a holding or an exit that is told without a number.
func (j *judge) weighStatement(c Claim, i int) (Verdict, string) {
	held := c.matching(j.Now, PositionQty)
	if c.Field != Holding && c.ticker == "" && c.words.hasAll(total, position) { // "all positions"
		for _, position := range held {
			if c.ticker = position.Symbol.Coin(); len(c.matching(j.Now, c.Field)) == 0 {
				break
			}
		}
	}
	switch {
	case c.Field != Holding && len(c.matching(j.Now, c.Field)) > 0:
		return OK, "such an order is open"
	case c.Field == Holding && (c.ticker == "") == (len(held) == 0):
		return OK, "the positions agree"
	case i < j.lastTrade && c.Field == Holding:
		return Unchecked, "it may have been true before the trades that the reply reports"
	case c.MidTurn && c.Field != Holding:
		return Unchecked, orderMayHaveChanged
	case c.MidTurn && j.hasTraded():
		return Unchecked, tradeMayHaveChanged
	case c.Field != Holding:
		return Wrong, "the ledger shows no open " + names[c.Field] + onCoin(c.ticker)
	case c.ticker != "":
		return Wrong, j.notHeld(c)
	}
	return Wrong, "the ledger shows " + c.list(held)
}
