package market

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
)

const (
	// historyDeadline is longer than a quote's, since no other source is waiting to be asked.
	historyDeadline = 10 * time.Second

	// An empty stretch is searched in long candles. Days are longer still, but OKX counts
	// those of UTC apart from its others, so their history need not be the same.
	scoutInterval = 4 * time.Hour
	scoutPages    = 5
	scoutDeadline = 3 * time.Second

	// fundingPage is about one request of hourly rates.
	fundingPage = 20 * day
)

var errHistoryDeadline = errors.New("no answer within 10s")

func withHistoryDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, historyDeadline, errHistoryDeadline)
}

// CandleSources names the sources in the order of preference for a pair's candles.
func (f *Feed) CandleSources(pair Pair) (names []string) {
	for _, v := range ownVenueFirst(f.Of(pair.Symbol.Market()).venues, pair) {
		names = append(names, v.Source)
	}
	return names
}

// A History is a Provider whose candles all come from one source, however slow or
// empty that is. It serves one call, on one coin.
type History struct {
	*Feed
	venue   *venue
	horizon time.Time
	// The first page is kept, because callers look at its start again.
	first      account.Page
	firstQuery CandleQuery
}

// History returns the history at one of the CandleSources, on the feed Of the coin's market.
func (f *Feed) History(source string) *History { return &History{Feed: f, venue: f.venueNamed(source)} }

// Candles is the feed's, in pages of as few requests as may be. A time that the source no longer keeps is empty.
func (h *History) Candles(
	ctx context.Context, pair Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	if h.market == account.Stocks {
		return h.stockPage(ctx, pair, CandleQuery{Interval: interval, From: from, To: to, forHistory: true})
	}
	return h.candles(ctx, pair, interval, from, to, pager{page: h.page, brief: true})
}

func (h *History) page(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	if err := checkNamesake(h.venue.Source, query.Symbol); err != nil {
		return account.Page{}, err
	}
	if query.Interval == h.firstQuery.Interval &&
		!query.From.Before(h.firstQuery.From) && !query.To.After(h.first.Through) {
		return cutPage(h.first, query.From, query.To), nil
	}
	ctx, cancel := withHistoryDeadline(ctx)
	defer cancel()
	query.forHistory = true
	page, err := h.venue.page(ctx, query, func() {})
	if b, isBlank := errors.AsType[*blank](err); isBlank {
		page, h.horizon, err = b.Page, b.horizon, nil
	}
	if err == nil && len(page.Candles) > 0 {
		err = pair.checkSameCoin(h.venue.Source, "price", page.Candles[0].Open)
	}
	if err == nil && h.firstQuery.Interval == 0 {
		h.first, h.firstQuery = page, query
	}
	return page, err
}

// Funding returns the first page of a perpetual's rates that were settled in [from, to), and
// where the next page starts, which is zero if there is none.
func (h *History) Funding(
	ctx context.Context, symbol account.Symbol, from, to time.Time,
) (rates []account.FundingRate, next time.Time, err error) {
	ctx, cancel := withHistoryDeadline(ctx)
	defer cancel()
	from, to = roundUp(from, time.Minute), roundUp(Earliest(to, h.now()), time.Minute)
	if to.Sub(from) > fundingPage {
		to, next = from.Add(fundingPage), from.Add(fundingPage)
	}
	rates, err = h.venue.rates(ctx, symbol, from, to)
	return slices.DeleteFunc(rates, func(r account.FundingRate) bool { return r.Time.Before(from) }), next, err
}

// Horizon is the time of the source's oldest candle, if it was asked for older ones than it keeps.
func (h *History) Horizon() time.Time { return h.horizon }

// SkipEmpty returns a time from which to read on, with no candle between from and it.
// It spares a download the thousands of empty pages before a coin was listed.
func (h *History) SkipEmpty(ctx context.Context, pair Pair, interval time.Duration, from, to time.Time) time.Time {
	if !h.horizon.IsZero() || SourceInterval(interval) >= scoutInterval {
		return Latest(from, h.horizon)
	}
	ctx, cancel := context.WithTimeout(ctx, scoutDeadline)
	defer cancel()
	reached := from.Truncate(scoutInterval)
	for range scoutPages {
		page, err := h.Candles(ctx, pair, scoutInterval, reached, to)
		if err != nil || !page.Through.After(reached) || !h.horizon.IsZero() {
			break // Only the short cut is lost. A failure that lasts shows on the next page.
		}
		if len(page.Candles) > 0 {
			reached = page.Candles[0].Time
			break
		}
		reached = page.Through
	}
	if !reached.Before(to) {
		return to
	}
	return Latest(from, reached.Truncate(interval))
}

// RetryAfter returns the whole seconds to wait after a failure, or 0 if waiting would not help.
func (h *History) RetryAfter(err error) time.Duration {
	failure, left := FailureIn(err), h.cache.waits(h.venue.key).RetryAfter.left(h.now())
	if failure.Kind == NoSuchPair || failure.Kind == Unusable || failure.Lasting && left == 0 {
		return 0
	}
	return max(time.Second, (left + time.Second - 1).Truncate(time.Second))
}
