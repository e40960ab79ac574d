package report

import (
	"fmt"

	"attest/internal/money"
)

// betweenDividends is a little longer than most stocks go without one.
const betweenDividends = 100 * day

// Stocks are the figures that only a stocks account has.
type Stocks struct {
	// Dividends are a part of the total P&L.
	Dividends money.Amount `json:"dividends"`
	// Splits counts those that changed a position or an order.
	Splits int64 `json:"splits"`
}

// addStocks comes after the coins have been added.
func (w *walk) addStocks(r *Report) {
	r.Stocks = new(w.stocks)
	for i, coin := range r.Coins {
		r.Coins[i].Dividends = new(w.stakes[coin.Symbol].dividends)
	}
	for _, a := range w.history.lookups[w.benchmark].until(w.to) {
		if a.Time.After(w.bought) && a.Dividend.IsPositive() {
			r.Benchmark.DividendCount++
		}
	}
	if w.history.recorded && r.Benchmark.DividendCount == 0 && w.length() > betweenDividends {
		r.Caveats = append(r.Caveats, fmt.Sprintf("The replay has no dividend of %s in this period. "+
			"If it paid any that are not in its prices, holding it did better than is shown.", w.benchmark))
	}
}

// paidHolders reports whether the benchmark's return includes a dividend.
func (r *Report) paidHolders() bool { return r.Benchmark.DividendCount > 0 }
