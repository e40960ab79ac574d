package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// Market returns where the prices of some books come from. Each coin that they
// hold, or wait on, is pinned to its venue.
func (d Desk) Market(books Books) market.Pinned {
	pinned := market.NewPinned(d.provider(books))
	// A later pin wins: the oldest order's over a newer one's, and a position's over both.
	for _, order := range slices.Backward(books.State.Open) {
		pinned.Pin(order.Symbol, order.Source, order.SizingPrice())
	}
	for symbol, position := range books.State.Positions {
		pinned.Pin(symbol, position.Source, position.Price)
	}
	for symbol, mark := range books.Notes.Marks {
		if venue := pinned.Pair(symbol).Venue; venue != "" {
			pinned.Pin(symbol, venue, mark)
		}
	}
	return pinned
}

func (v *visit) market() market.Pinned { return v.Market(v.books) }

func (d Desk) provider(books Books) market.Provider {
	switch replay := books.State.Replay; {
	case d.Settings.Broken != nil:
		return unconfigured{}
	case replay != nil:
		return d.Recording(*replay, books.Now)
	case books.State.Market == account.Stocks:
		return actionsFirst{d.Feed, books.State}
	}
	return d.Feed
}

// actionsFirst holds back a stock's live price while the books lack a split or a dividend that came
// before it. The source reported that one late, and the next page of candles brings it.
type actionsFirst struct {
	market.Provider
	state account.State
}

func (a actionsFirst) Quotes(ctx context.Context, pairs []market.Pair) account.Prices {
	prices := a.Provider.Quotes(ctx, pairs)
	for symbol, quote := range prices.Quotes {
		if a.state.Awaits(symbol, quote.Actions) {
			delete(prices.Quotes, symbol)
			prices.Missing[symbol] = "it has had a split or a dividend that is yet to be booked"
		}
	}
	return prices
}

// unconfigured is the market while the settings cannot be read, since the
// default sources and limits may not be the owner's.
type unconfigured struct{}

var errUnconfigured = errors.New("no price is fetched while the settings cannot be read")

func (unconfigured) Quotes(_ context.Context, pairs []market.Pair) account.Prices {
	prices := account.Prices{Missing: map[account.Symbol]string{}}
	for _, pair := range pairs {
		prices.Missing[pair.Symbol] = errUnconfigured.Error()
	}
	return prices
}

func (unconfigured) Candles(context.Context, market.Pair, time.Duration, time.Time, time.Time) (account.Page, error) {
	return account.Page{}, errUnconfigured
}
