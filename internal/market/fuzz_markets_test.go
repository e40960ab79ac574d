package market_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/hyperliquid"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
	"attest/internal/money"
	"attest/internal/nyse"
)

// fuzzOneEndpoint runs a check against a stand-in at which one endpoint gives any body. The others
// stay sound, so that a call of several requests gets as far as that one. The sound replies are the seeds.
func fuzzOneEndpoint(f *testing.F, sound *markettest.Exchange, check func(t testing.TB, url string)) {
	f.Helper()
	front := markettest.Start(f)
	var mu sync.Mutex
	replies := map[string]string{}
	front.SetFault(func(w http.ResponseWriter, r *http.Request) {
		endpoint, reply := endpointOf(r), httptest.NewRecorder()
		sound.ServeHTTP(reply, r)
		mu.Lock()
		defer mu.Unlock()
		replies[endpoint] = reply.Body.String()
		markettest.Reply(reply.Code, replies[endpoint])(w, r)
	})
	check(f, front.URL)
	mu.Lock()
	endpoints := slices.Sorted(maps.Keys(replies))
	for i, endpoint := range endpoints {
		f.Add(uint8(i), replies[endpoint])
	}
	mu.Unlock()
	f.Fuzz(func(t *testing.T, i uint8, body string) {
		front.SetFault(func(w http.ResponseWriter, r *http.Request) {
			if endpointOf(r) == endpoints[int(i)%len(endpoints)] {
				markettest.Reply(http.StatusOK, body)(w, r)
			} else {
				sound.ServeHTTP(w, r)
			}
		})
		check(t, front.URL)
	})
}

// endpointOf is a request's path and, for Hyperliquid, the type in its body.
func endpointOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var question struct{ Type string }
	_ = json.Unmarshal(body, &question) // A GET has none.
	return r.URL.Path + question.Type
}

func FuzzOKXSwapReplies(f *testing.F) { fuzzPerpReplies(f, okx.NewSwaps) }

func FuzzHyperliquidReplies(f *testing.F) { fuzzPerpReplies(f, hyperliquid.New) }

func fuzzPerpReplies(f *testing.F, client func(string) market.PerpSource) {
	f.Helper()
	now := func() time.Time { return today("08:03:10") }
	exchange := markettest.Start(f)
	exchange.SetClock(now)
	exchange.SetPerp("PEPE", pepe(now()))
	fuzzOneEndpoint(f, exchange, func(t testing.TB, url string) {
		t.Helper()
		feed := market.NewFeed(market.Config{
			PerpSources: []market.PerpSource{client(url)}, MaxAge: 10 * time.Second, Now: now,
		})
		pair := market.Pair{Symbol: "PEPE-PERP", ToFill: true, ToSettle: true, WithForecast: true}
		soundPrice(t, feed, pair, now())
		if book, err := feed.Book(t.Context(), pair); accepted(t, err) {
			soundBook(t, book, now())
		}
		from, to := today("07:58"), today("08:03")
		if page, err := feed.Candles(t.Context(), pair, time.Minute, from, to); accepted(t, err) {
			soundPage(t, page, from, to)
		}
	})
}

// pepe has the minutes around the last funding before a time.
func pepe(now time.Time) markettest.Perp {
	funded := now.Truncate(time.Hour)
	candles := rising(funded.Add(-2*time.Minute), now, 100)
	return markettest.Perp{
		Bid: "104", Ask: "105", Mark: "104.5", Bundled: true, Minutes: candles, MarkMinutes: candles,
		Funding: every(time.Hour, funded.Add(-time.Hour), funded.Add(time.Hour)),
	}
}

func FuzzAlpacaReplies(f *testing.F) {
	now := newYork("03-09 09:33:10")
	clock := func() time.Time { return now }
	exchange := markettest.Start(f)
	exchange.SetClock(clock)
	exchange.SetStock("AAPL", splitStock())
	fuzzOneEndpoint(f, exchange, func(t testing.TB, url string) {
		t.Helper()
		for _, now := range []time.Time{now, newYork("03-09 17:00:00")} {
			feed := market.NewFeed(market.Config{
				StockSource: alpacaAt(url), StockMaxAge: time.Minute, Now: func() time.Time { return now },
			})
			pair := market.Pair{Symbol: "AAPL", LastPrice: money.Int(200), ToSettle: true}
			soundPrice(t, feed, pair, now)
			from := newYork("03-06 15:58:00")
			if page, err := feed.Candles(t.Context(), pair, time.Minute, from, now); accepted(t, err) {
				soundPage(t, page, from, now)
				for _, c := range page.Candles {
					equal(t, nyse.From(c.Time).Holds(c.Time), true)
				}
			}
		}
	})
}

func splitStock() markettest.Stock {
	return markettest.Stock{
		Bid: "100", Ask: "100.1", Last: "100",
		Minutes: stockMinutes("03-06 15:59=200", "03-09 09:30=100", "03-09 09:31=101"),
		Actions: []markettest.Action{
			{ExDate: "2026-03-09", NewRate: 2, OldRate: 1}, {ExDate: "2026-03-06", Rate: "0.25"},
		},
	}
}

func alpacaAt(url string) market.StockSource {
	return alpaca.New(alpaca.Access{URL: url, KeyID: markettest.AlpacaKeyID, SecretKey: markettest.AlpacaSecret})
}

// Whatever the cache's file holds, what comes out of it is fit to trade on, and it is left as JSON.
func FuzzCacheFile(f *testing.F) {
	now := newYork("03-09 10:03:10")
	clock := func() time.Time { return now }
	exchange := markettest.Start(f)
	exchange.SetClock(clock)
	exchange.Set("BTC", "9", "9.5")
	exchange.SetPerp("PEPE", pepe(now))
	exchange.SetStock("AAPL", splitStock())
	// The file names the stand-in by its address, which differs from one run to the next.
	const address = "ADDRESS"
	path := filepath.Join(f.TempDir(), "market.json")
	use := func(t testing.TB) []byte {
		t.Helper()
		config := caching(process(filepath.Dir(path), okx.New(exchange.URL)))
		config.PerpSources = []market.PerpSource{okx.NewSwaps(exchange.URL)}
		config.StockSource, config.StockMaxAge, config.Now = alpacaAt(exchange.URL), time.Minute, clock
		feed := market.NewFeed(config)
		for _, symbol := range []account.Symbol{"BTCUSDT", "PEPE-PERP", "AAPL"} {
			pair := market.Pair{Symbol: symbol, ToFill: true}
			soundPrice(t, feed, pair, now)
			if symbol.Market() == account.Stocks {
				continue
			}
			if book, err := feed.Book(t.Context(), pair); accepted(t, err) {
				soundBook(t, book, now)
			}
		}
		left, err := os.ReadFile(path)
		equal(t, err == nil && json.Valid(left), true)
		return left
	}
	seed := bytes.ReplaceAll(use(f), []byte(exchange.URL), []byte(address))
	f.Add(seed)
	f.Add(bytes.ReplaceAll(seed, []byte(`"trading":true`), []byte(`"halt":"not trading\u001b"`)))
	f.Fuzz(func(t *testing.T, text []byte) {
		equal(t, os.WriteFile(path, bytes.ReplaceAll(text, []byte(address), []byte(exchange.URL)), 0o600), nil)
		use(t)
	})
}
