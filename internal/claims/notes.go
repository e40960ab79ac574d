package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"attest/internal/money"
)

// NotePrefix begins every note. Find skips the rest of a line after it, so a model may repeat one.
const NotePrefix = "attest check:"

const (
	maxNotes = 5
	// maxShown is how many of the ledger's values one note gives.
	maxShown = 3
)

var names = map[Field]string{
	Cash: "cash", Equity: "equity", RealizedPnL: "realized P&L", UnrealizedPnL: "unrealized P&L", TotalPnL: "total P&L",
	TodayPnL: "today's P&L", Fees: "total fees", ReturnPct: "a return of", TodayPct: "today's return of",
	Price: "price", PositionValue: "position value", PositionAvgCost: "average cost", PositionPnL: "unrealized P&L",
	TradePrice: "at", TradeValue: "for", TradeFee: "with a fee of", TradePnL: "with a P&L of",
	StopLoss: "stop-loss", TakeProfit: "take-profit", OrderPrice: "order",
	Margin: "total margin", Exposure: "total notional", Funding: "net funding", PositionLeverage: "leverage",
	PositionMargin: "margin", PositionNotional: "notional", PositionFunding: "net funding",
	LiquidationPrice: "liquidation price", Liquidation: "liquidated at", Dividends: "dividends",
}

// report counts the verdicts, and gives one note for each subject that is wrong.
func (j *judge) report() Report {
	report := Report{Claims: j.claims, Notes: []string{}, Wrong: []Mistake{}}
	counted, noted := map[string]bool{}, map[string]bool{}
	for _, c := range j.claims {
		subject := string(c.Field) + string(c.Symbol) + string(c.side)
		repeat := subject + c.Value.String()
		if c.Verdict == Unchecked || c.Verdict == Wrong && counted[repeat] {
			continue
		}
		if report.Checked++; c.Verdict == OK {
			continue
		}
		mistake := Mistake{Field: c.Field, Symbol: c.Symbol, Claimed: c.Value, Correction: c.Why}
		for _, f := range slices.Backward(j.shown(c)) {
			if f.Field == c.Field || c.Field == Balance && f.Field == Equity {
				mistake.Actual = f.Value
			}
		}
		report.Wrong, counted[repeat] = append(report.Wrong, mistake), true
		if !noted[subject] && !noted[c.Why] && len(report.Notes) < maxNotes {
			report.Notes = append(report.Notes, NotePrefix+" "+c.Why+".")
		}
		noted[subject], noted[c.Why] = true, true
	}
	return report
}

// correction words what the ledger shows in place of a wrong figure. Of the reply it repeats
// only a number and a coin's ticker, so that a reply cannot put words in attest's mouth.
func (j *judge) correction(c Claim) string {
	shown := j.shown(c)
	if len(shown) == 0 || c.isOfPerps() && c.Field.ofPosition() && !c.Inferred && c.ticker != "" && !j.holds(c) {
		return j.notHeld(c)
	}
	unit := " " + string(c.market.Currency())
	switch {
	case c.Field.isPercent():
		unit = "%"
	case c.Field == PositionLeverage:
		unit = "x"
	case c.Field.is(Funding, PositionFunding) && c.sign == 0 && c.words.has(paid, up):
		c.Value, unit = c.Value.Abs(), unit+" "+paidOrReceived(c.Value)
	case c.Inferred && c.unit == none:
		unit = ""
	case c.Field.isCount() && c.unit == none:
		unit = " " + c.ticker
	}
	return "the ledger shows " + c.list(shown) + ", not " + c.Value.Fixed(max(0, c.readings[0].decimals)) + unit
}

// notHeld words the absence of the position that a claim tells of.
func (j *judge) notHeld(c Claim) string {
	if !c.isOfPerps() {
		return "the ledger shows no " + c.ticker + " held"
	}
	absent := "the ledger shows no position in " + c.ticker
	if last := c.matching(j.Now, Liquidation); len(last) > 0 {
		return absent + ": it was" + strings.TrimPrefix(c.describe(last[0]), c.ticker)
	}
	return absent
}

func paidOrReceived(funding money.Amount) string {
	if funding.IsNegative() {
		return "received"
	}
	return "paid"
}

func (c Claim) list(figures []Figure) string {
	var parts []string
	for _, f := range figures[:min(len(figures), maxShown)] {
		parts = append(parts, c.describe(f))
	}
	return strings.Join(parts, " and ")
}

func (c Claim) describe(f Figure) string {
	coin, name := f.Symbol.Coin(), cmp.Or(names[f.Field], "another true figure,")
	show := money.Amount.Cents
	if f.Field == "" || f.Field.IsPrice() {
		show = money.Amount.Price
	}
	sum := show(f.Value) + " " + string(c.market.Currency())
	switch {
	case f.Field == "":
		return name + " " + show(f.Value)
	case f.Field.isPercent():
		return name + " " + f.Value.Percent()
	case f.Field == PositionQty && f.Value.IsZero():
		return "no " + coin + " held"
	case f.Field == PositionQty && f.Side != "":
		return fmt.Sprintf("a %s of %s %s", f.Side.Direction(), f.Value.Grouped(), coin)
	case f.Field == PositionLeverage:
		sum = f.Value.RoundNearest(2).Grouped() + "x"
	case f.Field.is(Funding, PositionFunding):
		sum = f.Value.Abs().Cents() + " " + string(c.market.Currency()) + " " + paidOrReceived(f.Value)
	case f.Field == LiquidationPrice && f.Value.IsZero():
		return "no liquidation price" + onCoin(coin)
	case f.Field == PositionQty:
		return f.Value.Grouped() + " " + coin + " held"
	case f.Field == TradeMade:
		return fmt.Sprintf("a %s of %s %s", f.Side, f.Value.Grouped(), coin)
	case f.Field.ofTrade():
		return fmt.Sprintf("a %s of %s %s %s", f.Side, coin, name, sum)
	case f.Field.is(StopLoss, TakeProfit, OrderPrice):
		return "an open " + name + onCoin(coin) + " at " + sum
	}
	return strings.TrimSpace(coin + " " + name + " " + sum)
}

func onCoin(ticker string) string {
	if ticker == "" {
		return ""
	}
	return " on " + ticker
}
