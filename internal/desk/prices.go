package desk

import (
	"context"
	"errors"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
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
func (v *visit) terms() account.Terms {
	terms := v.Settings.TermsOn(v.books.State.Market)
	if v.books.State.Replay != nil {
		terms.FillModel = account.TopOfBook
	}
	return terms
}

// fetch gets all the prices that the account needs now, and that of the coin being
// ordered unless it is empty.
func (v *visit) fetch(ctx context.Context, ordered account.Symbol) account.Prices {
	pinned := v.market()
	prices := v.quotes(ctx, pinned, ordered)
	prices.MarkOnly, prices.Unsettled = v.books.Behind.Symbols(), v.books.Behind.Symbols()
	prices.Premature = v.books.Behind.OutOfDate
	v.calendar = v.CalendarOf(ctx, v.books)
	v.holdBackStocks(&prices, ordered)
	v.checkHalts(ctx, pinned, &prices, ordered)
	v.addMidnight(ctx, &prices)
	return prices
}

// checkHalts quotes again the coins whose resting orders are about to fill, from a source
// that is trading them. Asking that of every coin would cost a request for each.
func (v *visit) checkHalts(ctx context.Context, pinned market.Pinned, prices *account.Prices, ordered account.Symbol) {
	reached := slices.DeleteFunc(v.books.State.Reached(*prices), func(s account.Symbol) bool { return s == ordered })
	for _, symbol := range reached {
		pinned.ToFill(symbol)
	}
	trading := pinned.Quotes(ctx, reached)
	maps.Copy(prices.Quotes, trading.Quotes)
	prices.MarkOnly = slices.AppendSeq(prices.MarkOnly, maps.Keys(trading.Missing))
}

func (v *visit) quotes(ctx context.Context, pinned market.Pinned, ordered account.Symbol) account.Prices {
	others := slices.DeleteFunc(v.books.State.Followed(), func(s account.Symbol) bool { return s == ordered })
	if ordered == "" {
		return pinned.Quotes(ctx, others)
	}
	pinned.ToFill(ordered)
	if v.terms().FillModel != account.WalkBook {
		return pinned.Quotes(ctx, append(others, ordered))
	}

	marked := make(chan account.Prices, 1)
	go func() { marked <- pinned.Quotes(ctx, others) }()
	prices := account.Prices{Quotes: map[account.Symbol]account.Quote{}, Missing: map[account.Symbol]string{}}
	if book, err := v.Feed.Book(ctx, pinned.Pair(ordered)); err != nil {
		prices.Missing[ordered] = err.Error()
		if market.KindOf(err) == market.NoSuchPair {
			prices.Unlisted = []account.Symbol{ordered}
		}
	} else {
		prices.Quotes[ordered], prices.Book = book.Quote, &book
	}
	marks := <-marked
	maps.Copy(prices.Quotes, marks.Quotes)
	maps.Copy(prices.Missing, marks.Missing)
	return prices
}

// pricedWork is the work of a transaction that needs live prices.
type pricedWork func(*ledger.Tx, account.Prices) error

// withPrices fetches prices, then does work with those that are still live. The
// visit must have read the account.
func (v *visit) withPrices(ctx context.Context, access access, ordered account.Symbol, work pricedWork) error {
	for fetches := 1; ; fetches++ {
		asOf, fetched := v.books.Now, v.fetch(ctx, ordered)
		if err := ctx.Err(); err != nil {
			return err
		}
		err := v.transact(ctx, access, func(tx *ledger.Tx) error {
			if tx.State.Replay != nil && !tx.Now.Equal(asOf) {
				return errClockMoved
			}
			live := fetched.Live(tx.Now, v.terms().MaxQuoteAge())
			someAged := len(live.Quotes) < len(fetched.Quotes)
			someNew := slices.ContainsFunc(tx.State.Followed(), func(s account.Symbol) bool { return !live.Asked(s) })
			if fetches < maxFetches && (someAged || someNew || v.lacksMidnight(live)) {
				return errFetchAgain
			}
			v.books.Doubts = live.Warnings()
			return work(tx, live)
		})
		switch {
		case errors.Is(err, errClockMoved) && fetches < maxClockMoves:
			if err := v.settleHistory(ctx, ordered); err != nil {
				return err
			}
		case !errors.Is(err, errFetchAgain):
			return err
		}
	}
}
