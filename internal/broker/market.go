package broker

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// A Market is the live feed, or the recording of a replay account.
type Market interface {
	Quotes(context.Context, []market.Want) account.Prices
	// Candles returns a page of the finished candles that open in [from, to).
	Candles(ctx context.Context, want market.Want, interval time.Duration, from, to time.Time) (account.Page, error)
}

// market returns the market of the account, which the broker must have seen.
func (b *Broker) market() Market {
	switch replay := b.Seen.State.Replay; {
	case b.Settings.Broken != nil:
		return unconfigured{}
	case replay != nil:
		return b.Replay(*replay, b.Now)
	}
	return b.Feed
}

// unconfigured is the market while the settings cannot be read, since the
// default sources and limits may not be the owner's.
type unconfigured struct{}

var errUnconfigured = errors.New("no price is fetched while config.yaml cannot be read")

func (unconfigured) Quotes(_ context.Context, wants []market.Want) account.Prices {
	prices := account.Prices{Missing: map[account.Symbol]string{}}
	for _, want := range wants {
		prices.Missing[want.Symbol] = errUnconfigured.Error()
	}
	return prices
}

func (unconfigured) Candles(context.Context, market.Want, time.Duration, time.Time, time.Time) (account.Page, error) {
	return account.Page{}, errUnconfigured
}

// Quotes asks the account's market for symbols.
func (b *Broker) Quotes(ctx context.Context, symbols []account.Symbol) account.Prices {
	if len(symbols) == 0 {
		return account.Prices{}
	}
	return b.market().Quotes(ctx, b.wants(symbols))
}

func (b *Broker) wants(symbols []account.Symbol) []market.Want {
	wants := make([]market.Want, len(symbols))
	for i, symbol := range symbols {
		wants[i] = b.want(symbol)
	}
	return wants
}

// EachPage is ReadPages on the account's market.
func (b *Broker) EachPage(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page)) error {
	return ReadPages(ctx, b.market(), b.want(symbol), interval, from, to, use)
}

// ReadPages reads the finished candles that open in [from, to), page by page.
func ReadPages(ctx context.Context, m Market, want market.Want, interval time.Duration, from, to time.Time, use func(account.Page)) error {
	for from.Before(to) {
		page, err := m.Candles(ctx, want, interval, from, to)
		if err != nil || !page.Through.After(from) {
			return err
		}
		use(page)
		from = page.Through
	}
	return nil
}

// want holds a coin that the account holds, or waits on, to the venue and the
// price that it knows, so that a namesake elsewhere is not taken for it.
func (b *Broker) want(symbol account.Symbol) market.Want {
	s := b.Seen.State
	want := market.Want{Symbol: symbol}
	if position, held := s.Positions[symbol]; held {
		want.Venue, want.LastPrice = position.Source, position.Price
	} else if i := slices.IndexFunc(s.Open, func(r account.Resting) bool { return r.Symbol == symbol }); i >= 0 {
		want.Venue, want.LastPrice = s.Open[i].Source, s.Open[i].OwnPrice()
	}
	if mark, ok := b.Seen.Notes.Marks[symbol]; ok && want.Venue != "" {
		want.LastPrice = mark
	}
	return want
}
