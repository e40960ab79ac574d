package desk

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
)

// replayLookBack is how far a replay's last close may lie before midnight, across a gap in its files.
const replayLookBack = 7 * 24 * time.Hour

// addMidnight adds to some prices those of midnight, if the day's start is yet to be measured.
// If a coin has none, the day starts without them. If time runs out, it waits for the next call.
func (v *visit) addMidnight(ctx context.Context, prices *account.Prices) {
	if !v.lacksMidnight(*prices) {
		return
	}
	held, midnight := v.books.State.NeedsMidnight(v.terms(), v.books.Now)
	if !v.midnight.Time.Equal(midnight) {
		v.midnight = v.books.Notes.Midnight
	}
	coins, pinned := v.midnight.Lacks(held, midnight), v.market()
	fetching, cancel := v.budget(ctx)
	defer cancel()
	answers := askAll(coins, func(coin account.Symbol) (a answer) {
		a.lastClose, a.err = v.lastClose(fetching, pinned, coin, midnight)
		return a
	})

	isLost := slices.ContainsFunc(answers, func(a answer) bool { return a.lastClose.IsZero() && !a.ranOutOfTime() })
	for i, coin := range coins {
		if isLost || !answers[i].ranOutOfTime() {
			v.midnight = v.midnight.With(coin, midnight, answers[i].lastClose)
		}
	}
	prices.Midnight, prices.Premature = v.midnight, v.midnight.Lacks(held, midnight) != nil
	if prices.Premature {
		v.remember(ctx, func(tx *ledger.Tx) error {
			tx.NoteMidnight(v.midnight)
			return nil
		})
	}
}

// lacksMidnight reports whether the day would start on these prices without midnight's having been tried.
func (v *visit) lacksMidnight(prices account.Prices) bool {
	if len(prices.Quotes) == 0 && len(prices.Missing) > 0 || prices.Premature {
		return false // Nothing is measured.
	}
	return prices.Midnight.Lacks(v.books.State.NeedsMidnight(v.terms(), v.books.Now)) != nil
}

// lastClose looks up a coin's last close at or before a time. It is zero if there is no such candle.
func (v *visit) lastClose(
	ctx context.Context, pinned market.Pinned, coin account.Symbol, at time.Time,
) (last money.Amount, err error) {
	if coin.Market() == account.Stocks {
		return v.lastStockClose(ctx, pinned, coin, at)
	}
	lookBack := func(interval, span time.Duration) {
		to := at.Add(time.Millisecond - interval)
		last, err = closeWithin(ctx, pinned, coin, interval, to.Add(-span), to)
	}
	if replay := v.books.State.Replay; replay != nil {
		if lookBack(replay.Interval(), replay.Interval()); err == nil && last.IsZero() {
			lookBack(replay.Interval(), replay.Interval()+replayLookBack)
		}
		return last, err
	}
	// An hour closes where its last minute does, and Kraken keeps only half a day of minutes.
	lookBack(time.Hour, time.Hour)
	if hoursErr := err; err != nil && market.KindOf(err) != market.NoSuchPair {
		if lookBack(time.Minute, time.Hour); err != nil {
			return last, hoursErr
		}
	}
	return last, err
}

// closeWithin returns the close of the last candle that opens in [from, to), or zero.
func closeWithin(
	ctx context.Context, pinned market.Pinned, coin account.Symbol, interval time.Duration, from, to time.Time,
) (last money.Amount, err error) {
	err = pinned.EachPage(ctx, coin, interval, from, to, func(page account.Page) {
		if n := len(page.Candles); n > 0 {
			last = page.Candles[n-1].Close
		}
	})
	return last, err
}
