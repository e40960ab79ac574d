package account

import (
	"maps"
	"slices"
	"time"

	"attest/internal/money"
)

// PastPrices are the prices of some coins at one time, from their candles.
type PastPrices struct {
	Time   time.Time `json:"time"`
	Prices Marks     `json:"prices,omitempty"`
	// Asked lists the coins that were looked up, whether or not they had a price.
	Asked []Symbol `json:"asked,omitempty"`
}

// Lacks returns those of some coins that have not been looked up for a time.
func (p PastPrices) Lacks(coins []Symbol, at time.Time) (lacking []Symbol) {
	for _, coin := range coins {
		if !p.Time.Equal(at) || !slices.Contains(p.Asked, coin) {
			lacking = append(lacking, coin)
		}
	}
	return lacking
}

// With returns the prices at a time with one more coin looked up, whose price is zero if it had none.
func (p PastPrices) With(coin Symbol, at time.Time, price money.Amount) PastPrices {
	with := PastPrices{Time: at, Prices: Marks{}, Asked: []Symbol{coin}}
	if p.Time.Equal(at) {
		maps.Copy(with.Prices, p.Prices)
		with.Asked = append(with.Asked, p.Asked...)
	}
	if !price.IsZero() {
		with.Prices[coin] = price
	}
	return with
}

// at returns the prices if they are those of a time, and otherwise none.
func (p PastPrices) at(t time.Time) Marks {
	if !p.Time.Equal(t) {
		return nil
	}
	return p.Prices
}
