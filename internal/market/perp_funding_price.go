package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
)

const (
	// closeLookBack is how far before a funding its last close is looked for, outside the page.
	closeLookBack = 100 * time.Minute
	// maxCloseLookUps ends a page whose fundings keep needing a request each.
	maxCloseLookUps = 4
)

// priceFunding gives each funding of a page the last close at its time. That must not depend on where
// the page begins or on the length of its candles, so the minutes before it are read if need be.
func (v *venue) priceFunding(
	ctx context.Context, page account.Page, from time.Time, candles CandleQuery,
) (account.Page, error) {
	lookUps := 0
	for i, funding := range page.Funding {
		last, found := lastClosed(page.Candles, candles.Interval, funding.Time)
		minutes := CandleQuery{
			Symbol: candles.Symbol, Interval: time.Minute, Now: candles.Now,
			From: funding.Time.Add(-closeLookBack), To: funding.Time,
		}
		onTheGrid := funding.Time.Truncate(candles.Interval).Equal(funding.Time)
		if (!found || !onTheGrid) && !minutes.From.Before(v.oldestKept(minutes)) {
			shorter := endPage(page, from, funding.Time.Add(-time.Minute), candles.Interval)
			if lookUps++; lookUps > maxCloseLookUps && shorter.Through.After(from) {
				return shorter, nil
			}
			before, err := v.markedMinutes(ctx, minutes)
			if err != nil {
				return account.Page{}, err
			}
			if len(before) > 0 {
				last = before[len(before)-1]
			}
		}
		if page.Funding[i].Mark = last.Close; last.Mark != nil {
			page.Funding[i].Mark = last.Mark.Close
		}
	}
	return page, nil
}

// lastClosed returns the last of some candles that had closed at a time.
func lastClosed(candles []account.Candle, interval time.Duration, at time.Time) (last account.Candle, found bool) {
	for _, candle := range slices.Backward(candles) {
		if !candle.Time.Add(interval).After(at) {
			return candle, true
		}
	}
	return last, false
}

// markedMinutes reads all the minutes of a short stretch that have been published, with their marks.
func (v *venue) markedMinutes(ctx context.Context, query CandleQuery) (minutes []account.Candle, err error) {
	for query.From.Before(query.To) {
		page, err := v.page(ctx, query, func() {})
		if err == nil {
			read := query
			read.To = page.Through
			page, err = v.withMarks(ctx, page, read)
		}
		if err != nil || !page.Through.After(query.From) {
			return minutes, err
		}
		minutes, query.From = append(minutes, page.Candles...), page.Through
	}
	return minutes, nil
}
