package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/nyse"
)

// A last close is looked for in the closingStretch, and then in the closingDays, as a day's start is.
const (
	closingStretch = 10 * time.Minute
	closingDays    = week + day
)

// askClosed gets each stock's last close.
func (f *Feed) askClosed(ctx context.Context, v *venue, symbols []account.Symbol) quoteResults {
	now := f.now()
	closes, err := v.lastCloses(ctx, symbols, now)
	if err != nil {
		return failAll[account.Quote](symbols, err)
	}
	var snapshots map[account.Symbol]Snapshot
	if lacking := withoutClose(symbols, closes); len(lacking) > 0 {
		snapshots, err = v.snapshots(ctx, lacking)
	}
	results := make(quoteResults, len(symbols))
	for _, symbol := range symbols {
		var r result[account.Quote]
		snapshot, known := snapshots[symbol]
		switch last, found := lastCloseOf(closes[symbol], snapshot, now); {
		case found:
			r.value = v.quoteAt(last, account.LastClose)
		case err != nil:
			r.err = err
		case known:
			r.err = unusable("not trading (no close in the last %d days)", lateActions/day)
		default:
			r.err = UnknownTicker()
		}
		results[symbol] = r
	}
	return results
}

// lastCloses returns the close of each stock's last minute before the last bell. That is what a
// day's candle closes at, whereas a snapshot's last trade may be from the extended hours.
func (v *venue) lastCloses(
	ctx context.Context, symbols []account.Symbol, now time.Time,
) (map[account.Symbol]Trade, error) {
	closes, bell := map[account.Symbol]Trade{}, account.Calendar{}.LastClose(now)
	query := CandleQuery{From: bell, Now: now}
	for _, lookBack := range []time.Duration{closingStretch, closingDays} {
		if symbols = withoutClose(symbols, closes); len(symbols) == 0 {
			break
		}
		query.From, query.To = bell.Add(-lookBack), query.From
		bars, err := v.minutes(ctx, symbols, query)
		if err != nil {
			return nil, err
		}
		for symbol, minutes := range bars {
			if n := len(minutes); n > 0 {
				closes[symbol] = Trade{minutes[n-1].Close, minutes[n-1].Time}
			}
		}
	}
	return closes, nil
}

func withoutClose(symbols []account.Symbol, closes map[account.Symbol]Trade) []account.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s account.Symbol) bool { return !closes[s].Time.IsZero() })
}

// lastCloseOf returns the close that the minutes gave or, if they gave none, the latest that a snapshot has.
func lastCloseOf(fromMinutes Trade, snapshot Snapshot, now time.Time) (last Trade, found bool) {
	if !fromMinutes.Time.IsZero() {
		return fromMinutes, true
	}
	trades, bell := []Trade{snapshot.Trade}, account.Calendar{}.LastClose(now)
	for _, bar := range snapshot.Days {
		trades = append(trades, Trade{bar.Close, sessionFromDate(bar.Time).Closes.Add(-time.Millisecond)})
	}
	last.Time = now.Add(-lateActions) // An older price could not be adjusted for what came after it.
	for _, t := range trades {
		if isPrice(t.Price) && t.Time.After(last.Time) && t.Time.Before(bell) && nyse.From(t.Time).Holds(t.Time) {
			last, found = t, true
		}
	}
	return last, found
}
