package market

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
)

// A DemoMode makes the feed fail on purpose, to show what attest then does.
type DemoMode string

// The values of the setting demo_feed.
const (
	DemoOff   DemoMode = "off"
	DemoStale DemoMode = "stale" // every quote is demoAge old
	DemoDown  DemoMode = "down"  // every source fails and nothing is sent
)

const demoAge = time.Minute

// Config is what a Feed is made of.
type Config struct {
	// Sources are asked in this order.
	Sources []Source
	// MaxAge is the age past which a quote is refused. CacheFor is how long after
	// its arrival a quote is reused. At zero, recent candles are not reused either.
	MaxAge, CacheFor time.Duration
	Demo             DemoMode
	// Cache defaults to one of the feed's own, in memory.
	Cache *Cache
	// Now defaults to the system's clock.
	Now func() time.Time
}

// A Feed gets quotes, books and candles from its sources. It is safe for concurrent use.
type Feed struct {
	venues           []*venue
	maxAge, cacheFor time.Duration
	demo             DemoMode
	cache            *Cache
	now              func() time.Time
	recent           recentCandles
}

// NewFeed returns a feed, without I/O. State that must outlive it is kept in its Cache.
func NewFeed(config Config) *Feed {
	switch {
	case config.Cache == nil || config.Demo == DemoDown:
		config.Cache = OpenCache("")
	case config.Demo == DemoStale:
		config.Cache = config.Cache.follower()
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	// UTC also drops the monotonic reading, which stands still while a laptop sleeps.
	now := func() time.Time { return config.Now().UTC() }
	f := &Feed{maxAge: config.MaxAge, cacheFor: config.CacheFor, demo: config.Demo, cache: config.Cache, now: now}
	for _, source := range config.Sources {
		info := source.Info()
		f.venues = append(f.venues, &venue{
			source: source, Info: info, key: info.Source + " " + info.BaseURL,
			cache: f.cache, now: now, switchedOff: f.demo == DemoDown,
		})
	}
	return f
}

// Quotes answers every pair with a quote, or with each source's reason for
// giving none.
func (f *Feed) Quotes(ctx context.Context, pairs []Pair) account.Prices {
	prices := account.Prices{
		Quotes:  make(map[account.Symbol]account.Quote, len(pairs)),
		Missing: map[account.Symbol]string{},
	}
	open := f.takeCached(distinct(pairs), prices)
	if len(open) > 0 {
		f.cache.refresh(f.now)
		open = f.takeCached(open, prices)
	}
	if len(open) > 0 {
		f.fetch(ctx, open, prices)
	}
	return prices
}

// AtHand returns the quotes that are in this process's memory, so it never waits. It
// reports whether it had them all.
func (f *Feed) AtHand(pairs ...Pair) (account.Prices, bool) {
	prices := account.Prices{Quotes: make(map[account.Symbol]account.Quote, len(pairs))}
	return prices, len(f.takeCached(pairs, prices)) == 0
}

// distinct keeps one pair per symbol. It prefers a pinned one, whose checks are stricter.
func distinct(pairs []Pair) []Pair {
	if len(pairs) < 2 {
		return pairs
	}
	bySymbol := make(map[account.Symbol]Pair, len(pairs))
	for _, pair := range pairs {
		if bySymbol[pair.Symbol].Venue == "" {
			bySymbol[pair.Symbol] = pair
		}
	}
	return slices.Collect(maps.Values(bySymbol))
}

// takeCached fills in the quotes that are in memory and returns the other pairs.
func (f *Feed) takeCached(pairs []Pair, prices account.Prices) (open []Pair) {
	now := f.now()
	for _, pair := range pairs {
		if quote, found := f.cached(pair, now); found {
			prices.Quotes[pair.Symbol] = quote
		} else {
			open = append(open, pair)
		}
	}
	return open
}

func (f *Feed) cached(pair Pair, now time.Time) (account.Quote, bool) {
	for _, v := range f.venues {
		kept := f.cache.quote(v.key, pair.Symbol)
		recent := span{Start: kept.Start, Length: f.cacheFor}.covers(now)
		if recent && checkNamesake(v.Source, pair.Symbol) == nil && f.check(pair, kept.Quote, now) == nil {
			return kept.Quote, true
		}
	}
	return account.Quote{}, false
}

// check decides whether a sound quote serves this pair at this time.
func (f *Feed) check(pair Pair, quote account.Quote, now time.Time) error {
	if err := checkAge(quote.Time, now, f.maxAge); err != nil {
		return err
	}
	return pair.checkSameCoin(quote.Source, "bid", quote.Bid)
}

func (f *Feed) fetch(ctx context.Context, pairs []Pair, prices account.Prices) {
	bySymbol := make(map[account.Symbol]Pair, len(pairs))
	for _, pair := range pairs {
		bySymbol[pair.Symbol] = pair
	}
	symbols := slices.Sorted(maps.Keys(bySymbol))
	quotes, causes := race(ctx, inAskingOrder(f.venues), symbols,
		func(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) quoteResults {
			results := f.askShared(ctx, v, symbols, overdue)
			for symbol, r := range results {
				if r.err == nil {
					r.err = f.check(bySymbol[symbol], r.value, f.now())
					results[symbol] = r
				}
			}
			return results
		})
	maps.Copy(prices.Quotes, quotes)
	for _, symbol := range symbols {
		if _, quoted := quotes[symbol]; !quoted {
			prices.Missing[symbol] = f.explain(causes[symbol])
		}
	}
}

// inAskingOrder puts the paused sources last, where they are asked only if no
// other gives an answer.
func inAskingOrder(venues []*venue) []*venue {
	var ready, paused []*venue
	for _, v := range venues {
		if v.paused() {
			paused = append(paused, v)
		} else {
			ready = append(ready, v)
		}
	}
	return append(ready, paused...)
}

// failure sums up why no source answered. Its kind is the one that they share, or Down.
func (f *Feed) failure(causes map[*venue]error) error {
	failure := &Failure{Kind: Down, Reason: f.explain(causes)}
	for i, v := range f.venues {
		if kind := KindOf(causes[v]); i == 0 {
			failure.Kind = kind
		} else if kind != failure.Kind {
			failure.Kind = Down
			break
		}
	}
	return failure
}

func (f *Feed) explain(causes map[*venue]error) string {
	if len(f.venues) == 0 {
		return "no price source is configured"
	}
	clauses := make([]string, len(f.venues))
	for i, v := range f.venues {
		clauses[i] = v.Source + ": " + causes[v].Error()
	}
	return strings.Join(clauses, "; ")
}
