package replay

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay/candlefile"
)

// Gaps lists the times, longer than some length, in which one of a replay's coins has no candle close. For a
// stock, only the regular hours count towards that length. The gaps are in order of their start, and may overlap.
func Gaps(ctx context.Context, books *ledger.Ledger, im Imported, longerThan time.Duration) (gaps []Period, err error) {
	feed := Feed{books, im.Replay, im.End}
	for _, symbol := range im.Symbols {
		s, err := feed.seriesOf(ctx, symbol)
		if err != nil {
			return nil, err
		}
		last, isStock := im.Periods[symbol].From, symbol.Market() == account.Stocks
		noteClose := func(closed time.Time) bool {
			if closed.Sub(last) > longerThan && (!isStock || s.calendar().OpenTime(last, closed) > longerThan) {
				gaps = append(gaps, Period{last, closed})
			}
			last = closed
			return true
		}
		if isStock {
			err = feed.scanStock(ctx, s, im.First, func(row stockRow) bool { return noteClose(row.To) })
		} else {
			err = feed.scan(ctx, symbol, im.First, func(row *candlefile.Row) bool {
				return noteClose(time.Unix(row.Time+im.IntervalSeconds, 0).UTC())
			})
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(gaps, func(a, b Period) int { return a.From.Compare(b.From) })
	return gaps, nil
}
