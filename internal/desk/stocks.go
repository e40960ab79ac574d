package desk

import (
	"context"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// CalendarOf returns the stock market's hours by the clock of some books.
func (d Desk) CalendarOf(ctx context.Context, books Books) account.Calendar {
	if replay := books.State.Replay; replay != nil && books.State.Market == account.Stocks {
		return d.Calendar(ctx, *replay)
	}
	return account.Calendar{}
}

// holdBackStocks keeps live prices from meeting books that the session's open has not reached. A price
// from after a split would show a false gain or loss, and the first minute's bar has the opening price.
// An order on the stock cannot wait for that bar, so the older orders meet the quote ahead of it.
func (v *visit) holdBackStocks(prices *account.Prices, ordered account.Symbol) {
	if v.books.State.Market != account.Stocks || v.books.State.Replay != nil {
		return
	}
	for symbol, coin := range v.books.Progress().Coins {
		quote, quoted := prices.Quotes[symbol]
		switch opens := v.calendar.Latest(market.Latest(v.books.Now, quote.Time)).Opens; {
		case quoted && coin.Through.Before(opens):
			prices.Quotes, prices.Missing = maps.Clone(prices.Quotes), maps.Clone(prices.Missing)
			delete(prices.Quotes, symbol)
			prices.Missing[symbol] = "its splits and dividends have not been looked up for this session yet"
		case !coin.Through.After(opens) && symbol != ordered:
			prices.MarkOnly = append(slices.Clip(prices.MarkOnly), symbol)
		}
	}
}

// lastStockClose is lastClose for a time at which the market is closed.
func (v *visit) lastStockClose(
	ctx context.Context, pinned market.Pinned, stock account.Symbol, at time.Time,
) (last money.Amount, err error) {
	interval, session := 24*time.Hour, v.CalendarOf(ctx, v.books).Latest(at)
	if replay := v.books.State.Replay; replay != nil {
		interval = replay.Interval()
	}
	for _, from := range []time.Time{session.Opens, session.Opens.Add(-replayLookBack)} {
		if last, err = closeWithin(ctx, pinned, stock, interval, from, at); err != nil || !last.IsZero() {
			break
		}
	}
	return last, err
}
