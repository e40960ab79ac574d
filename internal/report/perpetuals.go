package report

import (
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// Perpetuals are the figures that only a perps account has.
type Perpetuals struct {
	// FundingPaid is negative if more was received.
	FundingPaid money.Amount `json:"funding_paid"`
	// AverageShortPct is the part of the average exposure that was short.
	AverageShortPct *money.Amount `json:"average_short_pct"`
	Liquidated
	// LatestLiquidations are newest first.
	LatestLiquidations []Liquidation `json:"latest_liquidations"`
}

// Liquidated counts liquidations, and the margin that they took.
type Liquidated struct {
	Liquidations int64        `json:"liquidations"`
	MarginLost   money.Amount `json:"margin_lost"`
}

// A Liquidation is a position that the venue took.
type Liquidation struct {
	Time       time.Time         `json:"time"`
	Symbol     account.Symbol    `json:"symbol"`
	Side       account.Direction `json:"side"`
	Quantity   money.Amount      `json:"quantity"`
	Leverage   money.Amount      `json:"leverage"`
	Price      money.Amount      `json:"price"`
	MarginLost money.Amount      `json:"margin_lost"`
}

func (p *Perpetuals) addLiquidation(fill account.Filled, held account.Position) {
	l := Liquidation{
		Time: fill.Time, Symbol: fill.Order.Symbol, Side: held.Direction(), Quantity: fill.Quantity,
		Leverage: held.Leverage, Price: fill.Price, MarginLost: fill.Realized.Neg(),
	}
	p.Liquidated = p.plus(Liquidated{1, l.MarginLost})
	p.LatestLiquidations = withLatest(p.LatestLiquidations, l)
}

func (l Liquidated) plus(other Liquidated) Liquidated {
	return Liquidated{l.Liquidations + other.Liquidations, l.MarginLost.Add(other.MarginLost)}
}

// sentence is what ends a headline, with the space before it. It is empty if nothing was liquidated.
func (l Liquidated) sentence() string {
	if l.Liquidations == 0 {
		return ""
	}
	return fmt.Sprintf(" The account had %s, which took %s %s of margin.",
		counted(l.Liquidations, "liquidation"), l.MarginLost.Cents(), account.Perps.Currency())
}

// addPerpetuals comes after the coins have been added.
func (w *walk) addPerpetuals(r *Report, end worth) {
	r.Perpetuals = new(w.perpetuals)
	r.AverageShortPct = r.known("average_short_pct", w.averageOf(w.exposure.short, end.exposure().short))
	for i, coin := range r.Coins {
		r.Coins[i].FundingPaid = new(w.stakes[coin.Symbol].fundingPaid)
	}
}

func (r *Report) liquidated() Liquidated {
	if r.Perpetuals == nil {
		return Liquidated{}
	}
	return r.Liquidated
}
