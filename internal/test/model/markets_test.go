package model_test

import (
	"time"

	"attest/internal/market/synthetic"
	"attest/internal/test/model"
)

// A market is what differs between the simulations of spot, perps and stocks accounts.
type market struct {
	name          string
	perps, stocks bool
	venues, coins []string
	// Prices are percentages of a coin's usual one. Quotes lie at most swing from it.
	notablePercents     []int64
	swing, widestSpread int64
	// mostBacklog is how much history an ordinary call surely has time for. Zero is any.
	mostBacklog time.Duration
	// smallPage is the fewest candles in a page that settling can get by with. The minutes before a funding
	// have to come in one call.
	smallPage int
	// The usual run has so many steps, and must come to all the outcomes.
	operations int
	outcomes   []string
}

// No price is three times another, since the model does not know which quotes are too doubtful to start a day.
var spot = market{
	name: "spot", venues: []string{"okx", "kraken", "binance"}, coins: majorCoins,
	notablePercents: []int64{55, 80, 90, 95, 97, 99, 100, 101, 103, 105, 110, 120, 145}, swing: 45, widestSpread: 10,
	outcomes: spotOutcomes, operations: 3300, mostBacklog: 4 * day, smallPage: 1,
}

// The prices of perpetuals never jump by 20%, since the model does not know which marks are confirmed.
var perps = market{
	name: "perps", perps: true, venues: []string{model.OKX, model.Hyperliquid}, coins: majorCoins,
	notablePercents: []int64{93, 95, 97, 98, 99, 100, 101, 102, 103, 105, 107}, swing: 7, widestSpread: 1,
	outcomes: perpsOutcomes, operations: 1500, mostBacklog: 2 * time.Hour, smallPage: 20,
}

var stocks = market{
	name: "stocks", stocks: true, venues: []string{model.Alpaca}, coins: []string{"AAPL", "BRK.B", "F", "LINK"},
	notablePercents: []int64{80, 90, 95, 97, 99, 100, 101, 103, 105, 110, 120}, swing: 30, widestSpread: 1,
	outcomes: stocksOutcomes, operations: 1200, mostBacklog: 5 * day,
}

func (s *simulation) source(name string) *synthetic.Source {
	switch {
	case s.stocks:
		return s.Stocks.Source
	case s.perps:
		return s.Venues[name].Source
	}
	return s.Exchanges[name]
}

func (s *simulation) sources() (sources []*synthetic.Source) {
	for _, name := range s.venues {
		sources = append(sources, s.source(name))
	}
	return sources
}
