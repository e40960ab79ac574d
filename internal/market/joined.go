package market

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
)

// MaxSourceCandles bounds the sources' candles that one answer is made from. It is 34 requests to OKX.
const MaxSourceCandles = 10_000

// MostCandles is how many live candles of a length fit in one answer, or 0 if none can be made.
func MostCandles(interval time.Duration) int {
	part := SourceInterval(interval)
	if part == 0 {
		return 0
	}
	return int(MaxSourceCandles / (interval / part))
}

// joinedPage makes a page out of shorter candles. It reads all the parts at once,
// because a source's page can end inside a candle.
func (f *Feed) joinedPage(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	parts := query
	parts.Interval = SourceInterval(query.Interval)
	parts.To = Earliest(query.To, query.From.Add(time.Duration(MostCandles(query.Interval))*query.Interval))
	var joined account.Page
	for parts.From.Before(parts.To) {
		page, err := f.page(ctx, pair, parts)
		if err != nil {
			return account.Page{}, err
		}
		if !page.Through.After(parts.From) {
			break // the rest is not published yet
		}
		joined.Origin = cmp.Or(joined.Origin, page.Origin)
		joined.Candles = append(joined.Candles, page.Candles...)
		parts.From = page.Through
	}
	joined.Candles = Aggregate(joined.Candles, query.Interval)
	joined.Through = parts.From.Truncate(query.Interval)
	return cutPage(joined, query.From, joined.Through), nil
}
