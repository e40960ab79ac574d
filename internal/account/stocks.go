package account

import "attest/internal/money"

// USD is the currency of the stock market.
const USD Currency = "USD"

// stocks is the mechanics of owning shares, which are booked as coins are.
type stocks struct{ spot }

func (stocks) currency() Currency { return USD }

func (m stocks) wording() Wording {
	words := m.spot.wording()
	words.Asset, words.Units = "stock", "shares"
	return words
}

func (m stocks) checkPosition(held Position, r Request, quantity money.Amount) *Refusal {
	if r.Side == Sell && held.Quantity.IsZero() {
		return Refuse(InsufficientPosition, "The account holds no %s, and a stocks account cannot sell short. "+
			"Check the portfolio for what can be sold.", r.Symbol)
	}
	return m.spot.checkPosition(held, r, quantity)
}
