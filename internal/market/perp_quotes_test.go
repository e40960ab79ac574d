package market_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/money"
)

func serverError() http.HandlerFunc { return markettest.Reply(http.StatusInternalServerError, "") }

func TestAPerpetualIsQuotedWithItsMarkByOKXAndThenByHyperliquid(t *testing.T) {
	v := newVenues(t, "12:00")
	equal(t, v.quote(perp("BTC", "")), "okx 49990 50000 49995")
	equal(t, v.hyperliquid.Requests(), 0)
	equal(t, v.quote(perp("NONE", "")), "okx: no such pair; hyperliquid: no such pair")
	v.failOKX("/mark-price", serverError())
	equal(t, v.quote(perp("BTC", "")), "hyperliquid 49990 50000 49995")
}

func TestAQuoteWithoutASoundMarkIsRefused(t *testing.T) {
	for mark, want := range map[string]string{"": "no mark", "0": "no mark", "-1": `mark "-1" is not a price`} {
		v := newVenues(t, "12:00")
		v.changeBTC(func(p *markettest.Perp) { p.Mark = mark })
		contains(t, v.quote(perp("BTC", "")), want)
	}
	v := newVenues(t, "12:00")
	v.hyperliquid.SetFault(serverError())
	v.failOKX("/mark-price", markettest.Reply(http.StatusOK, fmt.Sprintf(
		`{"code":"0","data":[{"instId":"BTC-USDT-SWAP","markPx":"1","ts":"%d"}]}`, today("11:59").UnixMilli())))
	contains(t, v.quote(perp("BTC", "")), "okx: for its mark: stale quote (1m0s old")
}

func TestAMarkThatJumpsAloneIsDoubted(t *testing.T) {
	v, held := newVenues(t, "12:00"), perp("BTC", "okx")
	held.LastPrice = money.Int(50_000)
	v.okx.ChangePerp("BTC", func(p *markettest.Perp) { p.Mark = "500" })
	equal(t, v.quote(held), "hyperliquid 49990 50000 0")
	v.hyperliquid.SetFault(serverError())
	contains(t, v.quoteOf(held).Warning, "mark 500")
}

func TestAPositionStaysWithItsVenue(t *testing.T) {
	v := newVenues(t, "12:00")
	v.startCaching()
	v.list("ETH", markettest.Perp{Bid: "9", Ask: "9", Mark: "9"})
	equal(t, v.quote(perp("BTC", "okx")), "okx 49990 50000 49995")
	_, atHand := v.AtHand(perp("BTC", "hyperliquid"))
	equal(t, atHand, false)
	both := v.Quotes(t.Context(), []market.Pair{perp("BTC", "hyperliquid"), perp("ETH", "okx")}).Quotes
	equal(t, both["BTC-PERP"].Source+" "+both["ETH-PERP"].Source, "hyperliquid okx")

	// Another account's quote does not send a new position to the second venue.
	equal(t, v.quote(perp("ETH", "hyperliquid")), "hyperliquid 9 9 9")
	v.setClock(today("12:01"))
	equal(t, v.quote(perp("ETH", "hyperliquid")), "hyperliquid 9 9 9")
	equal(t, v.quote(perp("ETH", "")), "okx 9 9 9")
}

func TestAnotherVenueCanOnlyClose(t *testing.T) {
	v, held := newVenues(t, "12:00"), toFill(perp("BTC", "okx"))
	v.failOKX("", serverError())
	equal(t, v.quote(held), "hyperliquid 49990 50000 0")
	book, err := v.Book(t.Context(), held)
	equal(t, fmt.Sprint(book.Source, book.Mark, book.Tiers, err), "hyperliquid0 [] <nil>")

	v.failOKX("", nil) // It is still paused.
	equal(t, v.quote(held), "okx 49990 50000 49995")
}

func TestSizesAndPricesAreForSingleCoins(t *testing.T) {
	v := newVenues(t, "12:00")
	price := money.MustParse("0.00001")
	v.list("PEPE", markettest.Perp{
		Bid: "0.00001", Ask: "0.0000101", Mark: "0.00001005", Depth: "50000000",
		ContractSize: "10000000", Bundled: true,
		Minutes: []account.Candle{
			{Time: today("11:00"), Open: price, High: price, Low: price, Close: price, Volume: money.Int(30_000_000)},
		},
	})
	for venue, want := range map[string]string{
		"okx": "{0.000000000001 100000 100000 0} " +
			"[{1000000000000 0 100 {0.004 0}} {10000000000000000000 0 50 {0.01 0}}]",
		"hyperliquid": "{0.0000001 10 0 10} [{0 1000000 40 {0.0125 0}} {0 0 20 {0.025 12500}}]",
	} {
		equal(t, v.quote(perp("PEPE", venue)), venue+" 0.00001 0.0000101 0.00001005")
		book, err := v.Book(t.Context(), perp("PEPE", venue))
		equal(t, fmt.Sprint(book.Bids, book.Mark, err), "[{0.00001 50000000}] 0.00001005 <nil>")
		equal(t, fmt.Sprint(book.Rules, book.Tiers), want)
		page, err := v.Candles(t.Context(), perp("PEPE", venue), time.Minute, today("11:00"), today("11:01"))
		if err != nil || len(page.Candles) != 1 {
			t.Fatal(page, err)
		}
		equal(t, fmt.Sprint(page.Source, page.Candles[0].Low, page.Candles[0].Volume), venue+"0.00001 30000000")
	}
	contains(t, v.quote(perp("KPEPE", "")), "hyperliquid: no such pair")
}

