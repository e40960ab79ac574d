package market

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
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
	now := f.now()
	query := CandleQuery{
		Symbol: pair.Symbol, Interval: interval, Now: now,
		From: roundUp(from, interval), To: Earliest(roundUp(to, interval), now.Truncate(interval)),
	}
	if from.Before(to) && !query.From.Before(to) {
		return account.Page{Through: to}, nil // no candle opens in between
	}
	if !query.From.Before(query.To) {
		return account.Page{Through: from}, nil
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

// A blank is an empty page that another source may be able to fill.
type blank struct {
	account.Page
	reason string
	// horizon is the time of the source's oldest candle, if the page is empty because it keeps none before that.
	horizon time.Time
}

func (b *blank) Error() string { return b.reason }

func (f *Feed) page(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	f.cache.refresh(f.now)
	venues := f.candleVenues(pair)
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

// candleVenues puts a pinned coin's own venue first.
func (f *Feed) candleVenues(pair Pair) []*venue {
	if i := slices.IndexFunc(f.venues, func(v *venue) bool { return v.Source == pair.Venue }); i > 0 {
		return toFront(f.venues, i)
	}
	return f.venues
}

func toFront(venues []*venue, i int) []*venue {
	return slices.Concat(venues[i:i+1], venues[:i], venues[i+1:])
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

// page reads one source's candles from the start of the query. A source that pages
// backwards may cut a reply short at that end, and is then asked for the rest.
func (v *venue) page(ctx context.Context, query CandleQuery, overdue func()) (account.Page, error) {
	if query.toSettle {
		return v.pageToSettle(ctx, query)
	}
	if err := v.learnName(ctx, query.Symbol, overdue); err != nil {
		return account.Page{}, err
	}
	batch, err := v.batch(ctx, query, overdue)
	if err != nil {
		return account.Page{}, err
	}
	through := Earliest(batch.End, query.Published(batch.Clock))
	page := account.Page{Origin: v.Origin, Candles: batch.Candles, Through: through}
	if batch.Horizon && batch.Start.After(query.From) {
		reason := "keeps no candles from before " + batch.Start.UTC().Format(time.RFC3339)
		empty := account.Page{Origin: v.Origin, Through: Earliest(batch.Start, query.To)}
		return account.Page{}, &blank{empty, reason, batch.Start.UTC()}
	}
	for batch.Start.After(query.From) {
		query.To = batch.Start
		if batch, err = v.batch(ctx, query, overdue); err != nil {
			return account.Page{}, err
		}
		if batch.End.Before(query.To) { // drop the candles that follow an unfinished one
			page.Candles, page.Through = nil, Earliest(page.Through, batch.End)
		}
		page.Candles = slices.Concat(batch.Candles, page.Candles)
	}
	if n := len(page.Candles); n > 0 && !page.Candles[n-1].Time.Before(page.Through) {
		page.Through = page.Candles[n-1].Time.Add(query.Interval)
	}
	return page, nil
}

// sendForCandles makes one request when there is a turn to spare.
func (v *venue) sendForCandles(ctx context.Context, query CandleQuery, overdue func()) (batch Batch, err error) {
	request := func(ctx context.Context) (err error) {
		batch, err = v.source.Candles(ctx, query)
		return err
	}
	deadline := withDeadline
	if query.forHistory {
		deadline = context.WithCancel
	}
	switch rows := int(query.To.Sub(query.From) / query.Interval); {
	case query.OfMark:
		err = v.sendSpare(ctx, v.perps.Toll(ForMarkCandles, rows), request)
	case v.perps != nil:
		err = v.sendPatiently(ctx, v.perps.Toll(ForCandles, rows), query.isRecent(), overdue, deadline, request)
	default:
		err = v.sendPatiently(ctx, v.Pace.Turns(1), query.isRecent(), overdue, deadline, request)
	}
	return batch, err
}

// batch makes one request, and keeps the finished candles that were asked for.
func (v *venue) batch(ctx context.Context, query CandleQuery, overdue func()) (Batch, error) {
	batch, err := v.sendForCandles(ctx, query, overdue)
	if err != nil {
		return Batch{}, err
	}
	batch.End = Earliest(batch.End, query.To)
	var kept []account.Candle
	for i, c := range batch.Candles {
		offGrid := !c.Time.Truncate(query.Interval).Equal(c.Time)
		if offGrid && query.forHistory {
			continue // Binance has such stretches after old outages. They count as gaps.
		}
		if offGrid || i > 0 && !c.Time.After(batch.Candles[i-1].Time) {
			return Batch{}, brokenCandle(c, "is out of step with the others")
		}
		if c.Time.Before(query.From) || !c.Time.Before(batch.End) {
			continue
		}
		if err := checkCandle(c); err != nil {
			return Batch{}, err
		}
		c.Time = c.Time.UTC()
		kept = append(kept, c)
	}
	batch.Candles = kept
	return batch, nil
}

func checkCandle(c account.Candle) error {
	switch {
	case !isPrice(c.Open) || !isPrice(c.High) || !isPrice(c.Low) || !isPrice(c.Close):
		return brokenCandle(c, "has a number that is not a price")
	case c.Low.Above(money.Min(c.Open, c.Close)) || c.High.Below(money.Max(c.Open, c.Close)):
		return brokenCandle(c, "opens or closes outside its low and high")
	case !isSize(c.Volume):
		return brokenCandle(c, "has a volume that is not a quantity")
	}
	return nil
}

func brokenCandle(c account.Candle, fault string) error {
	return unusable("broken candles (that of %s %s)", c.Time.UTC().Format(time.RFC3339), fault)
}
