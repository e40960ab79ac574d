package broker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
)

// A Market is the live feed, or the recording of a replay account.
type Market interface {
	Quotes(context.Context, []market.Want) account.Prices
	// Candles returns a page of the finished candles that open in [from, to).
	Candles(ctx context.Context, want market.Want, interval time.Duration, from, to time.Time) (account.Page, error)
}

// maxFetches bounds how often a call goes back for prices because the account
// moved on, or the quotes aged, while it waited.
const maxFetches = 3

var errFetchAgain = errors.New("the prices no longer cover the account")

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

// terms are those of the settings, but a recording has no book to walk.
func (b *Broker) terms() account.Terms {
	terms := b.Settings.Terms
	if b.Seen.State.Replay != nil {
		terms.FillModel = account.TopOfBook
	}
	return terms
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

// Candles asks the account's market for a page of candles.
func (b *Broker) Candles(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time) (account.Page, error) {
	return b.market().Candles(ctx, b.want(symbol), interval, from, to)
}

// EachPage reads the finished candles that open in [from, to), page by page.
func (b *Broker) EachPage(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page)) error {
	for from.Before(to) {
		page, err := b.Candles(ctx, symbol, interval, from, to)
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
			err = b.CatchUp(ctx)
		case errors.Is(err, errFetchAgain):
			err = nil
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
}

// maxClockMoves bounds how often a call starts over because someone else moved a
// replay's clock. That costs no network, so it can be generous.
const maxClockMoves = 100

var errClockMoved = errors.New("the replay's clock kept moving, so nothing was done; try again")
