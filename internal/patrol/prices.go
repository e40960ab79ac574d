package patrol

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/market"
)

// pagesAtOnce leaves most of an exchange's pace to the agents' own calls.
const pagesAtOnce = 4

// A venue is where some accounts get the prices of one market.
type venue struct {
	feed   *market.Feed
	market account.Market
	source string
}

// A watcher is a watch, with the post to wake.
type watcher struct {
	*watch
	post *post
}

// watchers are all those at one venue, by coin.
type watchers map[account.Symbol][]watcher

// lookAtPrices reads each watched coin's quote and new candles once, and marks the posts that they reach.
// Prices that cannot be had reach nobody. The candles wait for a later round.
func lookAtPrices(ctx context.Context, posts map[string]*post, now time.Time) {
	ctx, cancel := context.WithTimeout(ctx, roundLength)
	defer cancel()
	var (
		venues  sync.WaitGroup
		marking sync.Mutex // A post may have coins at several venues.
	)
	reach := func(p *post) {
		marking.Lock()
		defer marking.Unlock()
		p.isReached = true
	}
	for v, coins := range byVenue(posts) {
		venues.Go(func() {
			pinned := market.NewPinned(v.feed)
			for symbol, all := range coins {
				latest := slices.MaxFunc(all, func(a, b watcher) int { return a.post.visited.Compare(b.post.visited) })
				pinned.Pin(symbol, v.source, latest.pair.LastPrice)
			}
			coins.meetQuotes(ctx, pinned, reach)
			coins.meetCandles(ctx, pinned.ToSettle(), now.Truncate(time.Minute), reach)
		})
	}
	venues.Wait()
}

func byVenue(posts map[string]*post) map[venue]watchers {
	venues := map[venue]watchers{}
	for _, p := range posts {
		for i := range p.watches {
			w := &p.watches[i]
			v := venue{w.feed, w.pair.Symbol.Market(), w.pair.Venue}
			if venues[v] == nil {
				venues[v] = watchers{}
			}
			venues[v][w.pair.Symbol] = append(venues[v][w.pair.Symbol], watcher{w, p})
		}
	}
	return venues
}

func (coins watchers) meetQuotes(ctx context.Context, pinned market.Pinned, reach func(*post)) {
	for symbol, quote := range pinned.Quotes(ctx, slices.Collect(maps.Keys(coins))).Quotes {
		for _, w := range coins[symbol] {
			if !w.bounds.HoldQuote(symbol, quote) {
				reach(w.post)
			}
		}
	}
}

func (coins watchers) meetCandles(ctx context.Context, pinned market.Pinned, until time.Time, reach func(*post)) {
	var pages errgroup.Group
	pages.SetLimit(pagesAtOnce)
	for symbol, all := range coins {
		from := until
		all = slices.DeleteFunc(all, func(w watcher) bool { return w.candlesFrom.IsZero() })
		for _, w := range all {
			from = market.Earliest(from, w.candlesFrom)
		}
		if until.Sub(from) < time.Minute {
			continue
		}
		pages.Go(func() error {
			page, err := pinned.Page(ctx, symbol, time.Minute, from, until)
			for _, w := range all {
				if err == nil && page.Through.After(w.candlesFrom) {
					if !w.bounds.HoldPage(symbol, page, w.candlesFrom) {
						reach(w.post)
					}
					w.candlesFrom = page.Through
				}
			}
			return nil
		})
	}
	_ = pages.Wait() // None returns an error.
}
