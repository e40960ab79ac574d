package replay

import (
	"context"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
	"attest/internal/replay/candlefile"
)

const (
	day = 24 * time.Hour
	// closeLasts is how long a stock that has no more candles is still marked at its last close.
	closeLasts = week
)

// A stockRow is a stock's candle with its place in the calendar.
type stockRow struct {
	*candlefile.Row
	Period
	session      nyse.Session
	opensSession bool
}

// scanStock visits a stock's candles from a time on, while visit returns true. It ends with the first that
// has not closed, which comes without its Row.
func (f Feed) scanStock(ctx context.Context, s series, from time.Time, visit func(stockRow) bool) error {
	var session nyse.Session
	return s.scan(ctx, f.Ledger, from, func(row *candlefile.Row) bool {
		opened := time.Unix(row.Time, 0).UTC()
		isFirst := !session.Holds(opened)
		if isFirst {
			session = s.calendar().Latest(opened)
		}
		closes := market.Earliest(opened.Add(f.Interval()), session.Closes)
		if closes.After(f.Now) {
			row = nil
		}
		opensSession := isFirst && !from.After(session.Opens)
		return visit(stockRow{row, Period{opened, closes}, session, opensSession}) && row != nil
	})
}

// stockQuote gives the close of the last finished candle. Only a fresh one of the session under way can fill an order.
func (f Feed) stockQuote(ctx context.Context, symbol account.Symbol) (quote account.Quote, err error) {
	s, err := f.seriesOf(ctx, symbol)
	if err != nil {
		return quote, err
	}
	session := s.calendar().Latest(f.Now)
	recently := market.Earliest(f.Now, session.Closes).Add(-2 * f.Interval())
	for _, from := range []time.Time{recently, session.Opens.Add(-closeLasts)} {
		var last stockRow
		var price candlefile.Number
		err = f.scanStock(ctx, s, from, func(row stockRow) bool {
			if row.Row != nil {
				last, price = row, row.Close
			}
			return true
		})
		if err != nil {
			return quote, err
		} else if last.Row == nil {
			continue
		}
		quote = account.Quote{Bid: price.Amount(), Ask: price.Amount(), Time: f.Now, Origin: origin()}
		if !last.session.Holds(f.Now) {
			quote.Basis = account.LastClose
		} else if f.Now.Sub(last.To) >= f.Interval() {
			quote.Basis = account.LastTrade
		}
		return quote, nil
	}
	return quote, fmt.Errorf("no candle of %s has closed in the last %s", symbol, candlefile.Span(closeLasts))
}

// stockCandles is Candles for a stock.
func (f Feed) stockCandles(
	ctx context.Context, pair market.Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	if interval > day && interval%day != 0 {
		return account.Page{}, fmt.Errorf("replay: a stock's candles of over a day are whole days long, not %s",
			candlefile.Span(interval))
	}
	s, err := f.seriesOf(ctx, pair.Symbol)
	if err != nil {
		return account.Page{}, err
	}
	page := account.Page{Origin: origin(), Through: market.Earliest(to, f.Now)}
	start := from
	if pair.ActionsOnly {
		start = page.Through
	}
	var sum Period
	err = f.scanStock(ctx, s, s.calendar().Latest(start).Opens, func(row stockRow) bool {
		if !row.From.Before(sum.To) || interval == f.Interval() {
			sum = f.sumHolding(row, interval, s.calendar())
		}
		isFull := len(page.Candles) == pageCandles && sum.From.After(page.Candles[pageCandles-1].Time)
		switch {
		case row.Row == nil && row.opensSession && pair.ToSettle:
			// The day's split or dividend waits for this candle, whose price goes with it.
			page.Through = market.Earliest(page.Through, row.session.Opens.Add(-time.Millisecond))
		case row.Row == nil || sum.To.After(f.Now) || isFull:
			page.Through = market.Earliest(page.Through, sum.From)
		case !pair.ActionsOnly && !sum.From.Before(from) && sum.From.Before(page.Through):
			candle := candleOf(row.Row, sum.From)
			candle.OpensSession = row.opensSession
			page.Candles = market.Join(page.Candles, candle)
		}
		return sum.From.Before(page.Through)
	})
	page.Candles = page.Candles[:len(page.Candles)-len(page.Since(page.Through))]
	if page.Through = market.Latest(from, page.Through); err == nil && pair.ToSettle {
		page.Actions, err = f.actionsIn(ctx, s, from, page.Through)
	}
	return page, err
}

// sumHolding returns when the candle of an interval that holds a row opens and closes. Hours are
// counted from the open, and several days from a Monday.
func (f Feed) sumHolding(row stockRow, interval time.Duration, calendar account.Calendar) Period {
	switch {
	case interval == f.Interval():
		return row.Period
	case interval > day:
		midnight := row.From.Truncate(interval)
		return Period{calendar.From(midnight).Opens, calendar.LastClose(midnight.Add(interval))}
	}
	opens := row.session.Opens.Add(row.From.Sub(row.session.Opens).Truncate(interval))
	return Period{opens, market.Earliest(opens.Add(interval), row.session.Closes)}
}
