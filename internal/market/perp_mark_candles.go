package market

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
)

// withMarks gives a page of trade candles the mark's. It ends the page where those are not to be had yet.
func (v *venue) withMarks(ctx context.Context, page account.Page, query CandleQuery) (account.Page, error) {
	if !v.MarkCandles {
		return page, nil
	}
	start := query.From
	for query.OfMark = true; query.From.Before(query.To); {
		marks, err := v.page(ctx, query, func() {})
		switch {
		case isForGood(err):
			return page, nil // The trade candles are all that there will ever be.
		case err != nil && query.From.Equal(start):
			return account.Page{}, fmt.Errorf("for the mark's candles: %w", err)
		case err != nil || !marks.Through.After(query.From):
			return cutPage(page, time.Time{}, query.From), nil //nolint:nilerr // The next page meets the fault.
		}
		page.Candles, query.From = addMarks(page.Candles, marks.Candles), marks.Through
	}
	return page, nil
}

// addMarks attaches mark candles to trade candles. Where nothing traded, a flat candle without volume carries the mark.
func addMarks(trades, marks []account.Candle) []account.Candle {
	for _, m := range marks {
		i, traded := slices.BinarySearchFunc(trades, m.Time, func(c account.Candle, t time.Time) int {
			return c.Time.Compare(t)
		})
		if !traded {
			flat := account.Candle{Time: m.Time, Open: m.Close, High: m.Close, Low: m.Close, Close: m.Close}
			trades = slices.Insert(trades, i, flat)
		}
		trades[i].Mark = &account.MarkCandle{Open: m.Open, High: m.High, Low: m.Low, Close: m.Close}
	}
	return trades
}
