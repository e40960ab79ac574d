package report

import (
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
	// holesStand is how long an exchange is believed that it has no candle for some time. It may yet add one.
	holesStand = 5 * time.Minute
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

type chunkKey struct {
	origin   any
	symbol   account.Symbol
	interval time.Duration
	start    int64
}

// A chunk has every candle from its start to through.
type chunk struct {
	lastUse int64

	mu      sync.Mutex
	begun   time.Time
	through time.Time
	candles []account.Candle
}

// Reader returns a reader that fetches only the candles which the cache lacks.
// Readers share a coin's candles where origin gives equal values for it.
func (c *CandleCache) Reader(pages Pager, origin func(account.Symbol) any, now time.Time) CandleReader {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
	) (read account.Page, err error) {
		read.Through = from
		span := chunkCandles * interval
		for start := from.Truncate(span); start.Before(to) && err == nil; start = start.Add(span) {
			k := c.chunk(chunkKey{origin(symbol), symbol, interval, start.Unix()})
			k.mu.Lock()
			hasHoles := start.Add(time.Duration(len(k.candles)) * interval).Before(k.through)
			if k.begun.IsZero() || hasHoles && now.Sub(k.begun) >= holesStand {
				k.begun, k.through, k.candles = now, start, nil
			}
			end := market.Earliest(start.Add(span), to)
			err = pages(ctx, symbol, interval, k.through, end, func(page account.Page) {
				k.candles, k.through = append(k.candles, page.Candles...), page.Through
			})
			for _, candle := range k.candles {
				if !candle.Time.Before(from) && candle.Time.Before(to) {
					read.Candles = append(read.Candles, candle)
				}
			}
			if !read.Through.Before(start) { // Otherwise an earlier chunk is incomplete.
				read.Through = market.Latest(from, market.Earliest(k.through, end))
			}
			k.mu.Unlock()
		}
		return read, err
	}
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
		c.chunks[key] = new(chunk)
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
	) (read account.Page, err error) {
		read.Through = from
		err = pages(ctx, symbol, interval, from, to, func(page account.Page) {
			read.Candles, read.Through = append(read.Candles, page.Candles...), page.Through
		})
		return read, err
	}
}
