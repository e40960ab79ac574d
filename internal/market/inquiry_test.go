package market_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/money"
)

// heldAt is a coin that was traded on the source a, with its last accepted price.
func heldAt(coin, price string) market.Pair {
	return market.Pair{Symbol: account.SpotSymbol(coin), Venue: "a", LastPrice: money.MustParse(price)}
}

// quoting returns the sources a, b and so on, each with a price, a "bid/ask" or a fault.
func quoting(coin, prices string) (sources []market.Source) {
	for i, price := range strings.Fields(prices) {
		s := source(string(rune('a' + i)))
		switch bid, ask, hasAsk := strings.Cut(price, "/"); {
		case price == "unlisted":
		case price == "down":
			s.Fail(true)
		case price == "stale":
			s.Set(coin, "100", "100")
			s.SetAge(time.Minute)
		case hasAsk:
			s.Set(coin, bid, ask)
		default:
			s.Set(coin, price, price)
		}
		sources = append(sources, s)
	}
	return sources
}

func describe(quote account.Quote) string {
	switch {
	case quote.Source == "":
		return "none"
	case quote.Warning != "":
		return fmt.Sprint(quote.Source, " ", quote.Bid, " unconfirmed")
	}
	return fmt.Sprint(quote.Source, " ", quote.Bid)
}

func verdict(config market.Config, pair market.Pair) string {
	return describe(quotes(config, pair).Quotes[pair.Symbol])
}

func TestAJumpIsPutToOtherSources(t *testing.T) {
	for _, c := range []struct{ coin, prices, want string }{
		{"SOL", "120 1 1", "a 120"},
		{"SOL", "80 1 1", "a 80"},
		{"SOL", "120.01 100", "b 100"},
		{"SOL", "79.99 100", "b 100"},
		{"SOL", "115/121 100", "b 100"},
		{"SOL", "100000000 100 100", "b 100"},
		{"SOL", "100000000 down 100", "c 100"},
		{"SOL", "down 100000000 100", "c 100"},

		{"SOL", "30 30 30", "a 30"},
		{"SOL", "52.5 50", "a 52.5"},
		{"SOL", "52.51 50", "none"},
		{"SOL", "50/54 50", "none"},
		{"SOL", "121 119", "a 121"},
		{"SOL", "50 9000 51", "a 50"},
		{"SOL", "9000 50 51", "b 50"},
		{"SOL", "9000 50 100", "c 100"},
		{"SOL", "9000 50 10", "none"},
		{"SOL", "9000 50 down", "none"},

		{"SOL", "30", "a 30 unconfirmed"},
		{"SOL", "30 down stale unlisted", "a 30 unconfirmed"},

		// Outside the major coins, a price far from all the others may be of another coin.
		{"ZED", "10 10", "a 10"},
		{"ZED", "100000000 100", "b 100"},
		{"ZED", "30 0.01", "a 30 unconfirmed"},
		{"ZED", "down 30 30", "none"},
	} {
		t.Run(c.coin+" "+c.prices, func(t *testing.T) {
			pair := heldAt(c.coin, "100")
			equal(t, verdict(process("", quoting(c.coin, c.prices)...), pair), c.want)

			cached := caching(process("", quoting(c.coin, c.prices)...))
			quotes(cached, pairsOf(c.coin)...)
			if prices, complete := market.NewFeed(cached).AtHand(pair); complete {
				equal(t, describe(prices.Quotes[pair.Symbol]), c.want)
			}

			book, _ := market.NewFeed(process("", quoting(c.coin, c.prices)...)).Book(t.Context(), pair)
			equal(t, describe(book.Quote), c.want)
			equal(t, book.Bid.IsZero() || book.Bids[0].Price.Equal(book.Bid), true)
		})
	}
}

func TestAJumpIsExplainedWithItsFigures(t *testing.T) {
	pair := heldAt("SOL", "100")
	equal(t, quotes(process("", quoting("SOL", "30/31 down")...), pair).Quotes[pair.Symbol].Warning,
		"The price of SOL on a (bid 30.00, ask 31.00) is over 20% from the last accepted price of 100.00, "+
			"and no other source could confirm it.")
	equal(t, outcome(process("", quoting("SOL", "30/31 500")...), pair),
		"the price is over 20% from the last accepted price of 100.00, and no two sources agree within 5%; "+
			"a: bid 30.00, ask 31.00; b: bid 500.00, ask 500.00")
}

func TestACrashIsConfirmedByASourceThatWasPassedOver(t *testing.T) {
	pair := heldAt("ZED", "100")
	pair.Venue = "b"
	equal(t, verdict(process("", quoting("ZED", "10 10")...), pair), "b 10")
}

func TestAKnownNamesakeIsNoSecondOpinion(t *testing.T) {
	okx, kraken := source("okx"), source("kraken")
	okx.Set("LUNA", "30", "30")
	kraken.Set("LUNA", "100", "100")
	pair := market.Pair{Symbol: "LUNAUSDT", Venue: "okx", LastPrice: money.Int(100)}
	equal(t, verdict(process("", okx, kraken), pair), "okx 30 unconfirmed")
	equal(t, kraken.Requests(), 0)
}

