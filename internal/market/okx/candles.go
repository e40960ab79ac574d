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

// A series is one kind of candles: its endpoint, the rows in a reply, and two of their columns.
type series struct {
	endpoint                    string
	pageSize                    int
	volumeColumn, confirmColumn int
}

func (s series) window(q market.CandleQuery) time.Duration {
	return time.Duration(s.pageSize) * q.Interval
}

// isLive reports whether the live endpoint will do. It silently ends 1,440 candles
// back, and leaving it well before that allows for a wrong clock.
func (s series) isLive(q market.CandleQuery) bool { return q.Now.Sub(q.From) <= s.window(q) }

func (c client) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	s := series{endpoint: "candles", pageSize: 300, volumeColumn: 5, confirmColumn: 8}
	return c.candles(ctx, s, s.isLive(q), q)
}

// candles asks for a window of one page. OKX fills a reply from the newest end,
// so it vouches for nothing before its oldest row.
func (c client) candles(ctx context.Context, s series, live bool, q market.CandleQuery) (market.Batch, error) {
	batch := market.Batch{Start: q.From, End: q.From.Add(min(s.window(q), q.To.Sub(q.From)))}
	path := "/market/history-" + s.endpoint
	if live {
		path = "/market/" + s.endpoint
	}
	rows, clock, err := list[rest.CandleRow](ctx, c, path, url.Values{
		"instId": {pairID(q.Symbol)}, "bar": {bar(q.Interval)}, "limit": {strconv.Itoa(s.pageSize)},
		// "before" gives newer rows and "after" older ones, neither including its own time.
		"before": {rest.Millis(q.From.Add(-time.Millisecond))}, "after": {rest.Millis(batch.End)},
	})
	if err != nil {
		return market.Batch{}, err
	}
	batch.Clock = clock
	slices.Reverse(rows)
	batch.Candles, err = rest.Candles(rows, time.Millisecond, s.volumeColumn)
	if err != nil || len(batch.Candles) == 0 {
		return batch, err
	}
	batch.Start = batch.Candles[0].Time
	if !batch.Start.Before(batch.End) || batch.Candles[len(batch.Candles)-1].Time.Before(q.From) {
		return market.Batch{}, rest.Broken("candles of another time than was asked for")
	}
	for i, row := range rows {
		if row[s.confirmColumn] == "" {
			return market.Batch{}, rest.Broken("a candle does not say whether it is finished")
		}
		if opens := batch.Candles[i].Time; row[s.confirmColumn] != "1" && opens.Before(batch.End) {
			batch.End = opens
		}
	}
	return batch, nil
}

// bar names an interval. A plain "1D" would be cut at midnight in Hong Kong.
func bar(interval time.Duration) string {
	return strings.NewReplacer("h", "H", "d", "Dutc").Replace(market.IntervalName(interval))
}
