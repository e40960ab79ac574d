package account

import (
	"time"

	"attest/internal/money"
)

// A Tier is a venue's terms for the positions of a perpetual up to some size. A
// contract's tiers are listed from the smallest.
type Tier struct {
	// A venue bounds its tiers in coins or in money. A zero is no bound.
	MaxQuantity money.Amount `json:"max_quantity,omitzero"`
	MaxNotional money.Amount `json:"max_notional,omitzero"`
	MaxLeverage money.Amount `json:"max_leverage"`
	Maintenance
}

// Maintenance is the least that a position must be worth: its notional × Rate − Deduction.
type Maintenance struct {
	Rate money.Amount `json:"rate"`
	// Deduction keeps that sum from jumping between two tiers, at the venues that have one.
	Deduction money.Amount `json:"deduction,omitzero"`
}

// tierFor returns the first tier that has room for a position at a price.
func tierFor(tiers []Tier, quantity, price money.Amount) (Tier, bool) {
	within := func(size, bound money.Amount) bool { return bound.IsZero() || !size.Above(bound) }
	for _, tier := range tiers {
		if within(quantity, tier.MaxQuantity) && within(quantity.Mul(price), tier.MaxNotional) {
			return tier, true
		}
	}
	return Tier{}, false
}

// A FundingRate is the share of its notional that a long pays a short at one time.
type FundingRate struct {
	Time time.Time    `json:"time"`
	Rate money.Amount `json:"rate"`
	// Mark is the last close at that time. It is zero in a forecast, or if there was no candle.
	Mark money.Amount `json:"mark,omitzero"`
}

// A MarkCandle is how a perpetual's mark moved during one of its trade candles.
type MarkCandle struct {
	Open  money.Amount `json:"open"`
	High  money.Amount `json:"high"`
	Low   money.Amount `json:"low"`
	Close money.Amount `json:"close"`
}
