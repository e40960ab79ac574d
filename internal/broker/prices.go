package broker

import (
	"context"
	"errors"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
)

const (
	// maxFetches bounds how often a call goes back for prices because the account
	// moved on, or the quotes aged, while it waited.
	maxFetches = 3
	// maxClockMoves bounds how often a call starts over because someone else moved a
	// replay's clock. That costs no network, so it can be generous.
	maxClockMoves = 100
)

var (
	errFetchAgain = errors.New("the prices no longer cover the account")
	errClockMoved = errors.New("the replay's clock kept moving, so nothing was done; try again")
)

// terms are those of the settings, but a recording has no book to walk.
func (b *Broker) terms() account.Terms {
	terms := b.Settings.Terms
	if b.Seen.State.Replay != nil {
		terms.FillModel = account.TopOfBook
	}
	return terms
}

// fetch prices the coins that the account follows and, unless it is empty, the
// one being ordered.
func (b *Broker) fetch(ctx context.Context, ordered account.Symbol) account.Prices {
	others := slices.DeleteFunc(b.Seen.State.Followed(), func(s account.Symbol) bool { return s == ordered })
	if ordered == "" {
		return b.Quotes(ctx, others)
	}
	if b.terms().FillModel != account.WalkBook {
		return b.Quotes(ctx, append(others, ordered))
	}

	marked := make(chan account.Prices, 1)
	go func() { marked <- b.Quotes(ctx, others) }()
	prices := account.Prices{Quotes: map[account.Symbol]account.Quote{}, Missing: map[account.Symbol]string{}}
	if book, err := b.Feed.Book(ctx, b.want(ordered)); err != nil {
		prices.Missing[ordered] = err.Error()
	} else {
		prices.Quotes[ordered], prices.Book = book.Quote, &book
	}
	marks := <-marked
	maps.Copy(prices.Quotes, marks.Quotes)
	maps.Copy(prices.Missing, marks.Missing)
	return prices
}

// withPrices fetches prices, then does work with those that are still live. The
// broker must have seen the account.
func (b *Broker) withPrices(ctx context.Context, access access, ordered account.Symbol, work func(*ledger.Tx, account.Prices) error) error {
	for fetches := 1; ; fetches++ {
		asOf, fetched := b.Now, b.fetch(ctx, ordered)
		if err := ctx.Err(); err != nil {
			return err
		}
		err := b.use(ctx, access, func(tx *ledger.Tx) error {
			if tx.State.Replay != nil && !tx.Now.Equal(asOf) {
				return errClockMoved
			}
			live := fetched.Live(tx.Now, b.Settings.Terms.MaxQuoteAge())
			unasked := slices.ContainsFunc(tx.State.Followed(), func(s account.Symbol) bool { return !live.Asked(s) })
			if fetches < maxFetches && (unasked || len(live.Quotes) < len(fetched.Quotes)) {
				return errFetchAgain
			}
			return work(tx, live)
		})
		switch {
		case errors.Is(err, errClockMoved) && fetches < maxClockMoves:
			if err := b.CatchUp(ctx); err != nil {
				return err
			}
		case !errors.Is(err, errFetchAgain):
			return err
		}
	}
}
