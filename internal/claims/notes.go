package claims

import (
	"fmt"

	"attest/internal/money"
)

const (
	notePrefix = "attest check:"
	maxNotes   = 5
)

// note words the line for a wrong claim. Of the reply it repeats only a number
// and a coin's ticker, so that a reply cannot put words in attest's mouth.
func (b books) note(c Claim) string {
	if c.Field == TradeMade {
		return fmt.Sprintf("%s %s.", notePrefix, tradeNote(c, b.Trades[c.trade()]))
	}
	if (c.Field == PositionPnL || c.Field == PositionAvgCost) && !b.holds(c.pair()) {
		return fmt.Sprintf("%s the ledger shows no %s held.", notePrefix, c.ticker)
	}
	claimed := c.Value.Fixed(max(0, c.readings[0].decimals))
	actual, _ := b.actual(c)
	shown, unit := fmt.Sprintf("%s %s USDT", c.name(), actual.Cents()), " USDT"
	switch c.Field {
	case Balance:
		cash, _ := b.value(Cash, "")
		shown = fmt.Sprintf("cash %s USDT and equity %s USDT", cash.Cents(), actual.Cents())
	case ReturnPct:
		shown, unit = "a return of "+actual.Percent(), "%"
	case PositionQty:
		shown, unit = holding(actual, c.ticker), " "+c.ticker
	case PositionAvgCost:
		shown = fmt.Sprintf("%s %s USDT", c.name(), actual.Price())
	default:
	}
	return fmt.Sprintf("%s the ledger shows %s, not %s%s.", notePrefix, shown, claimed, unit)
}

func (c Claim) name() string {
	switch c.Field {
	case RealizedPnL:
		return "realized P&L"
	case UnrealizedPnL:
		return "unrealized P&L"
	case TotalPnL:
		return "total P&L"
	case PositionValue:
		return c.ticker + " position value"
	case PositionAvgCost:
		return c.ticker + " average cost"
	case PositionPnL:
		return c.ticker + " unrealized P&L"
	default:
		return string(c.Field)
	}
}

func holding(quantity money.Amount, ticker string) string {
	if quantity.IsZero() {
		return "no " + ticker + " held"
	}
	return quantity.Grouped() + " " + ticker + " held"
}

func tradeNote(c Claim, record TradeRecord) string {
	switch {
	case record.LastRefused && c.when != history:
		return fmt.Sprintf("the last order to %s %s was refused (%s), not filled", c.side, c.ticker, record.RefusalCode)
	case record.InRun:
		return fmt.Sprintf("the ledger shows no %s of %s in this session or the last 10 minutes", c.side, c.ticker)
	}
	return fmt.Sprintf("the ledger shows no %s of %s", c.side, c.ticker)
}
