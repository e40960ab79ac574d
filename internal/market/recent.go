package market

import (
	"context"
	"errors"
	"sync"
	"time"

	"attest/internal/account"
)

// Together these bound a feed's recent candles at some tens of megabytes.
const (
	recentSpan     = 2 * time.Hour
	maxRecentPairs = 512
)

// recentCandles holds each pair's latest one-minute candles, so that accounts
// which settle the same minutes cost a source one request between them.
type recentCandles struct {
	mu    sync.Mutex
	pairs map[recentKey]*recentPair
}

type recentKey struct {
	venue    string
	symbol   account.Symbol
	toSettle bool
}

// A recentPair is what one source last said of one pair.
type recentPair struct {
	// page has every candle that opens between from and page.Through.
	from time.Time
	page account.Page
	// miss is the last query that brought nothing. It is not sent again while missed lasts.
	miss    CandleQuery
	missed  span
	failure error // nil if there was nothing more yet
	// request is set while the source is being asked.
	request *candleRequest
}

type candleRequest struct {
	overdue context.Context // ends when the source is overdue
	done    chan struct{}
}

func (q CandleQuery) isRecent() bool {
	return q.Interval == time.Minute && q.Now.Sub(q.From) <= recentSpan
}

// sharedPage reads a page from a venue. Callers share recent minutes, which are fetched only once.
func (f *Feed) sharedPage(ctx context.Context, v *venue, query CandleQuery, overdue func()) (account.Page, error) {
	if f.cacheFor <= 0 || !query.isRecent() {
		return v.page(ctx, query, overdue)
	}
	r := &f.recent
	r.mu.Lock()
	defer r.mu.Unlock()
	pair := r.pair(recentKey{v.key, query.Symbol, query.toSettle})
	for {
		switch request := pair.request; {
		case !query.From.Before(pair.from) && query.From.Before(pair.page.Through):
			return cutPage(pair.page, query.From, query.To), nil
		case pair.missed.covers(f.now()) && !query.From.Before(pair.miss.From) && !query.To.After(pair.miss.To):
			return account.Page{Origin: v.Origin}, pair.failure
		case ctx.Err() != nil:
			return account.Page{}, errCancelled
		case request == nil:
			return f.fetchRecent(ctx, v, pair, query, overdue)
		default:
			r.unlocked(func() { request.await(ctx, overdue) })
		}
	}
}

// fetchRecent fetches candles up to the present, so that later callers can use them
// too. It needs the lock of f.recent.
func (f *Feed) fetchRecent(
	ctx context.Context, v *venue, pair *recentPair, query CandleQuery, overdue func(),
) (page account.Page, err error) {
	late, markLate := context.WithCancel(context.Background())
	defer context.AfterFunc(late, overdue)()
	pair.request = &candleRequest{late, make(chan struct{})}
	wide := query
	wide.To = query.Now.Truncate(time.Minute)
	f.recent.unlocked(func() { page, err = v.page(ctx, wide, markLate) })
	close(pair.request.done)
	pair.request = nil

	switch {
	case err == nil && page.Through.After(query.From):
		pair.extend(wide, page)
	case ctx.Err() == nil && !errors.As(err, new(*blank)): // Neither would hold for another caller.
		pair.miss, pair.missed, pair.failure = wide, span{f.now(), f.cacheFor}, err
	}
	return cutPage(page, query.From, query.To), err
}

func (r *recentCandles) pair(key recentKey) *recentPair {
	if r.pairs[key] == nil {
		if r.pairs == nil || len(r.pairs) >= maxRecentPairs {
			r.pairs = map[recentKey]*recentPair{}
		}
		r.pairs[key] = new(recentPair)
	}
	return r.pairs[key]
}

func (r *recentCandles) unlocked(do func()) {
	r.mu.Unlock()
	defer r.mu.Lock()
	do()
}

func (q *candleRequest) await(ctx context.Context, overdue func()) {
	defer context.AfterFunc(q.overdue, overdue)()
	select {
	case <-q.done:
		// The request may have ended before AfterFunc could report that it was overdue.
		if q.overdue.Err() != nil {
			overdue()
		}
	case <-ctx.Done():
	}
}

// extend appends a page to the kept candles, or replaces them if it does not join on.
func (p *recentPair) extend(query CandleQuery, page account.Page) {
	if query.From.Before(p.from) || query.From.After(p.page.Through) {
		p.from, p.page = query.From, account.Page{}
	} else if oldest := query.To.Add(-recentSpan); p.from.Before(oldest) {
		p.from = oldest
	}
	kept := cutPage(p.page, p.from, query.From)
	page.Candles, page.Funding = append(kept.Candles, page.Candles...), append(kept.Funding, page.Funding...)
	p.page = page
}
