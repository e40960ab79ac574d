package market_test

import (
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
)

func TestAQuietCoinIsQuotedFromItsBook(t *testing.T) {
	exchange := markettest.Start(t)
	exchange.SetClock(at(0))
	coins := listCoins(exchange, 3)
	exchange.SetQuiet(coins[1], 15*time.Second)
	config := caching(process("", okx.New(exchange.URL)))
	config.Now = at(0)
	for range 2 {
		quote := quotes(config, pairsOf(coins...)...).Quotes["COIN1USDT"]
		equal(t, describe(quote), "okx 2")
		equal(t, quote.Time, at(0)())
		equal(t, exchange.Requests(), 2)
	}

	config.Demo = market.DemoStale
	equal(t, outcome(config, pairsOf("COIN1")[0]), "okx: stale quote (1m0s old, limit 10s)")
	equal(t, exchange.Requests(), 3)
}

func TestAnOldBookIsNoBetterThanAnOldTicker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		a.SetQuiet("BTC", time.Minute)
		a.SetAge(11 * time.Second)
		equal(t, btc(process("", a)), "a: stale quote (11s old, limit 10s)")
		equal(t, btc(process("", a, source("b"))), "b")
	})
}

func TestManyQuietCoinsFitOKXsPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		a.pace = okx.New(okx.Exchange().DefaultURL).Info().Pace
		var coins []string
		for letter := 'A'; letter < 'A'+20; letter++ {
			coins = append(coins, string(letter))
			a.Set(string(letter), "1", "1")
			a.SetQuiet(string(letter), time.Minute)
		}
		a.SetQuiet("A", 9950*time.Millisecond) // it would go stale while the others are awaited
		config := process("", a)
		mark := func() { equal(t, len(quotes(config, pairsOf(coins...)...).Quotes), 20) }
		equal(t, took(mark), 200*time.Millisecond)
		time.Sleep(2 * time.Second)
		equal(t, took(mark), 200*time.Millisecond)
	})
}
