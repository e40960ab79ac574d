package okx

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/market"
	"attest/internal/market/rest"
)

const (
	pageSize      = 300
	volumeColumn  = 5
	confirmColumn = 8
)

// Candles asks for a window of one page. OKX fills a reply from the newest end,
// so it vouches for nothing before its oldest row.
func (c client) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	window := pageSize * q.Interval
	batch := market.Batch{Start: q.From, End: q.From.Add(min(window, q.To.Sub(q.From)))}
	// The live endpoint silently ends 1,440 candles back. Leaving it well before
	// that allows for a wrong clock.
	path := "/api/v5/market/history-candles"
	if q.Now.Sub(q.From) <= window {
		path = "/api/v5/market/candles"
	}
	var reply envelope[rest.CandleRow]
	var err error
	batch.Clock, err = c.GetDated(ctx, path, url.Values{
		"instId": {pairID(q.Symbol)}, "bar": {bar(q.Interval)}, "limit": {strconv.Itoa(pageSize)},
		// "before" gives newer rows and "after" older ones, neither including its own time.
		"before": {rest.Millis(q.From.Add(-time.Millisecond))}, "after": {rest.Millis(batch.End)},
	}, &reply)
	if err != nil {
		return market.Batch{}, err
	}
	if reply.Code != "0" || reply.Data == nil {
		return market.Batch{}, rest.Malformed()
	}
	slices.Reverse(reply.Data)
	batch.Candles, err = rest.Candles(reply.Data, time.Millisecond, volumeColumn)
	if err != nil || len(batch.Candles) == 0 {
		return batch, err
	}
	batch.Start = batch.Candles[0].Time
	if !batch.Start.Before(batch.End) || batch.Candles[len(batch.Candles)-1].Time.Before(q.From) {
		return market.Batch{}, rest.Broken("candles of another time than was asked for")
	}
	for i, row := range reply.Data {
		if row[confirmColumn] == "" {
			return market.Batch{}, rest.Broken("a candle does not say whether it is finished")
		}
		if opens := batch.Candles[i].Time; row[confirmColumn] != "1" && opens.Before(batch.End) {
			batch.End = opens
		}
	}
	return batch, nil
}

// bar names an interval. A plain "1D" would be cut at midnight in Hong Kong.
func bar(interval time.Duration) string {
	return strings.NewReplacer("h", "H", "d", "Dutc").Replace(market.IntervalName(interval))
}
