package model

import (
	"maps"
	"slices"
	"time"
)

// fundingDue lists the rates up to a time that a position has yet to pay.
func (a *Account) fundingDue(coin string, through time.Time) []Funding {
	p, held := a.positions[coin]
	if !held || !a.perps {
		return nil
	}
	rates := a.world.Contracts[Listing{p.venue, coin}].Funding
	after := func(t time.Time) int {
		i, found := slices.BinarySearchFunc(rates, t, func(f Funding, t time.Time) int { return f.Time.Compare(t) })
		if found {
			return i + 1
		}
		return i
	}
	return rates[min(after(p.fundedThrough), after(through)):after(through)]
}

// payFunding pays what is due by a time, for the coins that are being settled.
func (a *Account) payFunding(through time.Time, settles func(coin string) bool) {
	for _, coin := range slices.Sorted(maps.Keys(a.positions)) {
		for _, funding := range a.fundingDue(coin, through) {
			if settles(coin) {
				a.pay(coin, funding)
			}
		}
	}
}

func (a *Account) pay(coin string, funding Funding) {
	p := a.positions[coin]
	candles, _ := a.markCandles(coin)
	next, _ := FindCandle(candles, funding.Time)
	paid := signed(p.side, mul(mul(p.quantity, candles[next-1].Close), funding.Rate))
	p.margin, p.fundingPaid, p.fundedThrough = sub(p.margin, paid), add(p.fundingPaid, paid), funding.Time
	a.fundingPaid = add(a.fundingPaid, paid)
	// A payment at midnight belongs to the day that ends.
	a.book(coin, booking{p, whole(0), whole(0), signed(Sell, paid)}, dateOf(funding.Time.Add(-time.Nanosecond)))

	a.meet("funding paid by a "+p.direction(), paid.Sign() > 0)
	a.meet("funding received by a "+p.direction(), paid.Sign() < 0)
	a.meet("funding at midnight", funding.Time.Equal(funding.Time.Truncate(24*time.Hour)))
	a.meet("funding took a margin below zero", p.margin.Sign() < 0)
}
