package market

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/nyse"
)

const (
	// minutesPage is the stretch that a page of minutes covers. With the extended hours, it fits in one reply.
	minutesPage = week
	// fewDays is the longest stretch whose days are made of minutes. The source's daily bar closes with the
	// auction, a few cents from the last minute, and a day's start has to agree with the last close.
	fewDays = 10 * day
	// leadIn is how far before a page its minutes are read, to see that the session had begun to trade.
	leadIn = 5 * time.Minute
)

// sessionCandle returns when the stock's candle opens that is under way at a time or, outside the hours,
// comes next. Candles are cut at UTC as a coin's are, but open no earlier than a session.
func sessionCandle(t time.Time, interval time.Duration) time.Time {
	return tradingFrom(tradingFrom(t).Truncate(interval))
}

// EndOfCandle returns a time at which the candle that opens at t is over, and the next has not begun.
func EndOfCandle(t time.Time, interval time.Duration) time.Time {
	return t.Truncate(interval).Add(interval)
}

// StockCandlesFinalBefore returns a time before which no live candle opens that may yet change. Later ones are
// made of one exchange's minutes until all exchanges' can be had, and later days of minutes until they have
// a daily bar.
func StockCandlesFinalBefore(interval time.Duration, now time.Time) time.Time {
	if interval%day == 0 {
		return nyse.Latest(now.Add(-day)).Opens.Truncate(day)
	}
	return now.Add(-tapeDelay).Truncate(interval)
}

// ManyDays is a stretch whose days are always the source's daily bars, as far as those are final.
const ManyDays = fewDays + week

// stockPage is Candles for a stock. The query's bounds may be any instants.
func (f *Feed) stockPage(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	nothing := account.Page{Through: query.From}
	if SourceInterval(query.Interval) == 0 {
		return nothing, fmt.Errorf("there are no candles of %s", IntervalName(query.Interval))
	}
	v, err := f.stockVenue()
	if err != nil {
		return nothing, err
	}
	query.Symbol, query.Now = pair.Symbol, f.now()
	if query.To = Earliest(query.To, query.Now); !query.From.Before(query.To) {
		return nothing, nil
	}
	f.cache.refresh(f.now)
	page := account.Page{Origin: v.Origin, Through: query.To}
	if !pair.ActionsOnly {
		if page, err = v.stockCandles(ctx, pair, query); err != nil {
			return nothing, err
		}
	}
	if pair.ToSettle && page.Through.After(query.From) {
		if page.Actions, err = v.actionsOfPage(ctx, pair, page, query.From); err != nil {
			return nothing, fmt.Errorf("its splits and dividends could not be looked up: %w", err)
		}
	}
	return page, nil
}

// actionsOfPage also has those of the days before the page, in case the source was late with one.
func (v *venue) actionsOfPage(
	ctx context.Context, pair Pair, page account.Page, from time.Time,
) (actions []account.CorporateAction, err error) {
	since := from.Add(-lateActions)
	switch opens := tradingFrom(from); {
	case opens.After(page.Through):
		actions = v.knownActions(pair.Symbol) // The market was closed throughout.
	case jumpsIn(page.Candles, pair.LastPrice):
		actions, err = v.freshActions(ctx, pair.Symbol, since, v.now())
	default:
		actions, err = v.actions(ctx, pair.Symbol, since)
	}
	return actionsIn(actions, since, page.Through), err
}

func (v *venue) stockCandles(ctx context.Context, pair Pair, query CandleQuery) (account.Page, error) {
	// parts is the stretch of bars that the candles are made of.
	parts, interval := query, query.Interval
	if parts.From = sessionCandle(query.From, interval); parts.From.Before(query.From) {
		parts.From = tradingFrom(EndOfCandle(parts.From, interval))
	}
	underWay := sessionCandle(query.Now, interval)
	parts.To = Earliest(EndOfCandle(query.To.Add(-time.Nanosecond), interval), tradingUntil(underWay))
	if !parts.From.Before(Earliest(parts.To, query.To)) {
		return account.Page{Origin: v.Origin, Through: Earliest(parts.From, query.To)}, nil
	}
	bars, through, err := v.finishedBars(ctx, parts)
	if err == nil && len(bars) == 0 && pair.Venue == "" {
		err = v.checkKnown(ctx, pair.Symbol)
	}
	page := account.Page{Origin: v.Origin, Through: Earliest(sessionCandle(through, interval), query.To)}
	for _, bar := range bars {
		if bar.Time = sessionCandle(bar.Time, interval); bar.Time.Before(page.Through) {
			page.Candles = Join(page.Candles, bar)
		}
	}
	return page, err
}

// finishedBars reads the start of a stretch, and returns the time up to which no other bar will appear.
func (v *venue) finishedBars(
	ctx context.Context, query CandleQuery,
) (bars []account.Candle, through time.Time, err error) {
	if query.Interval%day == 0 && query.To.Sub(query.From) > fewDays {
		lastDay := StockCandlesFinalBefore(day, query.Now)
		// If the daily bars cannot be had, the minutes will do.
		if days, err := v.days(ctx, query, lastDay); err == nil {
			bars, query.From = days, Earliest(lastDay, query.To)
		}
	}
	query.To = Earliest(query.To, EndOfCandle(query.From.Add(minutesPage-time.Minute), query.Interval))
	minutes, err := v.sessionMinutes(ctx, query)
	through = Latest(query.From, Earliest(query.To, query.Now.Add(-publishingLag).Truncate(time.Minute)))
	if n := len(minutes); n > 0 {
		through = Latest(through, minutes[n-1].Time.Add(time.Minute))
	}
	return append(bars, minutes...), through, err
}

// days reads the daily bars of a stretch, up to a midnight.
func (v *venue) days(ctx context.Context, query CandleQuery, until time.Time) ([]account.Candle, error) {
	bars := Bars{}
	daily := BarQuery{
		Symbols: []account.Symbol{query.Symbol}, From: query.From.Truncate(day), To: Earliest(until, query.To),
		Daily: true,
	}
	err := v.addBars(ctx, bars, daily, true)
	for i := range bars[query.Symbol] {
		bars[query.Symbol][i].OpensSession = true
	}
	return bars[query.Symbol], err
}

// sessionMinutes is minutes for one stock, with each session's first marked.
func (v *venue) sessionMinutes(ctx context.Context, query CandleQuery) ([]account.Candle, error) {
	if !query.From.Before(query.To) {
		return nil, nil
	}
	from, session, symbols := query.From, nyse.From(query.From), []account.Symbol{query.Symbol}
	query.From = Latest(session.Opens, from.Add(-leadIn))
	read, err := v.minutes(ctx, symbols, query)
	bars := read[query.Symbol]
	if len(bars) > 0 && !bars[0].Time.Before(from) && session.Holds(bars[0].Time) {
		// A stock that seldom trades may not have done so since the open.
		query.From, query.To = session.Opens, query.From
		read, err = v.minutes(ctx, symbols, query)
		bars = slices.Concat(read[query.Symbol], bars)
	}
	for i := range bars {
		bars[i].OpensSession = i == 0 || !bars[i].Time.Truncate(day).Equal(bars[i-1].Time.Truncate(day))
	}
	return account.Page{Candles: bars}.Since(from), err
}

// checkKnown tells an unknown ticker from a stock that did not trade, since neither has bars.
func (v *venue) checkKnown(ctx context.Context, symbol account.Symbol) error {
	snapshots, err := v.snapshots(ctx, []account.Symbol{symbol})
	if _, known := snapshots[symbol]; err == nil && !known {
		return UnknownTicker()
	}
	return err
}
