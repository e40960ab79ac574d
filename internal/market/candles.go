package market

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
)

// publishingLag is how long after its close a candle may still turn up.
const publishingLag = 2 * time.Minute

// Published returns the time before which every candle has had time to appear, by
// both this machine's clock and the source's, which may be zero.
func (q CandleQuery) Published(clock time.Time) time.Time {
	if clock.IsZero() {
		clock = q.Now
	}
	return Earliest(q.Now, clock).Add(-publishingLag).Truncate(q.Interval).UTC()
}

// Candles returns the first page of the finished candles that open in [from, to).
// The page's Through is at most to, and stays at from when there is nothing more
// yet. The error holds each source's reason for giving no page. An interval that
// the sources lack is made from the longest one that divides it.
func (f *Feed) Candles(
	ctx context.Context, pair Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	f = f.Of(pair.Symbol.Market())
	if f.market == account.Stocks {
		page, err := f.stockPage(ctx, pair, CandleQuery{Interval: interval, From: from, To: to})
		return page, f.stockFailure(err)
	}
	if pair.ToSettle && f.market == account.Perps {
		return f.candlesToSettle(ctx, pair, interval, from, to)
	}
	return f.candles(ctx, pair, interval, from, to, pager{page: f.page})
}

// A pager reads candles of the lengths that the sources have.
type pager struct {
	page func(context.Context, Pair, CandleQuery) (account.Page, error)
	// brief ends a page of longer candles as soon as it holds a whole one.
	brief bool
}

func (f *Feed) candles(
	ctx context.Context, pair Pair, interval time.Duration, from, to time.Time, p pager,
) (account.Page, error) {
	if MostCandles(interval) == 0 {
		return account.Page{}, fmt.Errorf("there are no candles of %s", IntervalName(interval))
	}
	query := CandleQuery{Symbol: pair.Symbol, Interval: interval, Now: f.now()}.between(from, to, interval)
	if !query.From.Before(query.To) {
		return query.nothingToAsk(from, to), nil
	}
	read := p.page
	if SourceInterval(interval) != interval {
		read = p.joinedPage
	}
	page, err := read(ctx, pair, query)
	if err != nil || !page.Through.After(query.From) {
		page.Through = from
		return page, err
	}
	page.Through = Earliest(page.Through, to)
	return page, nil
}

// between bounds a query by the finished steps of some length that open in [from, to).
func (q CandleQuery) between(from, to time.Time, step time.Duration) CandleQuery {
	q.From, q.To = roundUp(from, step), Earliest(roundUp(to, step), q.Now.Truncate(step))
	return q
}

// nothingToAsk is the page for a query that between left empty. It gets to the end only if no step opens before that.
func (q CandleQuery) nothingToAsk(from, to time.Time) account.Page {
	if from.Before(to) && !q.From.Before(to) {
		return account.Page{Through: to}
	}
	return account.Page{Through: from}
}

// A blank is an empty page that another source may be able to fill.
type blank struct {
	account.Page
	reason string
	// horizon is the time of the source's oldest candle, if the page is empty because it keeps none before that.
	horizon time.Time
}

func (b *blank) Error() string { return b.reason }

// page races the sources for a page.
func (f *Feed) page(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	f.cache.refresh(f.now)
	venues := ownVenueFirst(f.venues, pair)
	ask := func(ctx context.Context, v *venue, overdue func()) (account.Page, error) {
		page, err := f.sharedPage(ctx, v, query, overdue)
		switch {
		case err != nil:
			return page, err
		case len(page.Candles) > 0:
			return page, pair.checkSameCoin(v.Source, "price", page.Candles[0].Open)
		case v != venues[0] && page.Through.After(query.From):
			// A fallback source that has delisted the pair must not turn an outage into a gap.
			return page, &blank{Page: page, reason: "has no candles for that time"}
		}
		return page, nil
	}
	page, causes := raceFor(ctx, venues, pair.Symbol, ask)
	if causes == nil {
		return page, nil
	}
	if page, agreed := agreedGap(venues, pair.Symbol, causes); agreed {
		return page, nil
	}
	return account.Page{}, f.failure(causes)
}

// agreedGap returns the shortest blank, if every source that lists the coin gave one.
func agreedGap(venues []*venue, symbol account.Symbol, causes map[*venue]error) (gap account.Page, agreed bool) {
	for _, v := range venues {
		b, isBlank := errors.AsType[*blank](causes[v])
		switch {
		case isBlank && (!agreed || b.Through.Before(gap.Through)):
			gap, agreed = b.Page, true
		case !isBlank && KindOf(causes[v]) != NoSuchPair && checkNamesake(v.Source, symbol) == nil:
			return account.Page{}, false
		}
	}
	return gap, agreed
}

// cutPage returns a copy of the part of a page that opens in [from, to). A funding goes with the minute before it.
func cutPage(page account.Page, from, to time.Time) account.Page {
	page.Through = Earliest(page.Through, to)
	page.Candles = slices.DeleteFunc(slices.Clone(page.Candles), func(c account.Candle) bool {
		return c.Time.Before(from) || !c.Time.Before(to)
	})
	page.Funding = slices.DeleteFunc(slices.Clone(page.Funding), func(f account.FundingRate) bool {
		minute := f.Time.Add(-time.Minute)
		return minute.Before(from) || !minute.Before(to)
	})
	return page
}
