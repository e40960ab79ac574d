package replay

import (
	"context"
	"slices"
	"time"

	"attest/internal/ledger"
	"attest/internal/replay/candlefile"
)

// Gaps lists the times, longer than some length, in which one of a replay's coins has no candle close. They
// are in order of their start, and may overlap.
func Gaps(ctx context.Context, books *ledger.Ledger, im Imported, longerThan time.Duration) (gaps []Period, err error) {
	for _, symbol := range im.Symbols {
		last := im.Periods[symbol].From
		err := Feed{books, im.Replay, im.End}.scan(ctx, symbol, im.First, func(row *candlefile.Row) bool {
			closed := time.Unix(row.Time+im.IntervalSeconds, 0).UTC()
			if closed.Sub(last) > longerThan {
				gaps = append(gaps, Period{last, closed})
			}
			last = closed
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(gaps, func(a, b Period) int { return a.From.Compare(b.From) })
	return gaps, nil
}
