package market

import (
	"slices"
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
	// PerpSources are those of perpetuals.
	PerpSources []PerpSource
	// StockSource may be nil. StockMaxAge is its MaxAge.
	StockSource StockSource
	StockMaxAge time.Duration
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
	// A feed's venues are of one market. That of spot passes the others on to perps and stocks.
	market           account.Market
	perps, stocks    *Feed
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
	f := newFeed(config, account.Spot)
	for _, source := range config.Sources {
		v := f.addVenue(source)
		v.source = source
	}
	f.perps = newFeed(config, account.Perps)
	for _, source := range config.PerpSources {
		v := f.perps.addVenue(source)
		v.source, v.perps, v.Traits = coinwise{source, v}, source, source.Traits()
		v.contracts.whole, v.marks.whole = v.WholeLists, v.WholeLists
	}
	config.MaxAge = config.StockMaxAge
	f.stocks = newFeed(config, account.Stocks)
	if source := config.StockSource; source != nil {
		f.stocks.addVenue(source).stocks = source
	}
	return f
}

func newFeed(config Config, market account.Market) *Feed {
	// UTC also drops the monotonic reading, which stands still while a laptop sleeps.
	now := func() time.Time { return config.Now().UTC() }
	return &Feed{
		market: market, maxAge: config.MaxAge, cacheFor: config.CacheFor,
		demo: config.Demo, cache: config.Cache, now: now,
	}
}

// addVenue gives an exchange the same key in every market, so that they share its rate limit and pauses.
func (f *Feed) addVenue(source interface{ Info() Info }) *venue {
	info := source.Info()
	v := &venue{
		Info: info, key: info.Source + " " + info.BaseURL,
		cache: f.cache, cacheFor: f.cacheFor, now: f.now, switchedOff: f.demo == DemoDown,
	}
	v.top, _ = source.(TopReader)
	f.venues = append(f.venues, v)
	return v
}

// Of returns the feed of a market's sources. Only Probe and History need it: the other methods go by the symbol.
func (f *Feed) Of(market account.Market) *Feed {
	switch {
	case market == account.Perps && f.perps != nil:
		return f.perps
	case market == account.Stocks && f.stocks != nil:
		return f.stocks
	}
	return f
}

// venueNamed returns nil if the feed has no such source.
func (f *Feed) venueNamed(source string) *venue {
	if i := slices.IndexFunc(f.venues, func(v *venue) bool { return v.Source == source }); i >= 0 {
		return f.venues[i]
	}
	return nil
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

// ownVenueFirst puts the venue that a pair is pinned to before the others.
func ownVenueFirst(venues []*venue, pair Pair) []*venue {
	if i := slices.IndexFunc(venues, func(v *venue) bool { return v.Source == pair.Venue }); i > 0 {
		return slices.Concat(venues[i:i+1], venues[:i], venues[i+1:])
	}
	return venues
}

// quoteVenues returns the order in which to ask for a quote. A perpetual's own venue is
// first even while it is paused, since no other has its mark.
func (f *Feed) quoteVenues(pair Pair) []*venue {
	if f.market == account.Perps {
		return ownVenueFirst(inAskingOrder(f.venues), pair)
	}
	return inAskingOrder(f.venues)
}
