package market_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/market"
	"attest/internal/money"
)

func TestFallbackAndPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a, b := t.TempDir(), source("a"), source("b")
		ask := func() string { return btc(process(dir, a, b)) }
		equal(t, ask(), "a")
		equal(t, b.calls(), 0)

		a.Fail(true)
		equal(t, ask(), "b")
		a.Fail(false)
		time.Sleep(29 * time.Second)
		equal(t, ask(), "b")
		time.Sleep(time.Second)
		equal(t, ask(), "a")

		a.Fail(true)
		b.Fail(true)
		equal(t, ask(), "a: down; b: down")
		b.Fail(false)
		equal(t, ask(), "b")
		asked := a.calls()
		equal(t, ask(), "b") // its good answer lifted its pause
		equal(t, a.calls(), asked)
	})
}

func TestBadQuotesAreRefusedAndPauseNothing(t *testing.T) {
	for _, c := range []struct {
		bid, ask string
		age      time.Duration
		reason   string
	}{
		{"", "1", 0, "not trading (no bid)"},
		{"1", "0.000", 0, "not trading (no ask)"},
		{"-1", "1", 0, "not a price"},
		{"NaN", "1", 0, "not a price"},
		{"1e18", "1000000000000000001", 0, "not a price"},
		{"1e-41", "1e-41", 0, "not a price"},
		{"2", "1.99", 0, "is above ask"},
		{"100", "110.01", 0, "over 10%"},
		{"1", "1", 10001 * time.Millisecond, "stale quote (10.001s old, limit 10s)"},
		{"1", "1", -11 * time.Second, "this machine's clock"},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := source("a")
			a.Set("BTC", c.bid, c.ask)
			a.SetAge(c.age)
			config := caching(process("", a))
			contains(t, btc(config), c.reason)

			a.Set("BTC", "100", "110")
			a.SetAge(10 * time.Second)
			config.Sources = append(config.Sources, source("b"))
			equal(t, btc(config), "a")
		})
	}
}

func TestEachCoinComesFromTheFirstSourceThatHasIt(t *testing.T) {
	a, b := source("a"), source("b")
	b.Set("ETH", "1", "1")
	config := process("", a, b)
	prices := quotes(config, pairsOf("BTC", "ETH", "ZED")...)
	equal(t, prices.Quotes["BTCUSDT"].Source, "a")
	equal(t, prices.Quotes["ETHUSDT"].Source, "b")
	equal(t, prices.Missing["ZEDUSDT"], "a: no such pair; b: no such pair")
	equal(t, btc(config), "a")

	stamp := prices.Quotes["BTCUSDT"].Time
	equal(t, stamp, stamp.UTC().Truncate(time.Millisecond))
	equal(t, btc(process("")), "no price source is configured")
}

func TestHedging(t *testing.T) {
	const silent = time.Hour
	for name, c := range map[string]struct {
		a, b, took time.Duration
		outcome    string
	}{
		"slow but in time":   {999 * time.Millisecond, 0, 999 * time.Millisecond, "a"},
		"silent":             {silent, 0, time.Second, "b"},
		"late and yet first": {1500 * time.Millisecond, 900 * time.Millisecond, 1500 * time.Millisecond, "a"},
		"all silent":         {silent, silent, 4 * time.Second, "a: no answer within 3s; b: no answer within 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a, b := source("a"), source("b")
				a.delay, b.delay = c.a, c.b
				equal(t, took(func() { equal(t, btc(process("", a, b)), c.outcome) }), c.took)
			})
		})
	}
}

func TestTheNextProcessDoesNotWaitForASilentSource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a, b := t.TempDir(), source("a"), source("b")
		a.delay = time.Hour
		equal(t, btc(process(dir, a, b)), "b")
		equal(t, took(func() { equal(t, btc(process(dir, a, b)), "b") }), 0)
		equal(t, a.calls(), 1)
	})
}

func TestCallersShareARequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		a.delay = 500 * time.Millisecond
		a.Set("ETH", "1", "1")
		config := process("", a)
		var callers sync.WaitGroup
		callers.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			prices := market.NewFeed(config).Quotes(ctx, pairsOf("BTC", "ETH"))
			equal(t, prices.Missing["BTCUSDT"], "a: the call ended before it answered")
		})
		synctest.Wait()
		for range 10 { // these outlive the caller that sent the request
			callers.Go(func() { equal(t, btc(config), "a") })
		}
		callers.Wait()
		equal(t, a.calls(), 1)
	})
}

func TestACallerWhoGivesUpPausesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := source("a"), source("b")
		a.delay = 500 * time.Millisecond
		config := process("", a, b)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		equal(t, len(market.NewFeed(config).Quotes(ctx, pairsOf("BTC")).Missing), 1)
		synctest.Wait()
		equal(t, btc(config), "a")
		equal(t, b.calls(), 0)
	})
}

func TestKnownCollisions(t *testing.T) {
	for coin, wrong := range map[string]string{
		"LUNA": "kraken", "UST": "kraken", "LIT": "kraken binance", "AI": "kraken binance",
	} {
		for name := range strings.FieldsSeq(wrong) {
			other, right := source(name), source("okx")
			other.Set(coin, "1", "1")
			right.Set(coin, "1", "1")
			contains(t, outcome(process("", other), pairsOf(coin)[0]), "not asked")
			equal(t, outcome(process("", other, right), pairsOf(coin)[0]), "okx")
			equal(t, other.calls(), 0)
		}
	}
}

func TestAHeldCoinOnAnotherVenue(t *testing.T) {
	for _, c := range []struct {
		coin, bid string
		taken     bool
	}{
		{"ZED", "1", true}, {"ZED", "4", true},
		{"ZED", "0.99", false}, {"ZED", "4.01", false},
		{"ETH", "9", true},
	} {
		other, own := source("other"), source("own")
		other.Set(c.coin, c.bid, c.bid)
		own.Fail(true)
		plain := pairsOf(c.coin)[0]
		held := market.Pair{Symbol: plain.Symbol, Venue: "own", LastPrice: money.Int(2)}
		equal(t, outcome(process("", other, own), held) == "other", c.taken)

		config := caching(process("", other, own))
		equal(t, outcome(config, plain), "other")
		equal(t, quotes(config, plain, held, plain).Quotes[held.Symbol].Source == "other", c.taken)
	}
}

func TestDemoModesLeaveTheCacheAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		config := caching(process("", a))
		equal(t, btc(config), "a")
		config.Demo = market.DemoDown
		contains(t, btc(config), "demo_feed")
		contains(t, market.NewFeed(config).Probe(t.Context())[0].Err.Error(), "demo_feed")
		equal(t, a.calls(), 1)

		dir := t.TempDir()
		config = caching(process(dir, a))
		config.Demo = market.DemoStale
		contains(t, btc(config), "stale quote (1m0s old")
		files, _ := os.ReadDir(dir)
		equal(t, len(files), 0)
	})
}
