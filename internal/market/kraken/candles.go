package kraken

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"attest/internal/market"
	"attest/internal/market/rest"
)

const (
	keptRows     = 720
	volumeColumn = 6
)

// Candles asks for all that Kraken keeps, which is one reply. With "since", a gap
// at that time would look the same as the end of its history.
func (c client) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	var rows []rest.CandleRow
	clock, err := c.getPair(ctx, "OHLC", q.Symbol, url.Values{"interval": {fmt.Sprint(q.Interval.Minutes())}}, &rows)
	if err != nil {
		return market.Batch{}, err
	}
	candles, err := rest.Candles(rows, time.Second, volumeColumn)
	if err != nil {
		return market.Batch{}, err
	}
	batch := market.Batch{Candles: candles, Horizon: true, Clock: clock}
	if len(candles) == 0 {
		batch.Start, batch.End = q.Published(clock).Add(-keptRows*q.Interval), q.To
	} else {
		batch.Start, batch.End = candles[0].Time, candles[len(candles)-1].Time // the last row is never finished
	}
	return batch, nil
}
