package sandbox

import (
	"time"

	"attest/internal/account"
	"attest/internal/market/exchanges"
	"attest/internal/market/synthetic"
)

// newVenues stands in for each venue of perpetuals. As with the real ones, only OKX has mark candles.
func newVenues(now func() time.Time) map[string]*synthetic.Perps {
	venues := map[string]*synthetic.Perps{}
	for _, real := range exchanges.Perps() {
		venues[real.Name] = synthetic.NewPerps(real.Name, now, real.New(real.DefaultURL).Traits())
	}
	return venues
}

// PricePerp sets a perpetual's bid, ask and mark on every venue. An empty mark is the middle of the two.
func (s *Sandbox) PricePerp(coin, bid, ask, mark string) {
	for _, venue := range s.Venues {
		venue.Set(coin, bid, ask)
		venue.SetMark(coin, mark)
	}
}

// AddPerpCandles gives a perpetual minutes on every venue. The mark of one without a Mark moves as its trades do.
func (s *Sandbox) AddPerpCandles(coin string, candles ...account.Candle) {
	for _, venue := range s.Venues {
		venue.AddCandles(coin, candles...)
	}
}

// AddFunding gives a perpetual rates on every venue. Each is settled when the clock reaches its time.
func (s *Sandbox) AddFunding(coin string, rates ...account.FundingRate) {
	for _, venue := range s.Venues {
		venue.AddFunding(coin, rates...)
	}
}

// SetTiers gives a perpetual its tiers on every venue, before its first order.
func (s *Sandbox) SetTiers(coin string, tiers ...account.Tier) {
	for _, venue := range s.Venues {
		venue.SetTiers(coin, tiers...)
	}
}
