package binance

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"attest/internal/market"
	"attest/internal/market/rest"
)

const (
	pageSize     = 1000
	volumeColumn = 5
)

// Candles asks for one row more than it needs, and names no end. Binance does not
// mark the unfinished row, but a row with another after it is finished whatever
// the clocks say.
func (c client) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	var rows []rest.CandleRow
	clock, err := c.GetDated(ctx, "/api/v3/klines", url.Values{
		"symbol": {string(q.Symbol)}, "interval": {market.IntervalName(q.Interval)}, "startTime": {rest.Millis(q.From)},
		"limit": {fmt.Sprint(min(pageSize, int64(q.To.Sub(q.From)/q.Interval)+1))},
	}, &rows)
	if err != nil {
		return market.Batch{}, err
	}
	if rows == nil {
		return market.Batch{}, rest.Malformed()
	}
	batch := market.Batch{Start: q.From, End: q.To, Clock: clock}
	if batch.Candles, err = rest.Candles(rows, time.Millisecond, volumeColumn); err != nil || len(rows) == 0 {
		return batch, err
	}
	batch.End = batch.Candles[len(rows)-1].Time
	switch {
	case batch.End.Before(q.From):
		return market.Batch{}, rest.Broken("candles of another time than was asked for")
	case len(rows) == 1 && batch.End.Before(q.Published(clock)): // the last before a halt gets no successor
		batch.End = batch.End.Add(q.Interval)
	}
	return batch, nil
}
