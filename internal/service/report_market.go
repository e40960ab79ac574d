package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/market"
	"attest/internal/market/exchanges"
	"attest/internal/report"
	"attest/internal/settings"
)

// candleBudget is how long one account's report waits for an exchange's candles
// in all. It leaves room for settling inside a host's deadline.
const candleBudget = 12 * time.Second

// reportMarket is where the report on some books gets its prices.
func (c call) reportMarket(books desk.Books) report.Market {
	config, feed := c.desk.Settings, c.desk.Feed
	if books.State.Replay != nil || config.Broken != nil {
		pinned := c.desk.Market(books)
		return report.Market{Quotes: pinned.Quotes, Candles: report.Uncached(pinned.EachPage)}
	}
	// A report looks back, so each coin keeps to the venue of its last fill even once it is sold.
	pinned := market.NewPinned(feed)
	for symbol, position := range books.State.Positions {
		pinned.Pin(symbol, position.Source, position.Price)
	}
	sources, depth := sourcesOf(config.Market, books.State.Market)
	origin := func(symbol account.Symbol) report.Origin {
		return report.Origin{Feed: feed, Venue: cmp.Or(pinned.Pair(symbol).Venue, sources[0])}
	}
	return report.Market{
		Quotes:  pinned.Quotes,
		Candles: c.service.candles.Reader(within(candleBudget, pinned.EachPage), origin, books.Now),
		Pin:     pinned.Pin,
		Origin:  origin,
		Depth:   depth,
	}
}

// sourcesOf names a market's sources, and says how many candles they keep if that is limited.
func sourcesOf(config settings.Market, m account.Market) (names []string, depth int64) {
	if m == account.Perps {
		// Hyperliquid, the only one with a limit, keeps more than a report reads.
		return config.PerpSources, 0
	}
	if len(config.Sources) == 1 {
		depth = exchanges.Named(config.Sources[0]).History
	}
	return config.Sources, depth
}

// within lets a pager use up a budget of time, over all its calls.
func within(budget time.Duration, pages report.Pager) report.Pager {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page),
	) error {
		ctx, cancel := context.WithTimeout(ctx, budget)
		defer cancel()
		began := time.Now()
		err := pages(ctx, symbol, interval, from, to, use)
		budget -= time.Since(began)
		if err != nil && budget <= 0 {
			return errors.New("the exchanges were too slow; try a shorter period")
		}
		return err
	}
}
