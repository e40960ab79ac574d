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
	settlement := account.SettleHistory(tx.State, from, s.history, s.terms())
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

type fetchedPage struct {
	page account.Page
	err  error
}

func (s *settler) pages(ctx context.Context, symbols []account.Symbol, from, to time.Time) []fetchedPage {
	results := make([]fetchedPage, len(symbols))
	var all sync.WaitGroup
	for i, symbol := range symbols {
		all.Go(func() {
			results[i].page, results[i].err = s.market().Candles(ctx, s.want(symbol), s.interval, from, to)
		})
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
