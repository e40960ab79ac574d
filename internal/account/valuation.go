package account

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"attest/internal/money"
)

// Marks are the prices that positions are valued at.
type Marks map[Symbol]money.Amount

// Marks returns the price of each quote that a position is valued at.
func (p Prices) Marks() Marks {
	marks := make(Marks, len(p.Quotes))
	for symbol, quote := range p.Quotes {
		if mark := quote.markFor(symbol); !mark.IsZero() {
			marks[symbol] = mark
		}
	}
	return marks
}

// markFor is zero if the quote cannot value a position.
func (q Quote) markFor(symbol Symbol) money.Amount { return symbol.Market().mechanics().mark(q) }

// ofHeld returns just those marks that the positions are valued by.
func (s State) ofHeld(marks Marks) Marks {
	held := maps.Clone(marks)
	maps.DeleteFunc(held, func(symbol Symbol, _ money.Amount) bool { return s.Positions[symbol].Quantity.IsZero() })
	return held
}

// Asked reports whether the market was asked for a symbol, whatever it said.
func (p Prices) Asked(symbol Symbol) bool {
	_, quoted := p.Quotes[symbol]
	_, missing := p.Missing[symbol]
	return quoted || missing
}

// Warnings lists those that the quotes carry, in alphabetical order.
func (p Prices) Warnings() (warnings []string) {
	for _, quote := range p.Quotes {
		if quote.Warning != "" {
			warnings = append(warnings, quote.Warning)
		}
	}
	slices.Sort(warnings)
	return warnings
}

// isWild reports whether a quote that nothing confirms would multiply the gain since the coin last traded.
// It marks and fills like any other, but what lasts, a peak or a raised stop, is not built on it.
func (s State) isWild(symbol Symbol, quote Quote) bool {
	held, isHeld := s.Positions[symbol]
	switch factor := money.Int(wildFactor); {
	case !isHeld || quote.Warning == "":
		return false
	case held.Short:
		return quote.Ask.Mul(factor).Below(held.Price)
	default:
		return quote.Bid.Above(held.Price.Mul(factor))
	}
}

const wildFactor = 3

// Why gives the reason that a symbol has no quote, or no mark.
func (p Prices) Why(symbol Symbol) string {
	if quote, quoted := p.Quotes[symbol]; quote.Basis == LastTrade {
		return quote.Source + ": " + cmp.Or(quote.Flaw, "it has a last trade, but no bid and ask to fill at")
	} else if quoted {
		return "only " + quote.Source + " answers, and a position is marked by the venue that opened it"
	}
	if reason, asked := p.Missing[symbol]; asked {
		return reason
	}
	return "it was bought while prices were being fetched"
}

// Live returns the prices with every quote that is too old now counted as missing.
func (p Prices) Live(now time.Time, maxAge time.Duration) Prices {
	live := p
	live.Quotes, live.Missing = make(map[Symbol]Quote, len(p.Quotes)), map[Symbol]string{}
	maps.Copy(live.Missing, p.Missing)
	for symbol, quote := range p.Quotes {
		if age := now.Sub(quote.Time).Abs(); age > maxAge {
			live.Missing[symbol] = fmt.Sprintf("%s: the quote was %s old by the time it was used (limit %s)",
				quote.Source, age.Round(time.Millisecond), maxAge)
		} else {
			live.Quotes[symbol] = quote
		}
	}
	return live
}

// Unquoted lists the positions that the prices lack a mark for, in alphabetical order.
func (s State) Unquoted(prices Prices) (unquoted []Symbol) {
	for symbol := range s.Positions {
		if prices.Quotes[symbol].markFor(symbol).IsZero() {
			unquoted = append(unquoted, symbol)
		}
	}
	slices.Sort(unquoted)
	return unquoted
}

// A PositionValue is what one position is worth at a mark.
type PositionValue struct {
	// Value is its part of equity.
	Value, Unrealized money.Amount
}

// ValuePosition marks the position in one instrument.
func (s State) ValuePosition(symbol Symbol, mark money.Amount) PositionValue {
	held := s.Positions[symbol]
	value := s.Market.mechanics().value(held, mark)
	return PositionValue{Value: value, Unrealized: value.Sub(s.Market.Stake(held))}
}

// A Valuation is what an account is worth at some marks.
type Valuation struct {
	Equity, Unrealized, TotalPnL money.Amount
}

// Value marks the positions. If some have no mark it lists them instead, since
// equity is then unknown.
func (s State) Value(marks Marks) (v Valuation, unmarked []Symbol) {
	v.Equity = s.Cash
	for _, symbol := range s.Held() {
		mark, known := marks[symbol]
		if !known {
			unmarked = append(unmarked, symbol)
		}
		v.Equity = v.Equity.Add(s.ValuePosition(symbol, mark).Value)
	}
	if unmarked != nil {
		return Valuation{}, unmarked
	}
	v.TotalPnL = v.Equity.Sub(s.StartingBalance)
	v.Unrealized = v.TotalPnL.Sub(s.Realized)
	return v, nil
}

// Percent returns part as a percentage of whole, which must not be zero.
func Percent(part, whole money.Amount) money.Amount {
	return part.Shift(2).DivNearest(whole, ratioDecimals)
}
