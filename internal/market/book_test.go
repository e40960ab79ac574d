package market_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/money"
)

// book describes a want's book, or why there is none.
func book(config market.Config, want market.Pair) string {
	b, err := market.NewFeed(config).Book(context.Background(), want)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(b.Source, " ", b.Bids, b.Asks)
}

func TestBooksAreSortedAndJudged(t *testing.T) {
	type side = [][2]string
	ask := side{{"101", "1"}}
	for _, c := range []struct {
		bids, asks side
		want       string
	}{
		{side{{"99", "2"}, {"100.5", "0.000"}, {"100", "1"}}, side{{"102", "4"}, {"101", "3"}},
			" [{100 1} {99 2}] [{101 3} {102 4}]"},
		{nil, ask, ": not trading (no bid)"},
		{side{{"100", "0"}}, ask, ": not trading (no bid)"},
		{side{{"102", "1"}}, ask, ": broken quote (bid 102 is above ask 101)"},
		{side{{"50", "1"}}, ask, ": broken quote (ask 101 is over 10% above bid 50)"},
		{side{{"100", "1"}, {"0", "1"}}, ask, `: broken book (bid "0" is not a price)`},
		{side{{"100", "1"}, {"99", "-1"}}, ask, `: broken book (bid size "-1" is not a quantity)`},
	} {
		exchange := markettest.Start(t)
		exchange.SetBook("BTC", c.bids, c.asks)
		for name, client := range clients() {
			equal(t, book(process("", client(exchange.URL)), btcPair()), name+c.want)
		}
	}
}

func TestABookIsFetchedEachTimeAndItsRulesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a := t.TempDir(), source("a")
		lot := func() string {
			b, err := market.NewFeed(caching(process(dir, a))).Book(t.Context(), btcPair())
			equal(t, err, nil)
			return b.Rules.Lot.String()
		}
		a.SetRules("BTC", account.PairRules{Lot: money.Int(1)})
		equal(t, lot(), "1")
		a.SetRules("BTC", account.PairRules{Lot: money.Int(2)})
		equal(t, lot(), "1")
		equal(t, a.Requests(), 3)
		time.Sleep(15 * time.Minute)
		equal(t, lot(), "2")
	})
}

func TestABookKeepsTheRulesOfQuotes(t *testing.T) {
	okx, kraken := source("okx"), source("kraken")
	config := process("", okx, kraken)
	okx.SetAge(time.Minute)
	contains(t, book(config, btcPair()), "kraken [{49990")

	kraken.Set("LUNA", "1", "1")
	kraken.Set("ZED", "1", "1")
	equal(t, book(config, pairsOf("LUNA")[0]), "okx: no such pair; kraken: not asked (its LUNA is Terra Classic)")
	contains(t, book(config, market.Pair{Symbol: "ZEDUSDT", Venue: "okx", LastPrice: money.Int(3)}), "half and twice")

	config.Demo = market.DemoStale
	contains(t, book(config, btcPair()), "kraken: stale quote")
	config.Demo = market.DemoDown
	contains(t, book(config, btcPair()), "demo_feed")
}

func TestAStaleDemoObeysRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a := t.TempDir(), limited("a", time.Minute)
		demo := process(dir, a)
		demo.Demo = market.DemoStale
		btc(process(dir, a))
		before, _ := os.ReadFile(filepath.Join(dir, "market.json"))
		contains(t, btc(demo), "Retry-After")
		contains(t, book(demo, btcPair()), "Retry-After")
		equal(t, a.calls()+a.Requests(), 1)

		time.Sleep(time.Minute)
		a.err = nil
		contains(t, book(demo, btcPair()), "stale quote")
		after, _ := os.ReadFile(filepath.Join(dir, "market.json"))
		equal(t, string(after), string(before))
	})
}
