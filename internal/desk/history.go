package desk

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

var errUnpublished = errors.New("the exchange has yet to publish the last minute")

// settleHistory runs the account through the finished candles not yet seen,
// committing page by page. If it cannot finish, the books say why they are
// behind. The visit must have read the account.
func (v *visit) settleHistory(ctx context.Context) error {
	v.books.Behind = ""
	if !v.books.State.NeedsSettling() {
		return nil
	}
	s := settler{visit: v, interval: time.Minute, began: v.books.Now}
	s.history.Pages = map[account.Symbol]account.Page{}
	if replay := v.books.State.Replay; replay != nil {
		s.interval = replay.Interval()
	}
	fetching, cancel := v.budget(ctx)
	defer cancel()

	for v.books.State.NeedsSettling() && s.from().Before(s.until()) {
		from := s.from()
		switch err := s.fetchPages(fetching); {
		case errors.Is(err, errUnpublished):
			return nil
		case err != nil && fetching.Err() != nil:
			v.books.Behind = "there is more history than one call has time for"
			return ctx.Err()
		case err != nil:
			v.books.Behind = err.Error()
			return nil
		}
		if err := v.update(ctx, s.commit); err != nil {
			return err
		}
		if !s.needs.Any() && !s.from().After(from) && !s.lacksPage() {
			break // The exchange has yet to publish the last minute.
		}
	}
	return nil
}

// budget bounds the time that is spent on candles. A replay's cost no network, and have no bound.
func (v *visit) budget(ctx context.Context) (context.Context, context.CancelFunc) {
	if v.books.State.Replay != nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, settleBudget)
}

// A settler carries the candles that were fetched from one commit to the next.
type settler struct {
	*visit
	interval time.Duration
	began    time.Time
	history  account.History
	// needs are the prices that the last commit stopped for.
	needs account.Needs
}

func (s *settler) from() time.Time {
	from := s.books.SettledThrough()
	if s.books.State.Replay == nil {
		return wholeMinute(from)
	}
	return from
}

// until is the time before which a candle must open to be settled. On a replay
// it follows the clock, which someone else may move meanwhile.
func (s *settler) until() time.Time {
	if s.books.State.Replay == nil {
		return s.began.Truncate(time.Minute)
	}
	return s.books.Now.Add(time.Millisecond - s.interval)
}

// wholeMinute rounds a time up.
func wholeMinute(t time.Time) time.Time { return t.Add(time.Minute - 1).Truncate(time.Minute) }

// lacksPage reports whether another process has placed an order on a new coin.
func (s *settler) lacksPage() bool {
	for _, symbol := range s.books.State.Watched() {
		if _, fetched := s.history.Pages[symbol]; !fetched {
			return true
		}
	}
	return false
}

func (s *settler) commit(tx *ledger.Tx) error {
	from := tx.State.SettleFrom(tx.Notes.Settled)
	settlement := account.SettleHistory(tx.State, from, s.history, s.terms())
	s.needs = settlement.Needs
	if tx.State.Replay == nil {
		s.countMissing(tx.State.Watched(), wholeMinute(from), settlement.Through)
	}
	tx.NoteSettled(settlement.Through)
	_, err := tx.Append(settlement.Events...)
	return err
}

// fetchPages gets the next page of each coin whose last is used up, and any
// other prices that are needed.
func (s *settler) fetchPages(ctx context.Context) error {
	from := s.from()
	var spent []account.Symbol
	for _, symbol := range s.books.State.Watched() {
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

	err := s.fetchOpens(ctx, from)
	if err == nil && s.needs.Closes != nil {
		s.history.Midnight, err = s.lastCloses(ctx, s.needs.Closes, s.needs.Midnight)
	}
	return err
}

func (s *settler) fetchOpens(ctx context.Context, at time.Time) error {
	coins := s.needs.Opens
	if coins == nil {
		return nil
	}
	s.history.Opens = account.PastPrices{Time: at, Prices: account.Marks{}, Asked: coins}
	for i, got := range s.pages(ctx, coins, at, at.Add(time.Millisecond)) {
		switch {
		case got.err != nil && market.KindOf(got.err) == market.NoSuchPair:
			// A delisted coin must not hold up the orders on others.
			s.history.Unlisted = append(s.history.Unlisted, coins[i])
		case got.err != nil:
			return fmt.Errorf("no candles for %s: %w", coins[i], got.err)
		case !got.page.Through.After(at):
			return errUnpublished
		case len(got.page.Candles) > 0:
			s.history.Opens.Prices[coins[i]] = got.page.Candles[0].Open
		}
	}
	return nil
}

type fetchedPage struct {
	page account.Page
	err  error
}

func (s *settler) pages(ctx context.Context, symbols []account.Symbol, from, to time.Time) []fetchedPage {
	results, pinned := make([]fetchedPage, len(symbols)), s.market()
	var all sync.WaitGroup
	for i, symbol := range symbols {
		all.Go(func() { results[i].page, results[i].err = pinned.Page(ctx, symbol, s.interval, from, to) })
	}
	all.Wait()
	return results
}

// countMissing counts the minutes just settled that a coin has no candle for.
func (s *settler) countMissing(symbols []account.Symbol, from, through time.Time) {
	for _, symbol := range symbols {
		page := s.history.Pages[symbol]
		candles := len(page.Since(from)) - len(page.Since(through))
		if missing := int(through.Sub(from)/time.Minute) - candles; missing > 0 {
			if s.books.MissingMinutes == nil {
				s.books.MissingMinutes = map[account.Symbol]int{}
			}
			s.books.MissingMinutes[symbol] += missing
		}
	}
}
