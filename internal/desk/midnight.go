package desk

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// replayLookBack is how far a replay's last close may lie before midnight, across a gap in its files.
const replayLookBack = 7 * 24 * time.Hour

// addMidnight adds to some prices those of midnight, if the day's start is yet to be
// measured. What cannot be had in time is left out, and the day starts without it.
func (v *visit) addMidnight(ctx context.Context, prices *account.Prices) {
	if !v.lacksMidnight(*prices) {
		return
	}
	held, midnight := v.books.State.NeedsMidnight(v.terms(), v.books.Now)
	coins, pinned := v.midnight.Lacks(held, midnight), v.market()
	fetching, cancel := v.budget(ctx)
	defer cancel()
	closes := make([]money.Amount, len(coins))
	var all errgroup.Group
	all.SetLimit(requestsAtOnce)
	for i, coin := range coins {
		all.Go(func() (err error) {
			closes[i], err = v.lastClose(fetching, pinned, coin, midnight)
			return err
		})
	}
	_ = all.Wait() // A coin that failed has no close.
	for i, coin := range coins {
		v.midnight = v.midnight.With(coin, midnight, closes[i])
	}
	prices.Midnight = v.midnight
}

// lacksMidnight reports whether the day would start on these prices without midnight's having been tried.
func (v *visit) lacksMidnight(prices account.Prices) bool {
	if len(prices.Quotes) == 0 || prices.Premature {
		return false // Nothing is measured.
	}
	return prices.Midnight.Lacks(v.books.State.NeedsMidnight(v.terms(), v.books.Now)) != nil
}

// lastClose looks up a coin's last close at or before a time. It is zero if there is no such candle.
func (v *visit) lastClose(
	ctx context.Context, pinned market.Pinned, coin account.Symbol, at time.Time,
) (last money.Amount, err error) {
	// An hour closes where its last minute does, and Kraken keeps only half a day of minutes.
	interval, replay := time.Hour, v.books.State.Replay
	if replay != nil {
		interval = replay.Interval()
	}
	keep := func(page account.Page) {
		if n := len(page.Candles); n > 0 {
			last = page.Candles[n-1].Close
		}
	}
	to := at.Add(time.Millisecond - interval)
	err = pinned.EachPage(ctx, coin, interval, to.Add(-interval), to, keep)
	if err == nil && last.IsZero() && replay != nil {
		err = pinned.EachPage(ctx, coin, interval, to.Add(-interval-replayLookBack), to, keep)
	}
	return last, err
}
