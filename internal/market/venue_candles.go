package market

import (
	"context"
	"slices"

	"attest/internal/account"
)

// page reads one source's candles from the start of the query. A source that pages
// backwards may cut a reply short at that end, and is then asked for the rest.
func (v *venue) page(ctx context.Context, query CandleQuery, overdue func()) (account.Page, error) {
	if query.toSettle {
		return v.pageToSettle(ctx, query)
	}
	if err := v.learnName(ctx, query.Symbol, overdue); err != nil {
		return account.Page{}, err
	}
	batch, err := v.batch(ctx, query, overdue)
	if err != nil {
		return account.Page{}, err
	}
	through := Earliest(batch.End, query.Published(batch.Clock))
	page := account.Page{Origin: v.Origin, Candles: batch.Candles, Through: through}
	if batch.Horizon && batch.Start.After(query.From) {
		reason := "keeps no candles from before " + Stamp(batch.Start)
		empty := account.Page{Origin: v.Origin, Through: Earliest(batch.Start, query.To)}
		return account.Page{}, &blank{empty, reason, batch.Start.UTC()}
	}
	for batch.Start.After(query.From) {
		query.To = batch.Start
		if batch, err = v.batch(ctx, query, overdue); err != nil {
			return account.Page{}, err
		}
		if batch.End.Before(query.To) { // drop the candles that follow an unfinished one
			page.Candles, page.Through = nil, Earliest(page.Through, batch.End)
		}
		page.Candles = slices.Concat(batch.Candles, page.Candles)
	}
	if n := len(page.Candles); n > 0 && !page.Candles[n-1].Time.Before(page.Through) {
		page.Through = page.Candles[n-1].Time.Add(query.Interval)
	}
	return page, nil
}

// sendForCandles makes one request when there is a turn to spare.
func (v *venue) sendForCandles(ctx context.Context, query CandleQuery, overdue func()) (batch Batch, err error) {
	request := func(ctx context.Context) (err error) {
		batch, err = v.source.Candles(ctx, query)
		return err
	}
	deadline := withDeadline
	if query.forHistory {
		deadline = context.WithCancel
	}
	switch rows := int(query.To.Sub(query.From) / query.Interval); {
	case query.OfMark:
		err = v.sendSpare(ctx, v.perps.Toll(ForMarkCandles, rows), request)
	case v.perps != nil:
		err = v.sendPatiently(ctx, v.perps.Toll(ForCandles, rows), query.isRecent(), overdue, deadline, request)
	default:
		err = v.sendPatiently(ctx, v.Pace.Turns(1), query.isRecent(), overdue, deadline, request)
	}
	return batch, err
}

// batch makes one request, and keeps the finished candles that were asked for.
func (v *venue) batch(ctx context.Context, query CandleQuery, overdue func()) (Batch, error) {
	batch, err := v.sendForCandles(ctx, query, overdue)
	if err != nil {
		return Batch{}, err
	}
	batch.End = Earliest(batch.End, query.To)
	var kept []account.Candle
	for i, c := range batch.Candles {
		offGrid := !c.Time.Truncate(query.Interval).Equal(c.Time)
		if offGrid && query.forHistory {
			continue // Binance has such stretches after old outages. They count as gaps.
		}
		if offGrid || i > 0 && !c.Time.After(batch.Candles[i-1].Time) {
			return Batch{}, brokenCandle(c, "is out of step with the others")
		}
		if c.Time.Before(query.From) || !c.Time.Before(batch.End) {
			continue
		}
		if err := checkCandle(c); err != nil {
			return Batch{}, err
		}
		c.Time = c.Time.UTC()
		kept = append(kept, c)
	}
	batch.Candles = kept
	return batch, nil
}
