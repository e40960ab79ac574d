package service

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

const defaultCandles = 30

func getCandles(ctx context.Context, c call) (reply, error) {
	symbol, limit := c.args.Symbol(), c.args.Count("limit", defaultCandles, api.MaxCandles)
	interval, err := market.ParseInterval(cmp.Or(c.args.Text("interval"), "1h"))
	if err != nil {
		c.args.Fail("%v", err)
	}
	from, to := c.args.Period()
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	if replay := books.State.Replay; replay != nil && !c.args.Has("interval") {
		interval = replay.Interval()
	}

	if unfinished := books.Now.Add(time.Millisecond - interval); to.IsZero() || to.After(unfinished) {
		to = unfinished
	}
	result := &api.Candles{
		Symbol: symbol, Interval: market.IntervalName(interval),
		Columns: []string{"time", "open", "high", "low", "close", "volume"}, Candles: []api.Candle{},
	}
	start, end := from, to
	if span := time.Duration(limit) * interval; from.IsZero() {
		// One more, in case the newest is not published yet.
		start = to.Add(-span - interval)
	} else if from.Add(span).Before(to) {
		end, result.Next = from.Add(span), from.Add(span)
	}
	err = c.desk.Market(books).EachPage(ctx, symbol, interval, start, end, func(page account.Page) {
		result.Source = cmp.Or(result.Source, page.Source)
		for _, candle := range page.Candles {
			result.Candles = append(result.Candles, api.Candle(candle))
		}
	})
	if err != nil {
		refusal := account.Refuse(account.NoQuote, "There are no candles for %s (%v). "+
			"Check the symbol and the interval, or try again %s.", symbol, err, books.State.WhenToRetry("shortly"))
		return reply{result: api.Reject(refusal), books: books}, ctx.Err()
	}
	result.Candles = result.Candles[max(0, len(result.Candles)-int(limit)):]
	result.Summarize()
	return reply{result: result, books: books}, nil
}
