package market

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/nyse"
)

// tapeDelay is how old the consolidated tape must be for a free key, with a minute for clocks that differ.
const tapeDelay = 16 * time.Minute

// tradingFrom is Calendar.TradingFrom for live stocks.
func tradingFrom(t time.Time) time.Time { return account.Calendar{}.TradingFrom(t).UTC() }

// tradingUntil returns the end of the last regular hours before t, which is t itself during a session.
func tradingUntil(t time.Time) time.Time {
	return Earliest(t, nyse.Latest(t.Add(-time.Nanosecond)).Closes).UTC()
}

// minutes reads the regular hours' bars that open in [from, to): every exchange's where the source
// gives those, and one exchange's after that.
func (v *venue) minutes(ctx context.Context, symbols []account.Symbol, query CandleQuery) (Bars, error) {
	bars, delayed := Bars{}, query.Now.Add(-tapeDelay).Truncate(time.Minute)
	for _, part := range []BarQuery{
		{From: query.From, To: Earliest(query.To, delayed)},
		{From: Latest(query.From, delayed), To: query.To, Recent: true},
	} {
		part.Symbols, part.From, part.To = symbols, tradingFrom(part.From), tradingUntil(part.To)
		if err := v.addBars(ctx, bars, part, query.forHistory); err != nil {
			return nil, err
		}
	}
	return bars, nil
}

// addBars adds the answer to a query, less what lies outside it or the hours. A day is stamped with its open.
func (v *venue) addBars(ctx context.Context, bars Bars, query BarQuery, forHistory bool) error {
	if !query.From.Before(query.To) {
		return nil
	}
	return v.followTokens(ctx, forHistory, func(ctx context.Context, token string) (string, error) {
		query.Token = token
		reply, next, err := v.stocks.Bars(ctx, query)
		for _, symbol := range query.Symbols {
			if err == nil {
				bars[symbol], err = query.appendSound(bars[symbol], reply[symbol])
			}
		}
		return next, err
	})
}

func (q BarQuery) appendSound(kept, more []account.Candle) ([]account.Candle, error) {
	var session nyse.Session
	for _, bar := range more {
		date := bar.Time.Truncate(day)
		if !session.Opens.Truncate(day).Equal(date) {
			session = sessionFromDate(date)
		}
		if bar.Time = bar.Time.UTC(); q.Daily && session.Opens.Truncate(day).Equal(date) {
			bar.Time = session.Opens
		}
		if !session.Holds(bar.Time) || bar.Time.Before(q.From) || !bar.Time.Before(q.To) {
			continue
		}
		isRepeated := len(kept) > 0 && !bar.Time.After(kept[len(kept)-1].Time)
		if isRepeated || !bar.Time.Truncate(time.Minute).Equal(bar.Time) {
			return nil, brokenCandle(bar, "is out of step with the others")
		}
		if err := checkCandle(bar); err != nil {
			return nil, err
		}
		kept = append(kept, bar)
	}
	return kept, nil
}
