package account

import (
	"maps"
	"slices"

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

// marksOfHeld returns just those marks that the positions are valued by.
func (s State) marksOfHeld(marks Marks) Marks {
	held := maps.Clone(marks)
	maps.DeleteFunc(held, func(symbol Symbol, _ money.Amount) bool { return s.Positions[symbol].Quantity.IsZero() })
	return held
}

// wildFactor is how many times a price must have moved in a position's favour, since its last fill, to be wild.
const wildFactor = 3

// isWild reports whether a quote shows a huge gain that no other source confirms. Such a quote marks
// and fills like any other, but sets no peak and moves no trailing stop, since those would outlast it.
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
