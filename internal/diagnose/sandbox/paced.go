package sandbox

import (
	"time"

	"attest/internal/market"
	"attest/internal/market/exchanges"
	"attest/internal/market/synthetic"
)

// BeLifelike gives each exchange the real one's pace, page size and reach, and a round trip
// of 150 ms. Calls then really wait, so a test runs in a synctest bubble, where that is free.
func (s *Sandbox) BeLifelike() error {
	pageSizes := map[string]int{"okx": 300, "kraken": 719, "binance": 999}
	perpPageSizes := map[string]int{"okx": 100, "hyperliquid": 1200}
	for _, real := range exchanges.All() {
		habits := synthetic.Habits{
			Pace: real.New(real.DefaultURL).Info().Pace, Delay: 150 * time.Millisecond, Reach: real.History,
		}
		if real.Name == "okx" {
			// Its tightest limit, held against all endpoints together.
			habits.Limit, habits.Window = 20, 2*time.Second
		}
		s.Exchanges[real.Name].SetHabits(habits)
		s.Exchanges[real.Name].SetPageSize(pageSizes[real.Name])
	}
	for _, real := range exchanges.Perps() {
		source := real.New(real.DefaultURL)
		s.Venues[real.Name].SetHabits(synthetic.Habits{
			Pace: source.Info().Pace, Delay: 150 * time.Millisecond, Reach: source.Traits().Reach,
		})
		s.Venues[real.Name].SetTolls(source.Toll)
		s.Venues[real.Name].SetPageSize(perpPageSizes[real.Name])
	}
	s.OpenCache = func() *market.Cache { return market.OpenCache(s.Home.Cache()) }
	return s.Restart()
}
