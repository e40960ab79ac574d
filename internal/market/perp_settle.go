package market

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"attest/internal/account"
)

// reachMargin is how many of a venue's oldest candles are not counted on, as clocks differ.
const reachMargin = 5

// candlesToSettle is Candles for a perpetual's own venue alone, with the marks and the funding.
func (f *Feed) candlesToSettle(
	ctx context.Context, pair Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	v, err := f.settlingVenue(pair)
	if err != nil {
		return account.Page{Through: from}, err
	}
	if SourceInterval(interval) != interval {
		return account.Page{Through: from}, fmt.Errorf("there are no %s candles to settle by", IntervalName(interval))
	}
	query := CandleQuery{Symbol: pair.Symbol, Interval: interval, Now: f.now(), toSettle: true}
	if query = query.between(from, to, time.Minute); !query.From.Before(query.To) {
		return query.nothingToAsk(from, to), nil
	}
	f.cache.refresh(f.now)
	page, err := f.sharedPage(ctx, v, query, func() {})
	if err != nil {
		return account.Page{Through: from}, failureOf([]*venue{v}, map[*venue]error{v: err})
	}
	if !page.Through.After(query.From) {
		return account.Page{Origin: v.Origin, Through: from}, nil
	}
	return cutPage(page, from, to), nil
}

// settlingVenue returns a pair's own venue or, if it has none yet, the first.
func (f *Feed) settlingVenue(pair Pair) (*venue, error) {
	switch v := f.venueNamed(pair.Venue); {
	case v != nil:
		return v, nil
	case pair.Venue != "":
		return nil, unusable("%s: not asked (it is not in the setting perp_sources)", Excerpt(pair.Venue))
	case len(f.venues) == 0:
		return nil, f.failure(nil)
	}
	return f.venues[0], nil
}

// pageToSettle reads the candles, marks and funding of a stretch of whole minutes, as far as all three are known.
func (v *venue) pageToSettle(ctx context.Context, query CandleQuery) (account.Page, error) {
	defer v.awaitOtherPages(ctx, query)()
	page, candles, err := v.finestPage(ctx, query)
	if err != nil {
		return page, err
	}
	if !page.Through.After(query.From) {
		return page, v.checkNothingOwed(ctx, query)
	}
	candles.To = page.Through
	page.Through = Earliest(page.Through, query.To)

	var funding result[settledFunding]
	var group sync.WaitGroup
	group.Go(func() { funding.value, funding.err = v.fundingToSettle(ctx, query, page.Through) })
	marked, err := v.withMarks(ctx, page, candles)
	group.Wait()
	if err = cmp.Or(err, funding.err); err != nil {
		return account.Page{}, err
	}
	marked.Funding, marked.Overdue = funding.value.rates, funding.value.overdue
	marked = endPage(marked, query.From, funding.value.through, candles.Interval)
	switch {
	case marked.Through.After(query.From):
		return v.priceFunding(ctx, marked, query.From, candles)
	case funding.value.wait != nil:
		return marked, funding.value.wait
	}
	return marked, v.checkNothingOwed(ctx, query)
}

// awaitOtherPages has pages read one at a time while a limit that candles and funding share runs short.
// Otherwise the candles of several coins could take all of a call's turns, and leave none for their funding.
func (v *venue) awaitOtherPages(ctx context.Context, query CandleQuery) (done func()) {
	if toll := v.perps.Toll(ForFunding, 0); toll.Limit != v.perps.Toll(ForCandles, 0).Limit || !v.isBusy(toll) {
		return func() {}
	}
	pages, _ := v.pageLines.LoadOrStore(query.isRecent(), make(line, 1))
	return pages.(line).reachFront(ctx)
}

// endPage cuts a page short, without leaving a part of a candle on either side of the cut.
func endPage(page account.Page, from, end time.Time, interval time.Duration) account.Page {
	if !end.Before(page.Through) {
		return cutPage(page, from, page.Through)
	}
	return cutPage(page, from, Latest(from, end.Truncate(interval)))
}

// finestPage reads trade candles of the length that was asked for or, if the venue no longer
// has those, of the shortest that it has. It also returns the query that they answer.
func (v *venue) finestPage(ctx context.Context, query CandleQuery) (account.Page, CandleQuery, error) {
	asked, end := query.Interval, query.To
	query.toSettle = false
	for _, name := range Intervals() {
		if query.Interval = readLength(name); query.Interval < asked {
			continue
		}
		whole := query.between(query.From, end, query.Interval)
		if oldest := v.oldestKept(query); whole.From.Before(oldest) {
			end = Earliest(end, oldest) // From there on, finer candles will do.
			continue
		}
		page := account.Page{Origin: v.Origin, Through: Earliest(whole.From, query.To)}
		var err error
		if whole.From.Before(whole.To) {
			page, err = v.page(ctx, whole, func() {})
		}
		if b, isBlank := errors.AsType[*blank](err); isBlank {
			end = Earliest(end, b.horizon)
			continue
		}
		page.Coarse = query.Interval != asked
		return page, whole, err
	}
	return account.Page{}, query, unusable("keeps no candles from %s", Stamp(query.From))
}

// oldestKept returns the opening time of the oldest candle of a query's length that the venue surely has.
func (v *venue) oldestKept(query CandleQuery) time.Time {
	if v.Reach == 0 {
		return time.Time{}
	}
	return query.Now.Truncate(query.Interval).Add(-time.Duration(v.Reach-reachMargin) * query.Interval)
}
