package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/money"
	"attest/internal/report"
	"attest/internal/settings"
)

// candleBudget is how long one account's report waits for an exchange's candles
// in all. It leaves room for settling inside a host's deadline.
const candleBudget = budget(12 * time.Second)

// reportMarket is where the report on some books gets its prices.
func (c call) reportMarket(ctx context.Context, books desk.Books) report.Market {
	config, feed := c.desk.Settings, c.desk.Feed
	if books.State.Replay != nil || config.Broken != nil {
		pinned := c.desk.Market(books)
		return report.Market{
			Quotes: pinned.Quotes, Candles: report.Uncached(pinned.EachPage),
			Actions:  actionsFrom(pinned.ActionsOnly().EachPage).Until(books.Now),
			Calendar: c.desk.CalendarOf(ctx, books),
		}
	}
	if books.State.Market == account.Stocks {
		return c.liveStocks(books)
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
		Candles: c.service.candles.Reader(new(candleBudget).limit(pinned.EachPage), origin, books.Now),
		Pin:     pinned.Pin,
		Origin:  origin,
		Depth:   depth,
	}
}

// liveStocks is reportMarket for stocks, which have one source.
func (c call) liveStocks(books desk.Books) report.Market {
	pinned, cache, left := market.NewPinned(c.desk.Feed), &c.service.candles, new(candleBudget)
	for symbol := range books.State.Traded {
		pinned.Pin(symbol, alpaca.Name, money.Zero) // That saves asking whether it is listed.
	}
	origin := func(account.Symbol) report.Origin { return report.Origin{Feed: c.desk.Feed} }
	return report.Market{
		Quotes:  pinned.Quotes,
		Candles: cache.StockReader(left.limit(pinned.EachPage), origin, books.Now),
		Actions: cache.Actions(actionsFrom(left.limit(pinned.ActionsOnly().EachPage)), origin, books.Now),
		Origin:  origin,
	}
}

// actionsFrom gathers the splits and dividends of some pages, which may repeat them.
func actionsFrom(pages report.Pager) report.ActionPager {
	return func(
		ctx context.Context, symbol account.Symbol, from, to time.Time,
	) (all []account.CorporateAction, err error) {
		err = pages(ctx, symbol, 24*time.Hour, from, to, func(page account.Page) {
			all = appendLaterActions(all, page.Actions)
		})
		return all, err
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

// A budget is time that is left to wait for a source.
type budget time.Duration

// limit lets a pager use up the budget, over all its calls.
func (left *budget) limit(pages report.Pager) report.Pager {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page),
	) error {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(*left))
		defer cancel()
		began := time.Now()
		err := pages(ctx, symbol, interval, from, to, use)
		*left -= budget(time.Since(began))
		if err != nil && *left <= 0 {
			return errors.New("the exchanges were too slow; try a shorter period")
		}
		return err
	}
}
