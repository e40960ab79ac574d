package sandbox

import (
	"time"

	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/market/synthetic"
)

const roundTrip = 150 * time.Millisecond

// documentedLimits are the exchanges' own. They take nothing from attest's pacing, which they are there to test.
var documentedLimits = map[string]synthetic.Habits{
	// The endpoints that spot and swaps share are held together against the tightest of their limits.
	"okx": {Limit: 20, Window: 2 * time.Second, OwnLimits: map[synthetic.Endpoint]int{
		synthetic.TopOfBook: 40, synthetic.MarkCandles: 20,
		synthetic.Marks: 10, synthetic.Tiers: 10, synthetic.Schedule: 10, synthetic.Funding: 10,
	}},
	"kraken":      {Limit: 1, Window: time.Second},
	"binance":     {Limit: 6000, Window: time.Minute, Weigh: weighAtBinance},
	"hyperliquid": {Limit: 1200, Window: time.Minute, Weigh: weighAtHyperliquid},
	alpaca.Name:   {Limit: 200, Window: time.Minute},
}

func weighAtBinance(endpoint synthetic.Endpoint, _ int) int {
	switch endpoint {
	case synthetic.Book:
		return 50
	case synthetic.Rules:
		return 20
	default:
		return 4
	}
}

func weighAtHyperliquid(endpoint synthetic.Endpoint, rows int) int {
	switch endpoint {
	case synthetic.Tickers, synthetic.Book, synthetic.TopOfBook:
		return 2
	case synthetic.Funding:
		return 20 + min(rows, 500)/20
	default:
		return 20 + rows/60
	}
}

// BeLifelike gives each source the real one's pace, rate limit, page size and reach, and a round trip of 150 ms.
// Calls then really wait, so a test runs in a synctest bubble, where that is free.
func (s *Sandbox) BeLifelike() error {
	pageSizes := map[string]int{"okx": 300, "kraken": 719, "binance": 999}
	for _, real := range exchanges.All() {
		imitate(s.Exchanges[real.Name], real.New(real.DefaultURL).Info(), pageSizes[real.Name], real.History)
	}
	pageSizes = map[string]int{"okx": 100, "hyperliquid": 1200}
	for _, real := range exchanges.Perps() {
		venue, source := s.Venues[real.Name], real.New(real.DefaultURL)
		imitate(venue.Source, source.Info(), pageSizes[real.Name], source.Traits().Reach)
		venue.SetTolls(source.Toll)
		venue.SetTraits(source.Traits())
	}
	stocks := alpaca.New(alpaca.Access{URL: alpaca.DefaultURL, KeyID: "id", SecretKey: "secret"})
	imitate(s.Stocks.Source, stocks.Info(), 10_000, 0)

	s.OpenCache = func() *market.Cache { return market.OpenCache(s.Home.Cache()) }
	return s.Restart()
}

func imitate(standIn *synthetic.Source, info market.Info, pageSize int, reach int64) {
	habits := documentedLimits[info.Source]
	habits.Pace, habits.Delay, habits.Reach = info.Pace, roundTrip, reach
	standIn.SetHabits(habits)
	standIn.SetPageSize(pageSize)
}
