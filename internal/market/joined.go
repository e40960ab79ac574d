package market

import (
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
// because a source's page can end inside a candle. It ends where the source changes,
// so that the page's origin holds for its candles.
func (p pager) joinedPage(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	parts := query
	parts.Interval = SourceInterval(query.Interval)
	parts.To = Earliest(query.To, query.From.Add(time.Duration(MostCandles(query.Interval))*query.Interval))
	var joined account.Page
	hasWholeCandle := func() bool { return parts.From.Sub(query.From) >= query.Interval }
	for parts.From.Before(parts.To) && (!p.brief || !hasWholeCandle()) {
		page, err := p.page(ctx, pair, parts)
		if err != nil {
			return account.Page{}, err
		}
		if !page.Through.After(parts.From) {
			break // the rest is not published yet
		}
		if len(joined.Candles) == 0 {
			joined.Origin = page.Origin
		} else if len(page.Candles) > 0 && page.Source != joined.Source && hasWholeCandle() {
			break
		}
		joined.Candles = append(joined.Candles, page.Candles...)
		parts.From = page.Through
	}
	joined.Candles = Aggregate(joined.Candles, query.Interval)
	joined.Through = parts.From.Truncate(query.Interval)
	return cutPage(joined, query.From, joined.Through), nil
}
