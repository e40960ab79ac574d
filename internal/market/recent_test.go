package market_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/synthetic"
	"attest/internal/money"
)

// slowCandles is a source whose candles take a while to come.
type slowCandles struct {
	*synthetic.Source
	delay time.Duration
}

func (s slowCandles) Candles(ctx context.Context, query market.CandleQuery) (market.Batch, error) {
	batch, err := s.Source.Candles(ctx, query)
	select {
	case <-ctx.Done():
		return market.Batch{}, ctx.Err()
	case <-time.After(s.delay):
		return batch, err
	}
}

func candleSource(name string, delay time.Duration, candles []account.Candle) slowCandles {
	s := slowCandles{synthetic.New(name, time.Now), delay}
	s.AddCandles("BTC", candles...)
	return s
}

// crowd has a hundred accounts ask at once for the minutes from one on, and
// checks what each gets.
func crowd(t *testing.T, feed *market.Feed, from int, want string) {
	t.Helper()
	var accounts sync.WaitGroup
	for range 100 {
		accounts.Go(func() {
			page, err := feed.Candles(t.Context(), btcPair(), time.Minute, minute(from), time.Now())
			contains(t, fmt.Sprintf("%s: %d candles, error %v", page.Source, len(page.Candles), err), want)
		})
	}
	accounts.Wait()
}

func TestAccountsShareARequestForRecentCandles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := candleSource("a", 100*time.Millisecond, minutes(-30, -1))
		feed := market.NewFeed(caching(process("", a)))
		crowd(t, feed, -30, "a: 29 candles")
		crowd(t, feed, -5, "a: 4 candles")
		crowd(t, feed, -1, "0 candles, error <nil>")
		equal(t, a.CandleRequests(), 2)

		a.AddCandles("BTC", minutes(-1, 5)...)
		time.Sleep(2 * time.Second)
		crowd(t, feed, -1, "a: 1 candles")
		crowd(t, feed, -30, "a: 30 candles")
		equal(t, a.CandleRequests(), 3)

		time.Sleep(time.Minute)
		a.Fail(true)
		crowd(t, feed, 0, "error a: down")
		crowd(t, feed, -30, "a: 30 candles")
		equal(t, a.CandleRequests(), 4)
		a.Fail(false)
		time.Sleep(2 * time.Second)
		crowd(t, feed, 0, "a: 1 candles")
	})
}

func TestAllWhoWaitOnASilentSourceMoveOnTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := candleSource("a", time.Hour, nil), candleSource("b", 0, minutes(-9, 0))
		equal(t, took(func() { crowd(t, market.NewFeed(caching(process("", a, b))), -9, "b: 9 candles") }), time.Second)
		equal(t, b.CandleRequests(), 1)
	})
}

func TestOneWhoGivesUpFailsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed := market.NewFeed(caching(process("", candleSource("a", 500*time.Millisecond, minutes(-9, 0)))))
		hasty, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		go func() { _, _ = feed.Candles(hasty, btcPair(), time.Minute, minute(-9), minute(0)) }()
		synctest.Wait()
		crowd(t, feed, -9, "a: 9 candles")
	})
}

func TestSharedCandlesAreCheckedForEachHolder(t *testing.T) {
	a := synthetic.New("a", at(9))
	a.AddCandles("ZED", minutes(0, 9)...)
	config := caching(process("", a))
	config.Now = at(9)
	feed := market.NewFeed(config)
	for lastPrice, want := range map[int64]string{100: "<nil>", 1: "not between half and twice"} {
		pair := market.Pair{Symbol: "ZEDUSDT", Venue: "b", LastPrice: money.Int(lastPrice)}
		_, err := feed.Candles(t.Context(), pair, time.Minute, minute(0), minute(9))
		contains(t, fmt.Sprint(err), want)
	}
	equal(t, a.CandleRequests(), 1)
}

func TestSharingChangesNoCandle(t *testing.T) {
	const seed = 1
	t.Logf("seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	for _, pageSize := range []int{7, 1000} {
		now := 200
		clock := func() time.Time { return at(now)() }
		a := synthetic.New("a", clock)
		a.SetPageSize(pageSize)
		withGaps := slices.DeleteFunc(minutes(0, 999), func(account.Candle) bool { return random.IntN(4) == 0 })
		a.AddCandles("BTC", withGaps...)
		config := caching(process("", a))
		config.Now = clock
		shared := market.NewFeed(config)
		for range 1000 {
			now += random.IntN(10) / 7
			from := minute(now - random.IntN(1+random.IntN(150)))
			to := from.Add(time.Duration(random.IntN(60)) * time.Minute)
			got, gotThrough := readAll(t, shared, time.Minute, from, to)
			want, wantThrough := readAll(t, feedAt(now, a), time.Minute, from, to)
			sameCandles(t, got, want)
			// A later candle can show sooner that a missing one will never come.
			equal(t, gotThrough.Before(wantThrough), false)
		}
	}
}
