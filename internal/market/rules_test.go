package market_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
)

func btcToFill() market.Pair { return market.Pair{Symbol: "BTCUSDT", ToFill: true} }

// slowRules is a source whose tickers work, whatever becomes of a request for rules.
type slowRules struct {
	*scripted
	wait    time.Duration
	failure error
	asked   atomic.Int32
}

func (s *slowRules) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	s.asked.Add(1)
	select {
	case <-ctx.Done():
		return account.PairRules{}, ctx.Err()
	case <-time.After(s.wait):
	}
	if s.failure != nil {
		return account.PairRules{}, s.failure
	}
	return s.scripted.Rules(ctx, symbol)
}

func TestAHaltedPairIsQuotedButFillsNothing(t *testing.T) {
	for name, state := range map[string]string{"okx": "suspend", "kraken": "cancel_only", "binance": "HALT"} {
		exchange := markettest.Start(t)
		exchange.Set("BTC", "49990", "50000")
		exchange.Halt("BTC", true)
		config := caching(process("", clients()[name](exchange.URL)))
		equal(t, btc(config), name)
		equal(t, exchange.Requests(), 1)

		reason := name + `: not trading (its state is "` + state + `")`
		equal(t, quotes(config, btcPair(), btcToFill(), btcPair()).Missing["BTCUSDT"], reason)
		equal(t, book(config, btcPair()), reason)
		equal(t, btc(config), name)

		config.Sources = append(config.Sources, source("next"))
		equal(t, outcome(config, btcToFill()), "next")
	}
}

func TestAHaltAndItsEndAreNoticedWithinThirtySeconds(t *testing.T) {
	for name, ask := range map[string]func(market.Config) string{
		"quote": func(config market.Config) string { return outcome(config, btcToFill()) },
		"book":  func(config market.Config) string { return book(config, btcPair()) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir, a := t.TempDir(), &slowRules{scripted: source("a")}
				haltedAfter := func(wait time.Duration) bool {
					time.Sleep(wait)
					return ask(process(dir, a)) == `a: not trading (its state is "halted")`
				}
				equal(t, haltedAfter(0), false)
				a.Halt("BTC", true)
				equal(t, haltedAfter(29*time.Second), false)
				equal(t, haltedAfter(time.Second), true)
				a.Halt("BTC", false)
				equal(t, haltedAfter(29*time.Second), true)
				equal(t, haltedAfter(time.Second), false)
				equal(t, a.asked.Load(), 3)
			})
		})
	}
}

func TestAStatusThatCannotBeHadBlocksNothing(t *testing.T) {
	for name, a := range map[string]*slowRules{
		"down":         {failure: &market.Failure{Kind: market.Down}},
		"rate limited": {failure: &market.Failure{Kind: market.RateLimited}},
		"unlisted":     {failure: market.Unlisted()},
		"no state":     {failure: market.NotTrading("")},
		"silent":       {wait: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a.scripted = source("a")
				config := caching(process("", a, source("b")))
				order := func() { equal(t, outcome(config, btcToFill()), "a") }
				equal(t, took(order), min(a.wait, time.Second))
				_, atHand := market.NewFeed(config).AtHand(btcToFill())
				equal(t, atHand, false)
				time.Sleep(5 * time.Second)
				equal(t, took(order), 0)
				equal(t, a.asked.Load(), 1)
			})
		})
	}
}

func TestARetryAfterOnAStatusIsObeyedFromThenOn(t *testing.T) {
	a := &slowRules{scripted: source("a"), failure: &market.Failure{Kind: market.RateLimited, RetryAfter: time.Hour}}
	config := process("", a)
	equal(t, outcome(config, btcToFill()), "a")
	contains(t, btc(config), "Retry-After")
}

func TestAStatusWaitsOneTurnAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &slowRules{scripted: source("a")}
		a.pace = market.Pace{Interval: time.Second, Burst: 1}
		a.Set("ETH", "1", "1")
		config, eth := process("", a), market.Pair{Symbol: "ETHUSDT", ToFill: true}
		equal(t, took(func() { equal(t, len(quotes(config, btcToFill(), eth).Quotes), 2) }), time.Second)
		equal(t, a.asked.Load(), 1)
	})
}

func TestOrdersShareARequestForTheStatus(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &slowRules{scripted: source("a"), wait: 100 * time.Millisecond}
		config := caching(process("", a))
		equal(t, btc(config), "a")
		_, atHand := market.NewFeed(config).AtHand(btcToFill())
		equal(t, atHand, false)

		var orders sync.WaitGroup
		for range 10 {
			orders.Go(func() { equal(t, outcome(config, btcToFill()), "a") })
		}
		orders.Wait()
		equal(t, a.asked.Load(), 1)
		equal(t, a.calls(), 1)
		_, atHand = market.NewFeed(config).AtHand(btcToFill())
		equal(t, atHand, true)
	})
}

func TestAHaltedSourceCannotVetoACrash(t *testing.T) {
	sources, pair := quoting("SOL", "30 100"), heldAt("SOL", "100")
	sources[1].(*scripted).Halt("SOL", true)
	pair.ToFill = true
	equal(t, verdict(process("", sources...), pair), "a 30 unconfirmed")
}
