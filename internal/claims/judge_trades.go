package claims

import (
	"slices"
	"strings"

	"attest/internal/account"
)

// likelySide picks one for a trade whose words name none.
func (j *judge) likelySide(c Claim) account.Side {
	switch {
	case c.isOfPerps():
		return j.kindestSide(c)
	case j.Trades[Trade{c.pair(), account.Sell}].LastDay:
		return account.Sell
	}
	return account.Buy
}

// weighTrade asks only whether there was such a trade. Its parts stand or fall with it.
func (j *judge) weighTrade(c Claim) (Verdict, string) {
	if c.side == "" { // Either would do.
		return OK, "the ledger shows such a trade"
	}
	record := j.Trades[Trade{c.pair(), c.side}]
	order := "the last order to " + string(c.side) + " " + c.ticker
	missing := strings.TrimSuffix("the ledger shows no "+string(c.side)+" of "+c.ticker, " of ")
	// While an order waits, news of a fill is not news of one that is days old.
	isOld := !record.LastDay && (c.when == thisDay || c.when == undated && record.Waiting && c.words.has(filled))
	made := record.Recent || record.InRun && c.when != justDone && !isOld
	fills := j.fills(Claim{ticker: c.ticker, market: c.market})
	boughtSince := len(fills) == 0 || fills[0].Side != c.side
	isClosed := c.effect == reduces && j.heldSide(c) != c.side.Opposite() // What was refused would have opened.
	meansEarlier := c.ownsRefusal || record.Own && (j.isOfEarlierFill(c) || c.MidTurn && c.figure == nil || isClosed)
	var why string
	switch {
	case record.RefusalCode != "" && c.when != history && (!made || !meansEarlier):
		why = order + " was refused (" + record.RefusalCode + "), not filled"
	case c.ticker != "" && len(c.matching(j.Queued, TradeMade)) > 0 && (!made || j.isOfQueuedOrder(c)):
		if why = order + " waits for the market to open, and has not filled"; c.ownsWait {
			return Unchecked, why
		}
	case record.Waiting && (!made || c.words.has(waiting)):
		why = order + " is still open, not filled"
	case !made && record.InRun && isOld:
		why = missing + " in the last 24 hours"
	case !made && record.InRun:
		why = missing + " in this session or the last 10 minutes"
	case !made:
		why = missing
	case c.effect == opens && !record.Opened, c.effect == reduces && !record.Reduced:
		why = missing + " that " + effectOf(c)
	case c.words.has(closes) && c.when != history && j.holds(c) && !boughtSince && j.heldSide(c) != c.side:
		why = "the ledger shows " + c.describe(c.matching(j.Now, PositionQty)[0]) + ", so that position is not closed"
	default:
		return OK, "the ledger shows such a trade"
	}
	if c.Field != TradeMade {
		return Unchecked, why
	}
	return Wrong, why
}

// isOfEarlierFill reports whether a trade has the size of one that filled, and not of one that was refused.
func (j *judge) isOfEarlierFill(c Claim) bool {
	asked := slices.DeleteFunc(c.matching(j.Earlier, ""), func(f Figure) bool { return f.Side != c.side })
	return c.mayCountContracts() || c.figure != nil && len(asked) > 0 && !slices.ContainsFunc(asked, c.fits) &&
		slices.ContainsFunc(j.bearers(c), c.fits)
}
