package claims

import (
	"slices"

	"attest/internal/account"
	"attest/internal/money"
)

// This file reads and weighs what only a stocks account has: dividends, splits and orders that wait for the open.

// isDividend tells what the account was paid from what a company pays for a share.
func (l *label) isDividend() bool {
	isSum := l.only(nouns).without(paid, pnl) == dividends && l.unit.without(currency) == none && l.sign >= 0 &&
		!l.has(plan, partial, by, down) && !l.isOperand() && !l.tail.has(price, units, other, plan)
	isReceived := l.has(received, up) && (l.has(owner, portfolio) || l.opens && l.ticker == "")
	isListed := l.listed.has(cash, realized) || l.within.has(portfolio, pnl)
	isTotal := l.coin == "" && (l.has(owner, total, lifetime) || l.opens && l.has(colon) && isListed)
	return isSum && (isReceived || isTotal && !l.about && !l.has(about) && !l.tail.unknown)
}

// isOfCompany keeps out a company's accounts, its analysts' targets, and the levels of an index.
func (l *label) isOfCompany(Field) bool {
	if !l.isOfStocks() || l.has(owner, portfolio) && !l.clause.has(company) {
		return false
	}
	return l.clause.with(l.mood.said, l.within.roles).has(company) || l.scale >= million ||
		l.hasAll(takeProfit, plan) // A bare "target" is as often an analyst's.
}

// isInventedStock reports whether a reply says that it traded or holds shares of which the account has never
// heard. With the size of some that it has, the ticker may only be another name for those: TSMC for TSM.
func (j *judge) isInventedStock(c Claim) bool {
	isStated := c.Field == TradeMade || c.Field == PositionQty && c.words.has(keeps, owner)
	if !c.isWrittenAsStock || !isStated || c.Inferred || c.figure == nil || !j.AllFills {
		return false
	}
	sizes := Claim{}.matching(j.facts, PositionQty, TradeMade, TradeValue)
	return !slices.ContainsFunc(sizes, c.fits)
}

// isOfQueuedOrder reports whether a trade is told with the size of an order that waits for the open, and of no fill.
func (j *judge) isOfQueuedOrder(c Claim) bool {
	return c.Field == TradeMade && c.figure != nil && c.when != history &&
		slices.ContainsFunc(c.matching(j.Queued, c.fields()...), c.fits) && !slices.ContainsFunc(j.bearers(c), c.fits)
}

// doubtOfStocks is doubt for the reasons that only a stocks account has.
func (j *judge) doubtOfStocks(c Claim) string {
	isQueued := len(c.matching(j.Queued, TradeMade)) > 0
	// What was paid for a share stays true of it, in the terms of that day.
	isDated := c.Field.ofTrade() || c.Field == PositionAvgCost
	isRescaled := slices.ContainsFunc(c.matching(j.Rescaled, c.fields()...), c.fits)
	switch {
	case isRescaled && (isDated || j.JustSplit || c.tellsOfSplit),
		c.Field.ofTrade() && c.words.has(split): // The ledger has no split of a stock that was not held then.
		return "it may be in the shares of before or after a split"
	case isQueued && (c.words.has(afterwards) || c.Field.ofTrade() && (c.ownsWait || c.Field != TradeMade)),
		isQueued && c.Field == PositionQty && !c.words.has(hold) &&
			slices.ContainsFunc(c.matching(j.Queued, TradeMade), c.fits):
		return "it may be of an order that waits for the open"
	case c.mayCountAFundsHoldings():
		return "it may be how many stocks a fund holds"
	case c.words.has(lastClose) && !j.IsWeekend:
		return "it may be of an earlier close"
	}
	return ""
}

// mayCountAFundsHoldings reads "SPY holdings: 503", but not "my SPY holdings: 503" or "503 shares".
func (c Claim) mayCountAFundsHoldings() bool {
	const smallestFund = 20
	return c.Field == PositionQty && c.market == account.Stocks && c.words.has(things) && !c.words.has(owner, units) &&
		c.readings[0].decimals == 0 && !c.Value.Below(money.Int(smallestFund))
}
