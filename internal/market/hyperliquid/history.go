package hyperliquid

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

const (
	// candlePage keeps a request's weight at about twice the least.
	candlePage  = 1200
	fundingPage = 500
	// closingLag is how long after its close a candle with none after it counts as finished.
	closingLag = 5 * time.Second
)

type candleRow struct {
	Opens json.Number `json:"t"`
	// Closes is here so that "T" is not taken for "t".
	Closes json.Number `json:"T"`
	Open   json.Number `json:"o"`
	High   json.Number `json:"h"`
	Low    json.Number `json:"l"`
	Close  json.Number `json:"c"`
	Volume json.Number `json:"v"`
}

// Candles asks for a window of one page, and for the candle after it, since nothing marks the unfinished one.
func (c client) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	batch := market.Batch{Start: q.From, End: q.From.Add(min(candlePage*q.Interval, q.To.Sub(q.From)))}
	var reply []candleRow
	var err error
	batch.Clock, err = c.ask(ctx, question{"type": "candleSnapshot", "req": question{
		"coin": q.Symbol.Coin(), "interval": market.IntervalName(q.Interval),
		"startTime": millis(q.From), "endTime": millis(batch.End),
	}}, &reply)
	if err != nil {
		return market.Batch{}, err
	}
	rows := make([]rest.CandleRow, len(reply))
	for i, r := range reply {
		rows[i] = rest.CandleRow{r.Opens, r.Open, r.High, r.Low, r.Close, r.Volume}
	}
	if batch.Candles, err = rest.Candles(rows, time.Millisecond, 5); err != nil {
		return market.Batch{}, err
	}

	now := market.Earliest(q.Now, cmp.Or(batch.Clock, q.Now))
	finished := now.Add(-closingLag).Truncate(q.Interval)
	oldest := q.Now.Truncate(q.Interval).Add(-(reach - 1) * q.Interval)
	if n := len(batch.Candles); n > 0 {
		finished = market.Latest(finished, batch.Candles[n-1].Time)
		oldest = market.Earliest(oldest, batch.Candles[0].Time)
	}
	batch.End = market.Earliest(batch.End, finished)
	if oldest.After(q.From) {
		batch.Start, batch.Horizon = oldest, true
	}
	return batch, nil
}

// Funding is filled from the oldest end.
func (c client) Funding(ctx context.Context, symbol account.Symbol, from, to time.Time) (market.FundingBatch, error) {
	var rows []struct {
		Time json.Number `json:"time"`
		Rate string      `json:"fundingRate"`
	}
	_, err := c.ask(ctx, question{
		"type": "fundingHistory", "coin": symbol.Coin(), "startTime": millis(from), "endTime": millis(to),
	}, &rows)
	if err != nil {
		return market.FundingBatch{}, err
	}
	batch := market.FundingBatch{Start: from, End: to}
	for _, row := range rows {
		at, timeErr := rest.Time(row.Time.String())
		rate, rateErr := rest.Amount(row.Rate)
		if err := cmp.Or(timeErr, rateErr); err != nil {
			return market.FundingBatch{}, err
		}
		batch.Rates = append(batch.Rates, account.FundingRate{Time: at, Rate: rate})
	}
	if len(rows) >= fundingPage {
		batch.End = batch.Rates[len(rows)-1].Time.Add(time.Millisecond)
	}
	return batch, nil
}

func millis(t time.Time) int64 { return max(0, t.UnixMilli()) }
