package report

import "attest/internal/money"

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
}
