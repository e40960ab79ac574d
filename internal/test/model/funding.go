package model

import (
	"sort"
	"time"
)

// payFunding pays the rates up to a time, for each coin those after its start and after its position last grew.
func (a *Account) payFunding(starts map[string]time.Time, through time.Time) {
	for coin, start := range starts {
		p := a.position(coin)
		if p.margin == nil {
			continue
		}
		// A rate goes with the candle that closes at its time, so it is behind if that one is.
		start = start.Add(time.Minute - 1).Truncate(time.Minute)
		rates, from := a.world.Contracts[Listing{p.venue, coin}].Funding, latest(start, latest(p.fundedThrough, p.grew))
		first := sort.Search(len(rates), func(i int) bool { return rates[i].Time.After(from) })
		for i := first; i < len(rates) && !rates[i].Time.After(through); i++ {
			a.pay(coin, rates[i])
		}
	}
}

func (a *Account) pay(coin string, funding Funding) {
	p := a.positions[coin]
	next, _ := FindCandle(a.world.Candles[coin], funding.Time)
	marks, _ := p.marksIn(a.world.Candles[coin][next-1])
	paid := signed(p.side, mul(mul(p.quantity, marks.Close), funding.Rate))
	p.margin, p.fundingPaid, p.fundedThrough = sub(p.margin, paid), add(p.fundingPaid, paid), funding.Time
	p.furthest = nil
	a.fundingPaid = add(a.fundingPaid, paid)
	// A payment at midnight belongs to the day that ends.
	a.book(coin, booking{p, whole(0), whole(0), signed(Sell, paid)}, dateOf(funding.Time.Add(-time.Nanosecond)))

	a.meet("funding paid by a "+p.direction(), paid.Sign() > 0)
	a.meet("funding received by a "+p.direction(), paid.Sign() < 0)
	a.meet("funding at midnight", funding.Time.Equal(funding.Time.Truncate(24*time.Hour)))
	a.meet("funding took a margin below zero", p.margin.Sign() < 0)
}
