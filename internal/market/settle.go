package market

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"attest/internal/account"
)

const (
	// reachMargin is how many of a venue's oldest candles are not counted on, as clocks differ.
	reachMargin = 5
	// closeLookBack is how far before a funding its last close is looked for, outside the page.
	closeLookBack = 100 * time.Minute
	// maxCloseLookUps ends a page whose fundings keep needing a request each.
	maxCloseLookUps = 4
)

// candlesToSettle is Candles for a perpetual's own venue alone, with the marks and the funding.
func (f *Feed) candlesToSettle(
	ctx context.Context, pair Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	v, err := f.settlingVenue(pair)
	if err != nil {
		return account.Page{Through: from}, err
	}
	if SourceInterval(interval) != interval {
		return account.Page{Through: from}, fmt.Errorf("there are no candles of %s to settle by", IntervalName(interval))
	}
	now := f.now()
	query := CandleQuery{
		Symbol: pair.Symbol, Interval: interval, Now: now, toSettle: true,
		From: roundUp(from, time.Minute), To: Earliest(roundUp(to, time.Minute), now.Truncate(time.Minute)),
	}
	if from.Before(to) && !query.From.Before(to) {
		return account.Page{Through: to}, nil // no minute opens in between
	}
	if !query.From.Before(query.To) {
		return account.Page{Through: from}, nil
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
	page, candles, err := v.finestPage(ctx, query)
	if err != nil || !page.Through.After(query.From) {
		return page, err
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
	marked.Funding = funding.value.rates
	marked = endPage(marked, query.From, funding.value.through, candles.Interval)
	if !marked.Through.After(query.From) {
		return marked, funding.value.wait
	}
	return v.priceFunding(ctx, marked, query.From, candles)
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
		whole := query
		whole.From = roundUp(query.From, query.Interval)
		whole.To = Earliest(roundUp(end, query.Interval), query.Now.Truncate(query.Interval))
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
			return cutPage(page, time.Time{}, query.From), nil
		}
		page.Candles, query.From = addMarks(page.Candles, marks.Candles), marks.Through
	}
	return page, nil
}

// isForGood reports whether asking again would bring the same failure.
func isForGood(err error) bool {
	failure, known := errors.AsType[*Failure](err)
	return known && failure.RetryAfter == 0 && (failure.Lasting || failure.Kind == NoSuchPair || failure.Kind == Unusable)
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
