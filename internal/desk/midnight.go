package desk

import (
	"context"
	"fmt"
	"sync"
	"time"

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
	if coins, midnight := v.books.State.NeedsMidnight(v.terms(), v.books.Now); !v.midnight.Covers(coins, midnight) {
		fetching, cancel := v.budget(ctx)
		defer cancel()
		v.midnight, _ = v.lastCloses(fetching, coins, midnight)
	}
	prices.Midnight = v.midnight
}

// lacksMidnight reports whether the day would start on these prices without midnight's having been tried.
func (v *visit) lacksMidnight(prices account.Prices) bool {
	if len(prices.Quotes) == 0 || v.books.Behind != "" {
		return false // Nothing is measured.
	}
	return !prices.Midnight.Covers(v.books.State.NeedsMidnight(v.terms(), v.books.Now))
}

// lastCloses looks up each coin's last close at or before a time. A coin that has none
// is left out. So is one whose candles failed, and the error is the first such failure.
func (v *visit) lastCloses(ctx context.Context, coins []account.Symbol, at time.Time) (account.PastPrices, error) {
	closes, errs := make([]money.Amount, len(coins)), make([]error, len(coins))
	pinned := v.market()
	var all sync.WaitGroup
	for i, coin := range coins {
		all.Go(func() { closes[i], errs[i] = v.lastClose(ctx, pinned, coin, at) })
	}
	all.Wait()

	found := account.PastPrices{Time: at, Prices: account.Marks{}, Asked: coins}
	var failure error
	for i, coin := range coins {
		switch err := errs[i]; {
		case err == nil && !closes[i].IsZero():
			found.Prices[coin] = closes[i]
		case err != nil && failure == nil && market.KindOf(err) != market.NoSuchPair:
			failure = fmt.Errorf("no candles for %s: %w", coin, err)
		}
	}
	return found, failure
}

// lastClose is zero if there is no such candle.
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
