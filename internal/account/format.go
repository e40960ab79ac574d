package account

import (
	"cmp"
	"slices"

	"attest/internal/money"
)

// NewestFormat is the highest format of an entry that this attest can read.
const NewestFormat = 4

// Each event is stored in the oldest format that has all the fields and values
// it uses. So a journal that uses nothing new stays readable by older versions.

// Format implements Event.
func (e Opened) Format() int { return e.Market.format() }

// Format implements Event.
func (Reset) Format() int { return 1 }

// Format implements Event.
func (e Filled) Format() int {
	return max(e.Rules, e.format(), e.Order.format())
}

// Format implements Event.
func (e Placed) Format() int { return max(format2If(!e.Mark.IsZero()), e.format()) }

// Format implements Event.
func (e Cancelled) Format() int { return e.format() }

// Format implements Event.
func (e WrittenOff) Format() int { return e.Symbol.Market().format() }

// Format implements Event.
func (e DayStarted) Format() int { return format2If(e.Basis != "" || len(e.Marks) > 0) }

// Format implements Event.
func (Tripped) Format() int { return 1 }

// Format implements Event.
func (Resumed) Format() int { return 1 }

// Format implements Event.
func (e Amended) Format() int { return max(2, e.format()) }

// Format implements Event.
func (e Trailed) Format() int { return max(2, e.format()) }

// Format implements Event.
func (Peaked) Format() int { return 2 }

// Format implements Event.
func (DrawdownTripped) Format() int { return 2 }

// Format implements Event.
func (Funded) Format() int { return 3 }

// Format implements Event.
func (Split) Format() int { return 4 }

// Format implements Event.
func (Dividend) Format() int { return 4 }

// So far each version of the rules has come with the format of the same number.
func (m Market) format() int { return max(1, m.rulesVersion()) }

func (m MarketData) format() int {
	switch {
	case m.Quote != nil && m.Quote.Basis != "", m.Candle != nil && m.Candle.OpensSession:
		return 4
	case m.Quote != nil && !m.Quote.Mark.IsZero(), m.Candle != nil && m.Candle.Mark != nil:
		return 3
	}
	return 1
}

func (r Resting) format() int {
	if !r.Opens.IsZero() {
		return 3
	}
	return max(format2If(len(r.RestOfCandle) > 0), r.Order.format())
}

func (o Order) format() int {
	switch market := o.Symbol.Market(); {
	case market == Stocks || o.keepsHours():
		return 4
	case market == Perps || o.usesMargin():
		return 3
	}
	limits := o.Terms.OptionalLimits
	return format2If(anyIsSet(o.Percent, o.TrailsByPct, o.StopLossPct, o.TakeProfitPct, o.TrailPct) ||
		anyIsSet(limits.MaxPositionNotional, limits.MaxDrawdownPct) ||
		o.AllCash || o.Group != "" || o.Pair != 0 || !o.Amended.IsZero() || o.PlacedAs != "" ||
		limits.AllowedSymbols != nil || limits.MaxOrdersPerDay != 0 || limits.MaxOrderExemptsSells)
}

func anyIsSet(amounts ...money.Amount) bool {
	return slices.ContainsFunc(amounts, func(a money.Amount) bool { return !a.IsZero() })
}

func format2If(isNeeded bool) int {
	if isNeeded {
		return 2
	}
	return 1
}

func (o Order) keepsHours() bool {
	return o.ForTheDay || o.IsQueued() || !cmp.Or(o.TradesAt, o.PricedAt, o.Expires).IsZero()
}

func (o Order) usesMargin() bool {
	terms := o.MarginTerms
	return o.ReduceOnly || o.Liquidation ||
		anyIsSet(o.Leverage, terms.Leverage, terms.MaxLeverage, terms.Maintenance.Rate, terms.Maintenance.Deduction)
}
