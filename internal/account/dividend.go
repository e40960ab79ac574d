package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// awaitsDividend reports whether a position is yet to be paid a dividend of some time.
// One from before its last split is not paid, since the shares of that time are no longer known.
func (p Position) awaitsDividend(t time.Time) bool {
	return !p.heldBefore(t).IsZero() && t.After(p.LastDividend) && !t.Before(p.LastSplit)
}

// Dividend is a stock paying those who held it before the open of its ex-date.
type Dividend struct {
	Symbol   Symbol       `json:"symbol"`
	Time     time.Time    `json:"time"`
	Rate     money.Amount `json:"rate"`
	Quantity money.Amount `json:"quantity"`
	Amount   money.Amount `json:"amount"`
	// Cash is the balance afterwards.
	Cash money.Amount `json:"cash"`
}

// Kind implements Event.
func (Dividend) Kind() string { return "dividend" }

func (e Dividend) apply(s *State) error {
	held := s.Positions[e.Symbol]
	if s.Market != Stocks || !e.Rate.IsPositive() || !held.awaitsDividend(e.Time) {
		return fmt.Errorf("it is no dividend that a position is yet to be paid, at %s", e.Time.Format(time.RFC3339))
	}
	quantity := held.heldBefore(e.Time)
	amount := quantity.Mul(e.Rate)
	s.noteFlow(e.Symbol, e.Time, amount, money.Zero)
	held.LastDividend = e.Time
	s.Positions[e.Symbol] = held
	s.Cash, s.Realized, s.Dividends = s.Cash.Add(amount), s.Realized.Add(amount), s.Dividends.Add(amount)
	return errors.Join(
		agree("quantity", e.Quantity, quantity), agree("amount", e.Amount, amount), agree("cash", e.Cash, s.Cash))
}
