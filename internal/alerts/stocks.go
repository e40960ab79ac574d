package alerts

import (
	"fmt"

	"attest/internal/account"
	"attest/internal/money"
)

// A StocksDay is what only a stocks account's day has.
type StocksDay struct {
	// Dividends are a part of the realized P&L.
	Dividends money.Amount `json:"dividends"`
}

// describe returns nothing for an account of another market, and otherwise begins with a comma.
func (s *StocksDay) describe() string {
	if s == nil {
		return ""
	}
	return ", dividends " + s.Dividends.Cents()
}

func describeSplit(e account.Split) string {
	held := ""
	if !e.Before.Equal(e.Quantity) {
		held = fmt.Sprintf("%s became %s, and ", shares(e.Before), e.Quantity.Grouped())
	}
	return fmt.Sprintf("%s split %s for %s: %sany open orders were rescaled. No money moved.",
		e.Symbol, e.New, e.Old, held)
}

func describeDividend(e account.Dividend) string {
	return fmt.Sprintf("%s paid a dividend of %s %s: %s a share on %s.",
		e.Symbol, e.Amount.Cents(), account.USD, e.Rate.Price(), shares(e.Quantity))
}

func shares(quantity money.Amount) string {
	if quantity.Equal(money.Int(1)) {
		return "1 share"
	}
	return quantity.Grouped() + " shares"
}
