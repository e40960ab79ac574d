package market_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/exchanges"
	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

// replaying returns a venue's real client. Each endpoint, or type of question, gives the named recording.
func replaying(t *testing.T, venue string, files map[string]string, edits ...string) market.PerpSource {
	t.Helper()
	bodies := map[string]string{}
	for endpoint, file := range files {
		body, err := os.ReadFile(testkit.Shared(t, "perpetuals/samples/"+venue+"/"+file+".json"))
		if err != nil {
			t.Fatal(err)
		}
		bodies[endpoint] = strings.NewReplacer(edits...).Replace(string(body))
	}
	exchange := markettest.Start(t)
	exchange.SetFault(func(w http.ResponseWriter, r *http.Request) {
		var question struct{ Type string }
		_ = json.NewDecoder(r.Body).Decode(&question) // OKX's requests have no body.
		w.Header()["Date"] = nil
		if body := bodies[path.Base(r.URL.Path)] + bodies[question.Type]; body != "" {
			markettest.Reply(http.StatusOK, body)(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	return exchanges.PerpNamed(venue).New(exchange.URL)
}

func perpFeedAt(millis int64, source market.PerpSource) *market.Feed {
	config := process("")
	config.PerpSources, config.Now = []market.PerpSource{source}, func() time.Time { return time.UnixMilli(millis) }
	return market.NewFeed(config)
}

func TestRecordedSwaps(t *testing.T) {
	files := map[string]string{
		"ticker": "constructed_ticker_BTC-USDT-SWAP", "mark-price": "constructed_mark-price_BTC-USDT-SWAP",
		"books": "books_BTC-USDT-SWAP", "instruments": "instruments_BTC-USDT-SWAP",
		"position-tiers": "position-tiers_tier1", "funding-rate": "constructed_funding-rate_BTC-USDT-SWAP",
	}
	// The recordings are years apart, so they are moved to one moment.
	const now = "1706612067750"
	feed := perpFeedAt(1706612067750, replaying(t, "okx", files, "1654166233877", now, "1790358817778", now))
	pair := perp("BTC", "")
	pair.WithForecast = true
	quote := feed.Quotes(t.Context(), []market.Pair{pair}).Quotes[pair.Symbol]
	equal(t, fmt.Sprint(quote.Bid, quote.Ask, quote.Mark, quote.Funding),
		"29959.9 29960 83679.8 &{2026-09-26 00:00:00 +0000 UTC 0.0000263463215391 0}")
	book, err := feed.Book(t.Context(), pair)
	equal(t, fmt.Sprint(book.Bids, book.Rules, book.Tiers, err),
		"[{43466.3 138.07} {43466.2 171.51}] {0.1 0.0001 0.0001 0} [{10 0 100 {0.004 0}}] <nil>")

	capped := replaying(t, "okx", files, "1790358817778", now, `"lever":"100"`, `"lever":"20"`)
	book, _ = perpFeedAt(1706612067750, capped).Book(t.Context(), pair)
	equal(t, fmt.Sprint(book.Tiers), "[{10 0 20 {0.004 0}}]")
}

func TestRecordedSwapContracts(t *testing.T) {
	describe := func(coin string, edits ...string) string {
		source := replaying(t, "okx", map[string]string{"instruments": "instruments_swap_demo"}, edits...)
		contracts, err := source.Contracts(t.Context(), account.Perps.Symbol(coin))
		equal(t, err, nil)
		contract := contracts[account.Perps.Symbol(coin)]
		return fmt.Sprint(contract.Size, contract.Err)
	}
	equal(t, describe("PEPE"), "10000000 <nil>")
	equal(t, describe("BTC"), "0.01 <nil>")
	equal(t, describe("BTC", "BTC-USD-SWAP", "BTC-USDT-SWAP"), "0 not a contract on BTC that is margined in USDT")

	unknown := replaying(t, "okx", map[string]string{"instruments": "error_51001_http200"})
	_, err := unknown.Contracts(t.Context(), "NONE-PERP")
	equal(t, market.KindOf(err), market.NoSuchPair)
}

func TestRecordedSwapHistory(t *testing.T) {
	source := replaying(t, "okx", map[string]string{
		"candles": "candles_1m_inverse_swap", "mark-price-candles": "constructed_mark-price-candles_1m",
		"funding-rate-history": "funding-rate-history_BTC-USDT-SWAP", "funding-rate": "docs_funding-rate",
	})
	pair := perp("BTC", "okx")
	pair.ToSettle = true
	from := time.UnixMilli(1678928640000)
	page, err := perpFeedAt(1678928790000, source).Candles(t.Context(), pair, time.Minute, from, from.Add(time.Hour))
	if err != nil || len(page.Candles) != 2 {
		t.Fatal(page, err)
	}
	equal(t, fmt.Sprint(page.Candles[1].Volume, *page.Candles[1].Mark), "10.5401 {24324.1 24347.6 24321.7 24341.4}")

	history := perpFeedAt(1785801700000, source).Of(account.Perps).History("okx")
	from = time.UnixMilli(1785744000001)
	rates, _, err := history.Funding(t.Context(), pair.Symbol, from, from.Add(24*time.Hour))
	equal(t, fmt.Sprint(rates, err), "[{2026-08-03 16:00:00 +0000 UTC 0.0000093903184464 0} "+
		"{2026-08-04 00:00:00 +0000 UTC 0.000020744694233 0}] <nil>")
}

func TestRecordedHyperliquid(t *testing.T) {
	source := replaying(t, "hyperliquid", map[string]string{
		"meta": "meta", "metaAndAssetCtxs": "metaAndAssetCtxs_first20", "l2Book": "l2Book_BTC",
		"candleSnapshot": "candleSnapshot_1m_BTC", "fundingHistory": "fundingHistory_BTC",
	})
	book, err := perpFeedAt(1790358575700, source).Book(t.Context(), perp("BTC", ""))
	equal(t, fmt.Sprint(book.Bids[0], book.Asks[0], book.Rules, book.Tiers, book.Mark, err),
		"{83767 6.87634} {83768 0.30543} {0.1 0.00001 0 10} "+
			"[{0 150000000 40 {0.0125 0}} {0 0 20 {0.025 1875000}}] 113080 <nil>")

	contracts, _ := source.Contracts(t.Context(), "BTC-PERP")
	equal(t, fmt.Sprint(contracts["PEPE-PERP"].Listed, " ", contracts["KAS-PERP"].Listed), "kPEPE-PERP KAS-PERP")
	equal(t, fmt.Sprint(contracts["AERO-PERP"].Tiers), "[{0 0 3 {0.166666666666666667 0}}]")
	for symbol, contract := range contracts {
		if contract.Err == nil && contract.Tiers == nil {
			t.Errorf("%s has no tiers", symbol)
		}
	}
	marks, _ := source.Marks(t.Context(), nil)
	equal(t, fmt.Sprint(marks["MATIC-PERP"].Err), `not trading (its state is "delisted")`)

	from := time.UnixMilli(1781992560000)
	feed := perpFeedAt(1781993730000, source)
	page, err := feed.Candles(t.Context(), perp("BTC", ""), time.Minute, from, from.Add(time.Hour))
	if err != nil || len(page.Candles) != 19 {
		t.Fatal(page, err)
	}
	equal(t, fmt.Sprint(page.Candles[0].Time.Equal(from), page.Candles[18].Close), "true 64106")

	history := perpFeedAt(1790359300000, source).Of(account.Perps).History("hyperliquid")
	from = time.UnixMilli(1790359200000)
	rates, _, err := history.Funding(t.Context(), "BTC-PERP", from, from.Add(time.Hour))
	equal(t, fmt.Sprint(rates, err), "[{2026-09-25 18:00:00 +0000 UTC 0.0000125 0}] <nil>")
}
