package report

import (
	"cmp"
	"context"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

const (
	// chunkCandles is what one request to an exchange can bring.
	chunkCandles = 300
	maxChunks    = 150
	// recheckAfter is how long doubtful candles stand before the exchange is asked again.
	recheckAfter = 5 * time.Minute
)

// A CandleCache keeps the finished candles that were used last, so that a
// process fetches each once. The zero value is ready, and safe for concurrent use.
type CandleCache struct {
	mu     sync.Mutex
	chunks map[chunkKey]*chunk
	uses   int64
}

// A Pager hands over the finished candles that open in [from, to), page by page.
type Pager func(
	ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page),
) error

// An Origin is whose candles a coin should get.
type Origin struct {
	Feed  *market.Feed
	Venue string
}

type chunkKey struct {
	origin   Origin
	symbol   account.Symbol
	interval time.Duration
	start    time.Time
	// edition is set for what a stock's source may yet change. A chunk with no interval holds actions.
	edition time.Time
}

type chunk struct {
	lastUse int64

	mu sync.Mutex
	fetched
}

// fetched has every candle from a chunk's start to through.
type fetched struct {
	candles []account.Candle
	actions []account.CorporateAction
	through time.Time
	// doubted is when they became doubtful, if they are.
	doubted time.Time
}

// Reader returns a reader that fetches only the candles which the cache lacks.
// Readers share a coin's candles where they agree on its origin.
func (c *CandleCache) Reader(pages Pager, origin func(account.Symbol) Origin, now time.Time) CandleReader {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
	) (read Candles, err error) {
		read.Through = from
		span := chunkCandles * interval
		if symbol.Market() == account.Stocks && interval < day {
			span = week // They are made of minutes, of which a request brings that many.
		}
		for start := from.Truncate(span).UTC(); start.Before(to) && err == nil; start = start.Add(span) {
			key := chunkKey{origin: origin(symbol), symbol: symbol, interval: interval, start: start}
			end := market.Earliest(start.Add(span), to)
			var got fetched
			got, err = c.chunk(key).reach(ctx, pages, key, end, now)
			read.add(got.candles, from, to)
			if !read.Through.Before(start) { // Otherwise an earlier chunk is incomplete.
				read.Through = market.Latest(from, market.Earliest(got.through, end))
			}
			read.Doubtful = read.Doubtful || !got.doubted.IsZero()
		}
		return read, err
	}
}

// add takes those of some later candles that open in [from, to).
func (read *Candles) add(candles []account.Candle, from, to time.Time) {
	for _, candle := range candles {
		if !candle.Time.Before(from) && candle.Time.Before(to) {
			read.List = append(read.List, candle)
		}
	}
}

// reach brings a chunk up to a time. Doubtful candles are replaced in due course, unless that fails.
func (k *chunk) reach(ctx context.Context, pages Pager, key chunkKey, end, now time.Time) (fetched, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.doubted.IsZero() && now.Sub(k.doubted) >= recheckAfter {
		if again := (fetched{through: key.start}); again.extend(ctx, pages, key, end, now) == nil {
			k.fetched = again
		}
	}
	err := k.extend(ctx, pages, key, end, now)
	return k.fetched, err
}

func (f *fetched) extend(ctx context.Context, pages Pager, key chunkKey, end, now time.Time) error {
	return pages(ctx, key.symbol, key.interval, f.through, end, func(page account.Page) {
		f.candles, f.through = append(f.candles, page.Candles...), page.Through
		if key.symbol.Market() == account.Stocks {
			return // It has one source, and no candle while it does not trade.
		}
		hasHoles := key.start.Add(time.Duration(len(f.candles)) * key.interval).Before(f.through)
		if hasHoles || len(page.Candles) > 0 && page.Source != key.origin.Venue {
			f.doubted = cmp.Or(f.doubted, now)
		}
	})
}

func (c *CandleCache) chunk(key chunkKey) *chunk {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.chunks == nil {
		c.chunks = map[chunkKey]*chunk{}
	}
	if c.chunks[key] == nil {
		if len(c.chunks) == maxChunks {
			c.evict()
		}
		c.chunks[key] = &chunk{fetched: fetched{through: key.start}}
	}
	c.uses++
	c.chunks[key].lastUse = c.uses
	return c.chunks[key]
}

func (c *CandleCache) evict() {
	oldest, lastUse := chunkKey{}, c.uses
	for key, k := range c.chunks {
		if k.lastUse <= lastUse {
			oldest, lastUse = key, k.lastUse
		}
	}
	delete(c.chunks, oldest)
}

// Uncached returns a reader that keeps nothing, for candles that are cheap to read again.
func Uncached(pages Pager) CandleReader {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
	) (read Candles, err error) {
		read.Through = from
		err = pages(ctx, symbol, interval, from, to, func(page account.Page) {
			read.List, read.Through = append(read.List, page.Candles...), page.Through
		})
		return read, err
	}
}
