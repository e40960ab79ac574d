package patrol

import (
	"context"
	"fmt"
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

// A look is one round's reading of prices, which goes on in several goroutines.
type look struct {
	mu     sync.Mutex
	quoted int
	// lacking lists the coins whose quote or candles could not be had.
	lacking []account.Symbol
}

// lookAtPrices reads each watched coin's quote and new candles once, and marks the posts that they reach.
// Prices that cannot be had reach nobody. The candles wait for a later round.
func lookAtPrices(ctx context.Context, posts map[string]*post, now time.Time) *look {
	var (
		l       look
		reading sync.WaitGroup
	)
	for v, coins := range byVenue(posts) {
		pinned := market.NewPinned(v.feed)
		for symbol, all := range coins {
			latest := slices.MaxFunc(all, func(a, b watcher) int { return a.post.visited.Compare(b.post.visited) })
			pinned.Pin(symbol, v.source, latest.pair.LastPrice)
		}
		reading.Go(func() { l.meetQuotes(ctx, pinned, coins) })
		reading.Go(func() { l.meetCandles(ctx, pinned.ToSettle(), coins, now.Truncate(time.Minute)) })
	}
	reading.Wait()
	return &l
}

func (l *look) fault() error {
	if len(l.lacking) == 0 {
		return nil
	}
	return fmt.Errorf("%w. The first such symbol is %s", errLags, slices.Min(l.lacking))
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

func (l *look) meetQuotes(ctx context.Context, pinned market.Pinned, coins watchers) {
	prices := pinned.Quotes(ctx, slices.Collect(maps.Keys(coins)))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.quoted, l.lacking = l.quoted+len(prices.Quotes), slices.AppendSeq(l.lacking, maps.Keys(prices.Missing))
	for symbol, quote := range prices.Quotes {
		for _, w := range coins[symbol] {
			w.post.isReached = w.post.isReached || !w.bounds.HoldQuote(symbol, quote)
		}
	}
}

// meetCandles starts requests for the length of a round, and lets each take the time that the feed allows.
func (l *look) meetCandles(ctx context.Context, pinned market.Pinned, coins watchers, until time.Time) {
	var pages errgroup.Group
	pages.SetLimit(pagesAtOnce)
	began := time.Now()
	for symbol, all := range coins {
		from := until
		for _, w := range all {
			if !w.candlesFrom.IsZero() {
				from = market.Earliest(from, w.candlesFrom)
			}
		}
		if until.Sub(from) >= time.Minute {
			pages.Go(func() error {
				if time.Since(began) < roundLength {
					page, err := pinned.Page(ctx, symbol, time.Minute, from, until)
					l.meetPage(symbol, all, page, err)
				}
				return nil
			})
		}
	}
	_ = pages.Wait() // None returns an error.
}

func (l *look) meetPage(symbol account.Symbol, all []watcher, page account.Page, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.lacking = append(l.lacking, symbol)
		return
	}
	for _, w := range all {
		if !w.candlesFrom.IsZero() && page.Through.After(w.candlesFrom) {
			w.post.isReached = w.post.isReached || !w.bounds.HoldPage(symbol, page, w.candlesFrom)
			w.candlesFrom = page.Through
		}
	}
}
