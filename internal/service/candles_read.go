package service

import (
	"context"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

func (q candleRequest) answer(ctx context.Context) (*api.Candles, error) {
	span := min(time.Duration(q.limit), maxCandleSpan/q.interval) * q.interval
	start, end := q.from, market.Earliest(q.from.Add(span), q.to)
	if q.from.IsZero() {
		// One more, in case the newest is not published yet.
		start, end = q.to.Add(-span-q.interval), q.to
	}
	read := q.readAll
	if q.source != "" && q.history != nil && !q.from.IsZero() {
		read = q.readOnePage
	}
	result, err := read(ctx, start, end)
	if err != nil {
		return nil, err
	}
	if !q.nextOpening(result.Candles, result.Next).Before(q.to) {
		result.Next = time.Time{}
	}
	if spare := len(result.Candles) - q.limit; spare > 0 {
		result.Candles = result.Candles[spare:]
	} else if len(result.Candles) > 0 {
		whole, err := q.isWhole(ctx, result.Candles[0].Time)
		if err != nil {
			return nil, err
		} else if !whole {
			result.Candles = result.Candles[1:]
		}
	}
	return result, nil
}

// readAll reads the candles that open in [start, end), and warns wherever their source changes.
func (q candleRequest) readAll(ctx context.Context, start, end time.Time) (*api.Candles, error) {
	result, latestSource := q.emptyResult(), ""
	err := q.market.EachPage(ctx, q.symbol, q.interval, start, end, func(page account.Page) {
		if len(result.Candles) == 0 {
			result.Source, latestSource = page.Source, page.Source
		} else if len(page.Candles) > 0 && page.Source != latestSource {
			result.Warnings = append(result.Warnings, fmt.Sprintf("The source changes from %s to %s at %s.",
				latestSource, page.Source, market.Stamp(page.Candles[0].Time)))
			latestSource = page.Source
		}
		addCandles(result, page)
		if !page.Through.Before(end) {
			result.Next = end
		}
	})
	return result, err
}

func addCandles(result *api.Candles, page account.Page) {
	for _, candle := range page.Candles {
		result.Candles = append(result.Candles, api.Candle(candle))
	}
}

// nextOpening returns the earliest time at which a candle can open after a page that ends at end.
func (q candleRequest) nextOpening(page []api.Candle, end time.Time) time.Time {
	if len(page) == 0 {
		return end
	}
	return market.Latest(end, page[len(page)-1].Time.Add(q.interval))
}

// isWhole is false for a candle made of shorter ones if the coin's history begins inside it.
func (q candleRequest) isWhole(ctx context.Context, opened time.Time) (bool, error) {
	if q.interval == q.part() {
		return true, nil
	}
	opening, err := q.market.Page(ctx, q.symbol, q.part(), opened, opened.Add(q.part()))
	if err != nil || len(opening.Candles) > 0 {
		return true, err
	}
	// The missing part is only a gap if there are candles before it.
	since := opened.Add(-q.interval)
	if q.replay != nil {
		since = time.Unix(0, 0) // Files can have long gaps, and cost nothing to read.
	}
	earlier, err := q.market.Page(ctx, q.symbol, q.part(), since, opened)
	if err == nil && len(earlier.Candles) == 0 && q.history != nil {
		// A page of a download may begin just after an outage, which must not cost it a candle.
		earlier, err = q.market.Page(ctx, q.symbol, q.part(), opened.Add(-longOutage*q.part()), opened)
	}
	return len(earlier.Candles) > 0, err
}
