package broker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
)

// settleBudget is how long one call spends on live candles. It leaves room for
// quotes and a lock inside a host's deadline; the next call goes on from there.
const settleBudget = 6 * time.Second

// Mark settles the resting orders and returns live prices for the positions in
// Seen. Like every measurement of equity, it can trip the kill switch.
func (b *Broker) Mark(ctx context.Context) (prices account.Prices, err error) {
	if err := b.Look(ctx); err != nil || len(b.Seen.State.Followed()) == 0 && b.Seen.State.Day.StartEquity == nil {
		return prices, err
	}
	if err := b.CatchUp(ctx); err != nil {
		return prices, err
	}
	err = b.withPrices(ctx, b.Ledger.View, "", func(_ *ledger.Tx, live account.Prices) error {
		prices = live
		return nil
	})
	// While settling is behind, the books are not yet those that the prices apply to.
	if err != nil || b.Behind != "" || b.Settings.Broken != nil || account.Mark(b.Seen.State, prices, b.terms(), b.Now) == nil {
		return prices, err
	}
	_, err = b.record(ctx, func(tx *ledger.Tx) []account.Event {
		return account.Mark(tx.State, prices.Live(tx.Now, b.terms().MaxQuoteAge()), b.terms(), tx.Now)
	})
	return prices, err
}

// Settle is Mark for a call that has no use for the marks. With no order resting
// it only looks at the account.
func (b *Broker) Settle(ctx context.Context) error {
	if err := b.Look(ctx); err != nil || len(b.Seen.State.Open) == 0 {
		return err
	}
	_, err := b.Mark(ctx)
	return err
}

// SettledThrough is the time of the first candle that settling has yet to see.
func (b *Broker) SettledThrough() time.Time { return b.Seen.State.SettleFrom(b.Seen.Notes.Settled) }

func (b *Broker) refuseBehind() *account.Refusal {
	return account.Refuse(account.Settling, "The open orders are settled only up to %s (%s), so nothing was done. "+
		"Call again: each call settles further. If that time does not move on, tell the owner.", b.SettledThrough().Format(time.RFC3339), b.Behind)
}

// CatchUp runs the resting orders through the finished candles not yet seen,
// committing page by page. If it cannot finish, it says why in Behind. The
// broker must have seen the account.
func (b *Broker) CatchUp(ctx context.Context) error {
	b.Behind = ""
	if len(b.Seen.State.Open) == 0 {
		return nil
	}
	s := settler{Broker: b, interval: time.Minute, began: b.Now, history: account.History{Pages: map[account.Symbol]account.Page{}}}
	fetching := ctx
	if replay := b.Seen.State.Replay; replay != nil {
		s.interval = replay.Interval()
	} else {
		var cancel context.CancelFunc
		fetching, cancel = context.WithTimeout(ctx, settleBudget)
		defer cancel()
	}

	for len(b.Seen.State.Open) > 0 && s.from().Before(s.until()) {
		from := s.from()
		switch err := s.fetch(fetching); {
		case errors.Is(err, errUnpublished):
			return nil
		case err != nil && fetching.Err() != nil:
			b.Behind = "there is more history than one call has time for"
			return ctx.Err()
		case err != nil:
			b.Behind = err.Error()
			return nil
		}
		if err := b.Update(ctx, s.commit); err != nil {
			return err
		}
		if s.needs == nil && !s.from().After(from) && !s.lacksPage() {
			break // The exchange has yet to publish the last minute.
		}
	}
	return nil
}

// A settler carries what one CatchUp has fetched from one commit to the next.
type settler struct {
	*Broker
	interval time.Duration
	began    time.Time
	history  account.History
	// needs lists the coins whose opening price the last commit stopped for.
	needs []account.Symbol
}

func (s *settler) from() time.Time {
	from := s.SettledThrough()
	if s.Seen.State.Replay == nil {
		return wholeMinute(from)
	}
	return from
}

// until is the time before which a candle must open to be settled. On a replay
// it follows the clock, which someone else may move meanwhile.
func (s *settler) until() time.Time {
	if s.Seen.State.Replay == nil {
		return s.began.Truncate(time.Minute)
	}
	return s.Now.Add(time.Millisecond - s.interval)
}

// wholeMinute rounds a time up.
func wholeMinute(t time.Time) time.Time { return t.Add(time.Minute - 1).Truncate(time.Minute) }

// lacksPage reports whether another process has placed an order on a new coin.
func (s *settler) lacksPage() bool {
	for _, symbol := range s.Seen.State.Watched() {
		if _, fetched := s.history.Pages[symbol]; !fetched {
			return true
		}
	}
	return false
}

func (s *settler) commit(tx *ledger.Tx) error {
	from := tx.State.SettleFrom(tx.Notes.Settled)
	settlement := account.Settle(tx.State, from, s.history, s.terms())
	s.needs = settlement.Needs
	if tx.State.Replay == nil {
		s.noteGaps(tx.State.Watched(), wholeMinute(from), settlement.Through)
	}
	tx.NoteSettled(settlement.Through)
	_, err := tx.Append(settlement.Events...)
	return err
}

// fetch gets the next page of each coin whose last is used up, and any opening
// prices that are needed.
func (s *settler) fetch(ctx context.Context) error {
	from := s.from()
	var spent []account.Symbol
	for _, symbol := range s.Seen.State.Watched() {
		if !s.history.Pages[symbol].Through.After(from) {
			spent = append(spent, symbol)
		}
	}
	for i, got := range s.pages(ctx, spent, from, s.until()) {
		if got.err != nil {
			return fmt.Errorf("no candles for %s: %w", spent[i], got.err)
		}
		s.history.Pages[spent[i]] = got.page
	}

	s.history.OpensAt, s.history.Asked, s.history.Opens = from, s.needs, account.Marks{}
	for i, got := range s.pages(ctx, s.needs, from, from.Add(time.Millisecond)) {
		switch {
		case got.err != nil && market.KindOf(got.err) == market.NoSuchPair:
			// A delisted coin must not hold up the orders on others.
			s.history.Unlisted = append(s.history.Unlisted, s.needs[i])
		case got.err != nil:
			return fmt.Errorf("no candles for %s: %w", s.needs[i], got.err)
		case !got.page.Through.After(from):
			return errUnpublished
		case len(got.page.Candles) > 0:
			s.history.Opens[s.needs[i]] = got.page.Candles[0].Open
		}
	}
	return nil
}

var errUnpublished = errors.New("the exchange has yet to publish the last minute")

type fetched struct {
	page account.Page
	err  error
}

func (s *settler) pages(ctx context.Context, symbols []account.Symbol, from, to time.Time) []fetched {
	results := make([]fetched, len(symbols))
	var all sync.WaitGroup
	for i, symbol := range symbols {
		all.Go(func() { results[i].page, results[i].err = s.Candles(ctx, symbol, s.interval, from, to) })
	}
	all.Wait()
	return results
}

// noteGaps counts the minutes just settled that a coin has no candle for.
func (s *settler) noteGaps(symbols []account.Symbol, from, through time.Time) {
	for _, symbol := range symbols {
		page := s.history.Pages[symbol]
		if lacking := int(through.Sub(from)/time.Minute) - len(page.Since(from)) + len(page.Since(through)); lacking > 0 {
			if s.Lacking == nil {
				s.Lacking = map[account.Symbol]int{}
			}
			s.Lacking[symbol] += lacking
		}
	}
}
