package broker

import (
	"context"
	"errors"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
)

// maxFetches bounds how often a call goes back for prices because the account
// moved on, or the quotes aged, while it waited.
const maxFetches = 3

var errFetchAgain = errors.New("the prices no longer cover the account")

// Quotes asks the market for symbols, holding each coin that the account has to
// the venue and price that it knows.
func (b *Broker) Quotes(ctx context.Context, symbols []account.Symbol) account.Prices {
	if len(symbols) == 0 {
		return account.Prices{}
	}
	if b.Settings.Broken != nil {
		// The default sources and limits may not be the owner's.
		prices := account.Prices{Missing: map[account.Symbol]string{}}
		for _, symbol := range symbols {
			prices.Missing[symbol] = "no price is fetched while config.yaml cannot be read"
		}
		return prices
	}
	wants := make([]market.Want, len(symbols))
	for i, symbol := range symbols {
		wants[i] = b.want(symbol)
	}
	return b.Feed.Quotes(ctx, wants)
}

func (b *Broker) want(symbol account.Symbol) market.Want {
	position := b.Seen.State.Positions[symbol]
	want := market.Want{Symbol: symbol, Venue: position.Source, LastPrice: position.Price}
	if mark, ok := b.Seen.Notes.Marks[symbol]; ok && want.Venue != "" {
		want.LastPrice = mark
	}
	return want
}

// withPrices fetches prices for the positions and some more symbols, then does
// work with those that are still live. The broker must have seen the account.
func (b *Broker) withPrices(ctx context.Context, access access, more []account.Symbol, work func(*ledger.Tx, account.Prices) error) error {
	for fetches := 1; ; fetches++ {
		symbols := append(b.Seen.State.Held(), more...)
		slices.Sort(symbols)
		fetched := b.Quotes(ctx, slices.Compact(symbols))
		if err := ctx.Err(); err != nil {
			return err
		}
		err := b.use(ctx, access, func(tx *ledger.Tx) error {
			live := fetched.Live(tx.Now, b.Settings.Terms.MaxQuoteAge())
			unasked := slices.ContainsFunc(tx.State.Held(), func(s account.Symbol) bool { return !live.Asked(s) })
			if fetches < maxFetches && (unasked || len(live.Quotes) < len(fetched.Quotes)) {
				return errFetchAgain
			}
			return work(tx, live)
		})
		if !errors.Is(err, errFetchAgain) {
			return err
		}
	}
}

// Mark returns live prices for the positions in Seen, which it brings up to
// date. Like every measurement of equity, it can trip the kill switch.
func (b *Broker) Mark(ctx context.Context) (prices account.Prices, err error) {
	if err := b.Look(ctx); err != nil {
		return prices, err
	}
	if len(b.Seen.State.Positions) > 0 {
		err = b.withPrices(ctx, b.Ledger.View, nil, func(_ *ledger.Tx, live account.Prices) error {
			prices = live
			return nil
		})
	}
	terms := b.Settings.Terms
	if err != nil || b.Settings.Broken != nil || account.Watch(b.Seen.State, prices.Marks(), terms, b.Now) == nil {
		return prices, err
	}
	_, err = b.record(ctx, func(tx *ledger.Tx) []account.Event {
		return account.Watch(tx.State, prices.Marks(), terms, tx.Now)
	})
	return prices, err
}
