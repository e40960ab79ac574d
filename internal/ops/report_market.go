package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/report"
)

const (
	// candleBudget is how long one account's report waits for an exchange's
	// candles in all. It leaves room for settling inside a host's deadline.
	candleBudget = 12 * time.Second
	// krakenDepth is a little under the 720 candles of any length that Kraken keeps.
	krakenDepth = 700
)

// A candleOrigin is what decides whose candles a coin gets.
type candleOrigin struct {
	feed  *market.Feed
	venue string
}

// market is where the report on a broker's account gets its prices.
func (r *reporter) market(b *broker.Broker) report.Market {
	if b.Seen.State.Replay != nil || b.Settings.Broken != nil {
		return report.Market{Quotes: b.Quotes, Candles: report.Uncached(b.EachPage)}
	}
	feed := pinnedFeed{b.Feed, map[account.Symbol]market.Want{}}
	for symbol, position := range b.Seen.State.Positions {
		feed.pin(symbol, position.Source, position.Price)
	}
	m := report.Market{
		Quotes: feed.quotes,
		Candles: r.candles.Reader(within(candleBudget, feed.eachPage), func(symbol account.Symbol) any {
			return candleOrigin{b.Feed, cmp.Or(feed.want(symbol).Venue, b.Settings.Sources[0])}
		}),
		Filled: func(fill account.Filled) { feed.pin(fill.Order.Symbol, fill.Origin().Source, fill.Price) },
	}
	if slices.Equal(b.Settings.Sources, []string{"kraken"}) {
		m.Depth = krakenDepth
	}
	return m
}

// A pinnedFeed keeps each coin to the venue of its last fill, even once it is
// sold, so that a namesake elsewhere is not taken for it.
type pinnedFeed struct {
	feed   *market.Feed
	pinned map[account.Symbol]market.Want
}

func (f pinnedFeed) pin(symbol account.Symbol, venue string, price money.Amount) {
	f.pinned[symbol] = market.Want{Symbol: symbol, Venue: venue, LastPrice: price}
}

func (f pinnedFeed) want(symbol account.Symbol) market.Want {
	if want, pinned := f.pinned[symbol]; pinned {
		return want
	}
	return market.Want{Symbol: symbol}
}

func (f pinnedFeed) quotes(ctx context.Context, symbols []account.Symbol) account.Prices {
	wants := make([]market.Want, len(symbols))
	for i, symbol := range symbols {
		wants[i] = f.want(symbol)
	}
	return f.feed.Quotes(ctx, wants)
}

func (f pinnedFeed) eachPage(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page)) error {
	return broker.ReadPages(ctx, f.feed, f.want(symbol), interval, from, to, use)
}

// within lets a pager use up a budget of time, over all its calls.
func within(budget time.Duration, pages report.Pager) report.Pager {
	return func(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page)) error {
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
