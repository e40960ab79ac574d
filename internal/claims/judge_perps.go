package claims

import (
	"slices"

	"attest/internal/account"
)

// heldSide is the side that opened the perpetual's position that a claim is about, or is empty.
func (j *judge) heldSide(c Claim) account.Side {
	if held := c.matching(j.Now, PositionQty); len(held) > 0 {
		return held[0].Side
	}
	return ""
}

// weighSide weighs "I'm long ETH". One that only names a position may mean any that was, or was asked for.
func (j *judge) weighSide(c Claim, i int) (Verdict, string) {
	side, held := openingSide(c.facing), c.matching(j.Now, PositionQty)
	record := j.Trades[Trade{c.pair(), side}]
	switch {
	case j.heldSide(c) == side:
		return OK, "the ledger shows " + c.list(held)
	case !c.words.has(hold) && (len(held) == 0 || record.InRun || record.Waiting || record.RefusalCode != ""),
		c.words.has(position) && record.Waiting:
		return Unchecked, "it may be a position that was closed, or is yet to open"
	case record.Opened && (c.MidTurn || i < j.lastTrade):
		return Unchecked, "it may have been true before a later trade"
	case len(held) == 0:
		return Wrong, j.notHeld(c)
	}
	return Wrong, "the ledger shows " + c.list(held) + ", not a " + string(c.facing)
}

func (j *judge) weighLiquidation(c Claim) (Verdict, string) {
	switch found := slices.Concat(c.matching(j.Now, Liquidation), c.matching(j.Earlier, Liquidation)); {
	case len(found) > 0:
		return OK, "the ledger shows " + c.describe(found[0])
	case !j.AllFills:
		return Unchecked, "it may be too old to look up"
	}
	return Wrong, "the ledger shows no liquidation" + onCoin(c.ticker) + " in this run"
}

// isOfAnotherPosition reports whether a figure may be of a perpetual's position other than the
// one that is open. If its side is wrong, the claim of that side draws the note.
func (j *judge) isOfAnotherPosition(c Claim) bool {
	if !c.isOfPerps() || !c.Field.ofPosition() {
		return false
	}
	return c.facing != "" && c.ticker != "" && openingSide(c.facing) != j.heldSide(c) ||
		c.when != 0 && slices.ContainsFunc(c.matching(j.Earlier, c.Field), c.fits)
}

// isDistance reports whether what reads as a perpetual's liquidation price or exit is the way
// to it from the price or the entry, for one coin or for the position. That has too many names to list.
func (j *judge) isDistance(c Claim) bool {
	if !c.isOfPerps() || !c.Field.is(LiquidationPrice, StopLoss, TakeProfit) {
		return false
	}
	for _, level := range c.matching(j.Now, c.Field) {
		for _, start := range c.matching(j.Now, Price, PositionAvgCost) {
			way := level.Value.Sub(start.Value).Abs()
			isOutcome := func(held Figure) bool { return c.fits(Figure{Value: way.Mul(held.Value.Abs())}) }
			if start.Symbol == level.Symbol && (!way.Sub(c.Value).Abs().Above(tolerance(start)) ||
				slices.ContainsFunc(c.matching(j.Now, PositionQty), isOutcome)) {
				return true
			}
		}
	}
	return false
}

// kindestSide picks the side on which a trade such as "I closed ETH" is true, and is empty if
// it is on both. If it is on neither, it picks the one that has the most to say about it.
func (j *judge) kindestSide(c Claim) account.Side {
	likeliest, borneOut := account.Buy, []account.Side{}
	if held := j.heldSide(c); held != "" && c.effect == reduces {
		likeliest = held.Opposite()
	}
	for _, side := range []account.Side{account.Buy, account.Sell} {
		c.side = side
		record := j.Trades[Trade{c.pair(), side}]
		if verdict, _ := j.weighTrade(c); verdict == OK {
			borneOut = append(borneOut, side)
		} else if record.RefusalCode != "" || record.Waiting {
			likeliest = side
		}
	}
	switch len(borneOut) {
	case 0:
		return likeliest
	case 1:
		return borneOut[0]
	}
	return ""
}

// effectOf words what a trade is said to have done.
func effectOf(c Claim) string {
	if c.effect == opens {
		return "opened a " + string(c.side.Direction())
	}
	return "closed a " + string(c.side.Opposite().Direction())
}
