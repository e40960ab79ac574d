// Package replay is the market of a replay account: candles that were copied
// from files into the ledger, shown only as far as the account's clock.
package replay

import (
	"context"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/replay/candlefile"
)

// pageCandles bounds the memory of one page.
const pageCandles = 8192

// A Feed answers from one recording as it stood at Now.
type Feed struct {
	Ledger *ledger.Ledger
	account.Replay
	Now time.Time
}

func origin() account.Origin { return account.Origin{Source: "replay"} }

// Quotes gives the close of each pair's last finished candle as its bid and ask,
// until a whole interval has passed without another.
func (f Feed) Quotes(ctx context.Context, pairs []market.Pair) account.Prices {
	prices := account.Prices{Quotes: map[account.Symbol]account.Quote{}, Missing: map[account.Symbol]string{}}
	for _, pair := range pairs {
		quote, err := f.quote(ctx, pair.Symbol)
		if err == nil && pair.WithForecast {
			quote.Funding, err = f.forecast(ctx, pair.Symbol)
		}
		if err != nil {
			prices.Missing[pair.Symbol] = "replay: " + err.Error()
		} else {
			prices.Quotes[pair.Symbol] = quote
		}
	}
	return prices
}

func (f Feed) quote(ctx context.Context, symbol account.Symbol) (quote account.Quote, err error) {
	if symbol.Market() == account.Stocks {
		return f.stockQuote(ctx, symbol)
	}
	err = f.scan(ctx, symbol, f.Now.Add(-2*f.Interval()+time.Millisecond), func(row *candlefile.Row) bool {
		price := row.Close.Amount()
		quote = account.Quote{Bid: price, Ask: price, Time: f.Now, Origin: origin()}
		if symbol.Market() == account.Perps {
			quote.Mark = price
		}
		return false
	})
	if err == nil && quote.Bid.IsZero() {
		// Whether the candles resume, and when, lies past the clock.
		err = fmt.Errorf("no candle of %s has closed in the last %s", symbol.Coin(), candlefile.Span(f.Interval()))
	}
	return quote, err
}

// Candles returns a page of the finished candles that open in [from, to). An
// interval longer than the recording's is summed up from it.
func (f Feed) Candles(
	ctx context.Context, pair market.Pair, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	if interval <= 0 || interval%f.Interval() != 0 {
		return account.Page{}, fmt.Errorf("replay: the candles are %s long, "+
			"so ask for that interval or a multiple of it", candlefile.Span(f.Interval()))
	}
	if pair.Symbol.Market() == account.Stocks {
		return f.stockCandles(ctx, pair, interval, from, to)
	}
	// A candle that opens at or after unfinished has yet to close.
	unfinished := f.Now.Add(-interval + time.Millisecond)
	page := account.Page{Origin: origin(), Through: market.Latest(from, market.Earliest(to, unfinished))}
	page.Candles = make([]account.Candle, 0, min(page.Through.Sub(from)/interval, pageCandles-1)+1)
	err := f.scan(ctx, pair.Symbol, from, func(row *candlefile.Row) bool {
		opened := f.opening(row, interval)
		if opened.Before(from) {
			return true
		}
		if len(page.Candles) == pageCandles && opened.After(page.Candles[pageCandles-1].Time) {
			page.Through = market.Earliest(page.Through, opened)
		}
		if !opened.Before(page.Through) {
			return false
		}
		page.Candles = market.Join(page.Candles, candleOf(row, opened))
		return true
	})
	if err == nil && pair.ToSettle {
		page.Funding, err = f.fundingIn(ctx, pair.Symbol, from.Add(interval), page.Through.Add(interval))
	}
	return page, err
}

func candleOf(row *candlefile.Row, opened time.Time) account.Candle {
	return account.Candle{
		Time: opened, Open: row.Open.Amount(), High: row.High.Amount(), Low: row.Low.Amount(),
		Close: row.Close.Amount(), Volume: row.Volume.Amount(), NoVolume: row.NoVolume,
	}
}

// opening returns when the candle of that interval which holds the row opened.
// Longer candles start as an exchange's do: days at midnight UTC, weeks on Monday.
// If the rows themselves are off the UTC hour or day, so are their sums.
func (f Feed) opening(row *candlefile.Row, interval time.Duration) time.Time {
	opened := time.Unix(row.Time, 0).UTC()
	if interval == f.Interval() {
		return opened
	}
	return opened.Truncate(interval).Add(opened.Sub(opened.Truncate(f.Interval())))
}

// scan visits a pair's candles from a time on, while visit returns true. With scanStock
// it is the only way to the stored candles, and it stops at the first that has not closed.
func (f Feed) scan(ctx context.Context, symbol account.Symbol, from time.Time, visit func(*candlefile.Row) bool) error {
	s, err := f.seriesOf(ctx, symbol)
	if err != nil {
		return err
	}
	lastFinished := f.Now.Unix() - f.IntervalSeconds
	return s.scan(ctx, f.Ledger, from, func(row *candlefile.Row) bool { return row.Time <= lastFinished && visit(row) })
}