func TestJumpsShareOneRequestToTheNextExchange(t *testing.T) {
	first, second := markettest.Start(t), markettest.Start(t)
	coins := listCoins(first, 20)
	listCoins(second, 20)
	config := process("", clients()["okx"](first.URL), clients()["kraken"](second.URL))
	quotes(config, pairsOf(coins...)...)
	equal(t, second.Requests(), 0)

	for _, coin := range coins[:10] {
		first.Set(coin, "0.0001", "0.0001")
	}
	prices := quotes(config, pairsOf(coins...)...)
	equal(t, describe(prices.Quotes["COIN9USDT"]), "kraken 10")
	equal(t, describe(prices.Quotes["COIN10USDT"]), "okx 11")
	equal(t, second.Requests(), 1)
}

func TestACachedJumpIsCheckedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sources := quoting("SOL", "9000 100")
		config, held := caching(process("", sources...)), heldAt("SOL", "100")
		equal(t, verdict(config, pairsOf("SOL")[0]), "a 9000") // there is nothing to compare it with
		_, atHand := market.NewFeed(config).AtHand(held)
		equal(t, atHand, false)

		// Each of the two is near one last accepted price, and far from the other.
		equal(t, verdict(config, held), "none")
		config.Sources = append(config.Sources, quoting("SOL", "1 1 100")[2])
		equal(t, verdict(config, held), "b 100")
		prices, _ := market.NewFeed(config).AtHand(held)
		equal(t, describe(prices.Quotes[held.Symbol]), "b 100")
		equal(t, sources[0].(*scripted).calls(), 1)
	})
}

func TestASilentSecondSourceHoldsUpAJumpLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sources := quoting("SOL", "30 30")
		sources[1].(*scripted).delay = time.Hour
		config := process("", sources...)
		ask := func() { equal(t, verdict(config, heldAt("SOL", "100")), "a 30 unconfirmed") }
		equal(t, took(ask), 3*time.Second)
		equal(t, took(ask), time.Second)
	})
}

func TestTheHomeRemembersPricesAcrossProcesses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, plain := t.TempDir(), pairsOf("ZED")[0]
		ask := func(prices string, pair market.Pair) string {
			time.Sleep(time.Minute)
			return verdict(process(dir, quoting("ZED", prices)...), pair)
		}
		equal(t, ask("100 100", plain), "a 100")
		equal(t, ask("0.0001 100", plain), "b 100")
		equal(t, ask("0.0001 7", plain), "none")
		equal(t, ask("0.0001 down", plain), "a 0.0001 unconfirmed")
		equal(t, ask("0.0001 100", plain), "b 100")
		equal(t, ask("30 30", plain), "a 30")
		equal(t, ask("30 down", plain), "a 30")
		time.Sleep(24 * time.Hour)
		equal(t, ask("100 down", plain), "a 100")
	})
}

func TestAnUnconfirmedMarkDoesNotMakeTheNextTickNormal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		ask := func(prices, lastMark string) string {
			time.Sleep(time.Minute)
			return verdict(process(dir, quoting("ZED", prices)...), heldAt("ZED", lastMark))
		}
		equal(t, ask("9000 down down", "100"), "a 9000 unconfirmed")
		equal(t, ask("9000 down down", "9000"), "a 9000 unconfirmed")
		equal(t, ask("9000 100 down", "9000"), "none")
		equal(t, ask("9000 100 100", "9000"), "b 100")
		equal(t, ask("100 down down", "100"), "a 100")
	})
}

func TestAnotherCoinsPriceIsNotHeldAgainstAHeldOne(t *testing.T) {
	config, held := process("", quoting("ZED", "2 0.01")...), heldAt("ZED", "0.01")
	held.Venue = "b"
	equal(t, verdict(config, pairsOf("ZED")[0]), "a 2")
	equal(t, verdict(config, held), "b 0.01")
}

func TestASteadyPriceIsSeldomWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		fileAfter := func(wait time.Duration, price string) string {
			time.Sleep(wait)
			equal(t, verdict(process(dir, quoting("SOL", price)...), pairsOf("SOL")[0]), "a "+price)
			content, err := os.ReadFile(filepath.Join(dir, "market.json"))
			equal(t, err, nil)
			return string(content)
		}
		first := fileAfter(0, "100")
		equal(t, fileAfter(9*time.Minute, "101"), first)
		contains(t, fileAfter(time.Minute, "101"), `"101"`)
		contains(t, fileAfter(0, "103"), `"103"`)
	})
}

func TestOnlyTheLatestCoinsAreRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		config := process("", a)
		at := func(coin, price string) string {
			time.Sleep(time.Second)
			a.Set(coin, price, price)
			return verdict(config, pairsOf(coin)[0])
		}
		for i := range 257 {
			at(fmt.Sprint("COIN", i), "100")
		}
		equal(t, at("COIN1", "1"), "a 1 unconfirmed")
		equal(t, at("COIN256", "1"), "a 1 unconfirmed")
		equal(t, at("COIN0", "1"), "a 1")
	})
}
