package market

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
)

// freshenQuiet replaces each stale ticker with the top of its book, if that is newer.
func (f *Feed) freshenQuiet(ctx context.Context, v *venue, results quoteResults, asked time.Time, overdue func()) {
	olderThan := func(age time.Duration) []account.Symbol {
		// A ticker stamped since it was asked for is not quiet but slow, as the book would be.
		return stampedBefore(Earliest(f.now().Add(-age), asked.Truncate(time.Millisecond)), results)
	}
	if v.top == nil || f.demo == DemoStale || len(olderThan(f.maxAge)) == 0 {
		return
	}
	// Tickers that are nearly stale would go stale while the books are awaited.
	quiet := olderThan(max(f.maxAge-sourceDeadline, f.maxAge/2))
	tops := askEach(quiet, func(symbol account.Symbol) (top result[account.Book]) {
		var depth Depth
		top.err = v.send(ctx, v.Pace.toll(cmp.Or(v.Pace.TopInterval, v.Pace.Interval)), overdue, func() (err error) {
			depth, err = v.top.Top(ctx, symbol)
			return err
		})
		if top.err == nil {
			top.value, top.err = f.readBook(v, depth)
		}
		return top
	})
	for symbol, top := range tops {
		ticker := results[symbol].value
		switch stale := checkAge(ticker.Time, f.now(), f.maxAge); {
		case top.err == nil && top.value.Time.After(ticker.Time):
			results[symbol] = result[account.Quote]{value: top.value.Quote}
		case top.err != nil && stale != nil:
			results[symbol] = result[account.Quote]{err: unusable("%v, and for its book: %v", stale, top.err)}
		}
	}
}

func stampedBefore(cutoff time.Time, results quoteResults) (symbols []account.Symbol) {
	for symbol, r := range results {
		if r.err == nil && r.value.Time.Before(cutoff) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}