func TestNothingFillsOnAHaltedContract(t *testing.T) {
	v := newVenues(t, "12:00")
	v.changeBTC(func(p *markettest.Perp) { p.Halted = true })
	equal(t, v.quote(toFill(perp("BTC", ""))),
		`okx: not trading (its state is "suspend"); hyperliquid: not trading (its state is "delisted")`)
}

func TestAQuoteOutlivesItsTiersAndItsForecast(t *testing.T) {
	for _, endpoint := range []string{"/position-tiers", "/instruments"} {
		v := newVenues(t, "12:00")
		v.failOKX(endpoint, serverError())
		quote := v.quoteOf(toFill(perp("BTC", "")))
		equal(t, fmt.Sprint(quote.Source, quote.Mark, quote.Tiers), "okx49995 []")
		v.failOKX("", nil)
		v.setClock(today("12:01"))
		equal(t, len(v.quoteOf(toFill(perp("BTC", ""))).Tiers), 2)
	}

	v := newVenues(t, "12:10")
	v.changeBTC(func(p *markettest.Perp) { p.Funding = []account.FundingRate{rate(today("16:00"), "-0.0002")} })
	forecast := func(venue string) string {
		pair := perp("BTC", venue)
		pair.WithForecast = true
		quote := v.quoteOf(pair)
		return fmt.Sprint(quote.Source, quote.Funding)
	}
	equal(t, forecast("okx"), "okx&{2026-03-10 16:00:00 +0000 UTC -0.0002 0}")
	equal(t, forecast("hyperliquid"), "hyperliquid&{2026-03-10 13:00:00 +0000 UTC -0.0002 0}")
	v.failOKX("/funding-rate", serverError())
	equal(t, forecast(""), "okx<nil>")
}

func TestAnOrderOnACachedPerpetualCostsNoRequestInAnyProcess(t *testing.T) {
	for _, venue := range []string{"okx", "hyperliquid"} {
		v, pair := newVenues(t, "12:00"), toFill(perp("BTC", venue))
		dir := t.TempDir()
		v.config.Cache = market.OpenCache(dir)
		v.startCaching()
		first, requests := v.quoteOf(pair), v.requests()
		prices, atHand := v.AtHand(pair)
		equal(t, atHand, true)
		equal(t, fmt.Sprint(prices.Quotes[pair.Symbol]), fmt.Sprint(first))

		v.config.Cache = market.OpenCache(dir)
		v.startCaching()
		equal(t, fmt.Sprint(v.quoteOf(pair)), fmt.Sprint(first))
		equal(t, v.requests(), requests)
	}
}

func TestDamagedTiersInTheCacheAreReadAgain(t *testing.T) {
	v, pair, dir := newVenues(t, "12:00"), toFill(perp("BTC", "okx")), t.TempDir()
	tiers := func() string {
		v.config.Cache = market.OpenCache(dir)
		v.startCaching()
		return fmt.Sprint(v.quoteOf(pair).Tiers)
	}
	want, path := tiers(), filepath.Join(dir, "market.json")
	for _, damage := range []string{" 4 0 ", " x 0 ", " "} {
		text, err := os.ReadFile(path)
		contains(t, string(text), " 0.004 0 ")
		text = bytes.Replace(text, []byte(" 0.004 0 "), []byte(damage), 1)
		equal(t, errors.Join(err, os.WriteFile(path, text, 0o600)), nil)
		equal(t, tiers(), want)
	}
}

func TestManyPerpetualsShareTheirRequests(t *testing.T) {
	v := newVenues(t, "12:00")
	v.startCaching()
	ask := func(venue string) (quoted, requests int) {
		var pairs []market.Pair
		for i := range 20 {
			v.list(fmt.Sprint("COIN", i), markettest.Perp{Bid: "1", Ask: "1", Mark: "1"})
			pairs = append(pairs, perp(fmt.Sprint("COIN", i), venue))
		}
		before := v.requests()
		for _, quote := range v.Quotes(t.Context(), pairs).Quotes {
			if quote.Source == venue && quote.Mark.IsPositive() {
				quoted++
			}
		}
		return quoted, v.requests() - before
	}
	equal(t, fmt.Sprint(ask("okx")), "20 2")
	equal(t, fmt.Sprint(ask("hyperliquid")), "20 22")

	v.setClock(today("12:01"))
	v.front.SetFault(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("instId") == "" {
			http.NotFound(w, r)
		} else {
			v.okx.ServeHTTP(w, r)
		}
	})
	equal(t, fmt.Sprint(ask("okx")), "20 42")
}

func BenchmarkPerpetualAtHand(b *testing.B) {
	venue := syntheticVenue("a", market.Traits{})
	config := process(b.TempDir())
	config.PerpSources, config.MaxAge, config.CacheFor = []market.PerpSource{venue}, time.Hour, time.Hour
	feed, pairs := market.NewFeed(config), []market.Pair{toFill(perp("BTC", "a"))}
	b.ReportAllocs()
	for b.Loop() {
		feed.Quotes(b.Context(), pairs)
	}
}
