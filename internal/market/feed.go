package market

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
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
			recentLine: make(line, 1), historyLine: make(line, 1), mergedLine: make(line, 1),
		})
	}
	return f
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
	all := errors.Join(slices.Collect(maps.Values(causes))...)
	failure.CutShort = errors.Is(all, errCancelled) && !errors.Is(all, errDeadline)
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
