package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// A FundingRate is the share of its notional that a long pays a short at one time.
type FundingRate struct {
	Time time.Time    `json:"time"`
	Rate money.Amount `json:"rate"`
	// Mark is the last close at that time. It is zero in a forecast, or if there was no candle.
	Mark money.Amount `json:"mark,omitzero"`
}

// Funded is a perpetual's position paying funding from its margin. What it receives is a negative payment.
type Funded struct {
	Symbol Symbol `json:"symbol"`
	FundingRate
	Side     Direction    `json:"side"`
	Quantity money.Amount `json:"quantity"`
	Paid     money.Amount `json:"paid"`
	// Margin is what the position has afterwards.
	Margin money.Amount `json:"margin"`
}

// Kind implements Event.
func (Funded) Kind() string { return "funded" }

// owes reports whether the position was open before a funding, and has not paid it.
func (p Position) owes(funding FundingRate) bool {
	return !p.Quantity.IsZero() && funding.Time.After(p.Since)
}

func (s State) funded(symbol Symbol, funding FundingRate) Funded {
	held := s.Positions[symbol]
	if funding.Mark.IsZero() {
		funding.Mark = held.Price
	}
	paid := held.signed(held.Quantity.Mul(funding.Mark).Mul(funding.Rate))
	return Funded{symbol, funding, held.Direction(), held.Quantity, paid, held.Margin.Sub(paid)}
}

func (e Funded) apply(s *State) error {
	held, worked := s.Positions[e.Symbol], s.funded(e.Symbol, e.FundingRate)
	if s.Market != Perps || !held.owes(e.FundingRate) || e.Side != held.Direction() {
		return fmt.Errorf("it pays the funding of %s, which no %.10s position owes",
			e.Time.Format(time.RFC3339), e.Side)
	}
	// A payment at midnight is for the day that ends.
	s.noteFlow(e.Symbol, e.Time.Add(-time.Millisecond), money.Zero, money.Zero)
	held.Margin, held.FundingPaid = worked.Margin, held.FundingPaid.Add(worked.Paid)
	held.Since, held.Earlier = e.Time, Earlier{}
	s.Positions[e.Symbol] = held
	s.Realized, s.FundingPaid = s.Realized.Sub(worked.Paid), s.FundingPaid.Add(worked.Paid)
	return errors.Join(agree("quantity", e.Quantity, worked.Quantity), agree("paid", e.Paid, worked.Paid),
		agree("margin", e.Margin, worked.Margin))
}

// turnOf is a funding's place among the candles, which go by their opening: it
// follows the last one that has closed by then.
func (s *State) turnOf(funding FundingRate) time.Time { return funding.Time.Add(-s.CandleLength()) }
