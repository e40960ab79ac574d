package account

import (
	"time"

	"attest/internal/money"
)

// A Position is what is held of one instrument.
type Position struct {
	// Quantity is positive on either side.
	Quantity money.Amount `json:"quantity"`
	// Cost includes the fees paid to buy a coin. A perpetual's is the notional that it was opened at.
	Cost money.Amount `json:"cost"`
	// Source is where the coin was last traded, or the perpetual opened. Price is that of the last fill.
	Source string       `json:"source"`
	Price  money.Amount `json:"price"`

	// Since is when a perpetual last grew or paid funding, and so got its liquidation price.
	// For a stock it is the time of the last trade.
	Since time.Time `json:"since,omitzero"`

	// These are set only for a perpetual.
	Short       bool         `json:"short,omitempty"`
	Leverage    money.Amount `json:"leverage,omitzero"`
	Margin      money.Amount `json:"margin,omitzero"`
	Maintenance Maintenance  `json:"maintenance,omitzero"`
	FundingPaid money.Amount `json:"funding_paid,omitzero"`
	Earlier     Earlier      `json:"earlier,omitzero"`

	// The rest is set only for a stock. The times are those of the last ex-dates that were booked.
	LastSplit    time.Time `json:"last_split,omitzero"`
	LastDividend time.Time `json:"last_dividend,omitzero"`
	// Carried is oldest first. Copies of a position share it, so it is replaced and never changed.
	Carried []Carried `json:"carried,omitempty"`
}

// A Direction is the way that a position gains.
type Direction string

// A coin that is owned is always Long.
const (
	Long  Direction = "long"
	Short Direction = "short"
)

// Direction returns that of the position which the side opens.
func (side Side) Direction() Direction {
	if side == Sell {
		return Short
	}
	return Long
}

// Direction says whether the position is long or short.
func (p Position) Direction() Direction { return p.ClosingSide().Opposite().Direction() }

// ClosingSide is the side of the orders that reduce the position.
func (p Position) ClosingSide() Side {
	if p.Short {
		return Buy
	}
	return Sell
}

// isClosedBy reports whether there is a position for an order of that side to reduce.
func (p Position) isClosedBy(side Side) bool { return !p.Quantity.IsZero() && side == p.ClosingSide() }

// signed turns a long's figure into the position's own.
func (p Position) signed(amount money.Amount) money.Amount {
	if p.Short {
		return amount.Neg()
	}
	return amount
}

// shareOf is the part of one of the position's sums that goes with some of its quantity.
func (p Position) shareOf(sum, quantity money.Amount) money.Amount {
	if !quantity.Below(p.Quantity) {
		return sum
	}
	return sum.Mul(quantity).DivDown(p.Quantity, ratioDecimals)
}

// AverageCost is what one unit of the position cost.
func (p Position) AverageCost() money.Amount { return p.Cost.DivNearest(p.Quantity, ratioDecimals) }

// A Stance sums up the position that an order of a perpetual leaves. It is zero if there is none.
type Stance struct {
	Side             Direction    `json:"side"`
	Quantity         money.Amount `json:"quantity"`
	Leverage         money.Amount `json:"leverage"`
	Margin           money.Amount `json:"margin"`
	LiquidationPrice money.Amount `json:"liquidation_price"`
}

// IsZero reports whether no position is left.
func (s Stance) IsZero() bool { return s.Side == "" }

// Stance sums up a perpetual's position.
func (p Position) Stance() Stance {
	if p.Leverage.IsZero() || p.Quantity.IsZero() {
		return Stance{}
	}
	return Stance{p.Direction(), p.Quantity, p.Leverage, p.Margin, p.LiquidationPrice()}
}

func (s Stance) equal(other Stance) bool {
	return s.Side == other.Side && s.Quantity.Equal(other.Quantity) && s.Leverage.Equal(other.Leverage) &&
		s.Margin.Equal(other.Margin) && s.LiquidationPrice.Equal(other.LiquidationPrice)
}

// IsLiquidatedAt reports whether a price is at or beyond the liquidation price.
func (s Stance) IsLiquidatedAt(price money.Amount) bool {
	if s.Side == Short {
		return !price.Below(s.LiquidationPrice)
	}
	return s.Side == Long && !price.Above(s.LiquidationPrice)
}

// IsLiquidatedBefore reports whether a stop would fill at or beyond the liquidation price.
func (s Stance) IsLiquidatedBefore(stop, slippageBps money.Amount) bool {
	slippage := bps(stop, slippageBps)
	return s.IsLiquidatedAt(stop.Add(slippage)) || s.IsLiquidatedAt(stop.Sub(slippage))
}
