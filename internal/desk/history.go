package desk

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// settleBudget is how long one call spends on live candles. It leaves room for
// quotes and a lock inside a host's deadline; the next call goes on from there.
const settleBudget = 6 * time.Second

// retryWait is how much of that goes to the coins that failed in an earlier call.
const retryWait = 2500 * time.Millisecond

var errWaitsItsTurn = errors.New("it waits for another symbol's last candle")

// budget bounds the time that is spent on candles. A replay's cost no network, and have no bound.
func (v *visit) budget(ctx context.Context) (context.Context, context.CancelFunc) {
	if v.books.State.Replay != nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, settleBudget)
}

// settleHistory runs the account through the finished candles not yet seen, in rounds
// of requests, and commits what each round brought. The books then say which coins are
// still behind. The urgent coin, if any, goes first. The visit must have read the account.
func (v *visit) settleHistory(ctx context.Context, urgent account.Symbol) error {
	v.books.Behind = Behind{}
	if !v.books.State.NeedsSettling() {
		return nil
	}
	fetching, cancel := v.budget(ctx)
	defer cancel()
	s := newSettler(v, urgent)
	// An earlier call may have left a candle waiting. A coin that was set aside gets its chance before
	// that is played, but only a moment's, or a silent source would use up the time of every call.
	retries := s.retries()
	if retries != nil {
		brief, cancel := context.WithTimeout(fetching, retryWait)
		s.fetch(ctx, brief, retries)
		cancel()
	}
	for mustCommit := hasDue(v.books.Progress()) || retries != nil; ; mustCommit = true {
		if mustCommit {
			if err := v.update(ctx, s.commit); err != nil {
				return err
			}
		}
		requests := s.nextRound()
		if requests == nil || fetching.Err() != nil || s.outage != nil {
			// An outage may leave nothing to ask for, while a fill still waits for the prices that failed.
			v.books.Behind = s.behind(requests != nil || s.outage != nil)
			return ctx.Err()
		}
		s.fetch(ctx, fetching, requests)
	}
}

// A settler carries the candles that were fetched from one commit to the next.
type settler struct {
	*visit
	urgent   account.Symbol
	interval time.Duration
	began    time.Time
	history  account.History
	// needs are the prices that the last commit stopped for.
	needs account.Needs
	// finished holds the coins that need no more requests, since the exchange has yet to publish their next candle.
	finished map[account.Symbol]bool
	// lacksHours holds those whose hourly candles failed.
	lacksHours map[account.Symbol]bool
	// failures holds the coins that have failed in this call.
	failures map[account.Symbol]error
	// outage is set once a failure has proved to be no one coin's.
	outage error
}

func newSettler(v *visit, urgent account.Symbol) *settler {
	s := &settler{
		visit: v, urgent: urgent, interval: v.books.State.CandleLength(), began: v.books.Now,
		finished: map[account.Symbol]bool{}, lacksHours: map[account.Symbol]bool{},
		failures: map[account.Symbol]error{},
		history: account.History{
			Pages: map[account.Symbol]account.Page{}, Hours: map[account.Symbol]account.Page{},
			Actions: map[account.Symbol]account.Page{}, Lookups: map[account.Symbol]account.Page{},
			Aside: map[account.Symbol]account.Trouble{}, Now: v.books.Now,
		},
	}
	for symbol, trouble := range v.books.Notes.Ahead.Aside {
		// A coin that is only held matters as long as some fill waits for its price.
		if hasDue(v.books.Progress()) || slices.Contains(v.books.State.Watched(), symbol) {
			s.history.Aside[symbol] = trouble
		}
	}
	return s
}

// until is the time before which a candle must open to be settled. On a replay
// it follows the clock, which someone else may move meanwhile.
func (s *settler) until() time.Time {
	switch {
	case s.books.State.Replay == nil:
		return s.began.Truncate(time.Minute)
	case s.books.State.Market == account.Stocks:
		return s.books.Now // The bell cuts a candle short, so only the recording knows which have closed.
	}
	return s.books.Now.Add(time.Millisecond - s.interval)
}

// lags reports whether a coin has a finished candle that it has not been through.
func (s *settler) lags(coin account.CoinProgress) bool {
	if s.books.State.Replay == nil {
		return lagsAt(coin, s.began)
	}
	return coin.Through.Before(s.until())
}

// lagsAt is lags for a live account at a time.
func lagsAt(coin account.CoinProgress, now time.Time) bool {
	return coin.NextMinute().Before(now.Truncate(time.Minute))
}

func hasDue(progress account.Progress) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(progress.Coins)), account.CoinProgress.IsDue)
}

func (s *settler) commit(tx *ledger.Tx) error {
	settlement := account.SettleHistory(tx.State, tx.Progress(), s.history, s.terms())
	s.needs = settlement.Needs
	for symbol, minutes := range settlement.MissingMinutes {
		if s.books.MissingMinutes == nil {
			s.books.MissingMinutes = map[account.Symbol]int{}
		}
		s.books.MissingMinutes[symbol] += minutes
	}
	_, err := tx.Append(settlement.Events...)
	// A coin whose own orders are not behind was set aside for some fills, and gets a new chance at the next.
	if progress := tx.State.ProgressFrom(settlement.Progress, tx.Notes.Settled); !hasDue(progress) {
		maps.DeleteFunc(settlement.Progress.Aside, func(symbol account.Symbol, _ account.Trouble) bool {
			coin, isWatched := progress.Coins[symbol]
			return !isWatched || !s.lags(coin)
		})
	}
	tx.NoteProgress(settlement.Progress)
	return err
}

// behind lists the coins that have not caught up. If settling ended with nothing left to
// ask for, those are only the ones that were set aside.
func (s *settler) behind(cutShort bool) (behind Behind) {
	coins := s.books.Progress().Coins
	for _, symbol := range slices.Sorted(maps.Keys(coins)) {
		failure := s.failureOf(symbol)
		if failure == nil && !cutShort && s.books.State.Market != account.Spot && coins[symbol].IsDue() {
			failure = errWaitsItsTurn // An order must not get ahead of a funding, a liquidation or a split.
		}
		if !s.lags(coins[symbol]) || failure == nil && (s.finished[symbol] || !cutShort) {
			continue
		}
		if failure == nil {
			failure = s.outage
		}
		behind.Coins = append(behind.Coins, Lag{Symbol: symbol, Through: coins[symbol].Through, Failure: failure})
		if !s.isAside(symbol) && s.until().Sub(coins[symbol].Through) > account.NearlyCurrent {
			behind.OutOfDate = true
		}
	}
	return behind
}
