package market_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/markettest"
	"attest/internal/market/synthetic"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/test/testkit"
)

// newYork reads a time of 2026 such as "03-06 09:30:00". March 6 is a Friday, and the clocks change that Sunday.
func newYork(text string) time.Time {
	t, err := time.ParseInLocation(time.DateTime, "2026-"+text, nyse.Zone())
	if err != nil {
		panic(err)
	}
	return t.UTC()
}

// stockMinutes makes a minute of each "03-06 09:30=200".
func stockMinutes(minutes ...string) (candles []account.Candle) {
	for _, text := range minutes {
		at, price, _ := strings.Cut(text, "=")
		p := money.MustParse(price)
		candles = append(candles,
			account.Candle{Time: newYork(at + ":00"), Open: p, High: p, Low: p, Close: p, Volume: money.Int(1)})
	}
	return candles
}

// wallStreet is the real client on the stand-in, which gives two rows to a page.
type wallStreet struct {
	*markettest.Exchange
	t    *testing.T
	now  time.Time
	feed *market.Feed
}

func onWallStreet(t *testing.T, now time.Time, aapl markettest.Stock) *wallStreet {
	t.Helper()
	w := &wallStreet{Exchange: markettest.Start(t), t: t, now: now}
	clock := func() time.Time { return w.now }
	w.SetClock(clock)
	w.SetPageSize(2)
	w.SetStock("AAPL", aapl)
	w.feed = market.NewFeed(market.Config{
		StockSource: alpacaAt(w.URL), StockMaxAge: time.Minute, CacheFor: 2 * time.Second, Now: clock,
	})
	return w
}

func (w *wallStreet) expect(got any, want string) {
	w.t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		w.t.Errorf("\ngot  %v\nwant %s", got, want)
	}
}

func (w *wallStreet) quote(pair market.Pair) string {
	prices := w.feed.Quotes(w.t.Context(), []market.Pair{pair})
	if q, quoted := prices.Quotes[pair.Symbol]; quoted {
		return fmt.Sprintf("%s/%s [%s] %s%s", q.Bid, q.Ask, q.Basis, q.Flaw, q.Warning)
	}
	return prices.Missing[pair.Symbol]
}

// page words a page in New York's time, with a star on each session's first candle.
func (w *wallStreet) page(pair market.Pair, interval time.Duration, from, to time.Time) string {
	page, err := w.feed.Candles(w.t.Context(), pair, interval, from, to)
	if err != nil {
		return err.Error()
	}
	local := func(t time.Time) string { return t.In(nyse.Zone()).Format("01-02 15:04") }
	text := "("
	for _, c := range page.Candles {
		text += fmt.Sprintf("%s%s=%s, ", map[bool]string{true: "*"}[c.OpensSession], local(c.Time), c.Close)
	}
	for _, a := range page.Actions {
		text += fmt.Sprintf("%s %s:%s +%s, ", local(a.Time), a.Split.New, a.Split.Old, a.Dividend)
	}
	return text + "through " + local(page.Through) + ")"
}

var apple = market.Pair{Symbol: "AAPL"}

func TestOnlyAFreshNarrowQuoteFromTheSessionFillsAStock(t *testing.T) {
	const marks = "201/201 [last_trade] it has a last trade, but no bid and ask to fill at: "
	for want, stock := range map[string]markettest.Stock{
		"200/201.99 [] ":           {Bid: "200", Ask: "201.99", Age: 59 * time.Second},
		marks + "wide quote":       {Bid: "200", Ask: "202"},
		marks + "stale quote (1m0": {Bid: "200", Ask: "200", Age: time.Minute},
		marks + "not trading (no":  {Bid: "200"},
		marks + "broken quote":     {Bid: "202", Ask: "200"},
		"199/199 [last_trade]":     {Bid: "200", Ask: "200", Age: time.Hour},
	} {
		stock.Last, stock.Minutes = "201", stockMinutes("03-05 15:59=199")
		w := onWallStreet(t, newYork("03-06 10:00:00"), stock)
		w.expect(w.quote(apple), want)
	}
	w := onWallStreet(t, newYork("03-06 09:30:05"), markettest.Stock{
		Bid: "90", Ask: "90", Last: "90", Age: 6 * time.Second, Minutes: stockMinutes("03-05 15:59=200"),
		Actions: []markettest.Action{
			{ExDate: "2026-03-06", NewRate: 2, OldRate: 1}, {ExDate: "2026-03-06", PayDate: "2026-05-01", Rate: "0.5"},
		},
	})
	w.expect(w.quote(apple), "99.5/99.5 [last_trade] it has a last trade, but no bid and ask to fill at: "+
		"stale quote (from before the open)")
	w.expect(w.quote(market.Pair{Symbol: "NOPE"}), "alpaca: no such ticker")
}

func TestTheLastCloseIsTheDaysCandlesAndNoLaterTrade(t *testing.T) {
	for _, last := range []string{"03-06 15:59", "03-06 11:00", "03-03 11:00"} {
		w := onWallStreet(t, newYork("03-07 12:00:00"), markettest.Stock{
			Bid: "170", Ask: "170", Last: "170",
			Minutes: stockMinutes("03-03 09:30=198", last+"=200", "03-06 16:00=201", "03-06 18:00=170"),
		})
		w.expect(w.quote(apple), "200/200 [last_close]")
		w.expect(w.page(apple, 24*time.Hour, newYork("02-27 09:30:00"), w.now), "09:30=200, through 03-07 12:00")
		w.expect(w.quote(market.Pair{Symbol: "NOPE"}), "alpaca: no such ticker")
		w.expect(w.page(market.Pair{Symbol: "NOPE"}, time.Hour, newYork("03-06 09:30:00"), w.now), "no such ticker")
	}
}

func TestCatchingUpReadsTheTapeAndThenIEX(t *testing.T) {
	w := onWallStreet(t, newYork("03-09 10:00:30"), markettest.Stock{
		Minutes: stockMinutes("03-06 15:00=199", "03-06 15:58=200", "03-06 16:00=1", "03-09 09:29=1",
			"03-09 09:31=100", "03-09 09:43=101", "03-09 09:44=103"),
		IEXMinutes: stockMinutes("03-09 09:43=1", "03-09 09:44=102"),
		Actions: []markettest.Action{
			{ExDate: "2026-03-09", PayDate: "2026-04-30", Rate: "0.1"}, {ExDate: "2026-03-09", Rate: "0.15"},
			{ExDate: "2026-03-09", NewRate: 2, OldRate: 1}, {ExDate: "2026-03-10", NewRate: 1, OldRate: 9},
		},
	})
	settle := market.Pair{Symbol: "AAPL", ToSettle: true}
	w.expect(w.page(settle, time.Minute, newYork("03-06 15:57:20"), w.now), "(03-06 15:58=200, *03-09 09:31=100, "+
		"03-09 09:43=101, 03-09 09:44=102, 03-09 09:30 2:1 +0.25, through 03-09 09:58)")
	w.expect(w.page(apple, time.Minute, newYork("03-06 14:00:00"), newYork("03-06 15:58:00")),
		"(*03-06 15:00=199, through 03-06 15:58)")
	w.expect(w.page(apple, time.Hour, newYork("03-06 00:00:00"), w.now), "(*03-06 15:00=200, through 03-09 09:30)")
	w.now = w.now.Add(2 * time.Minute)
	w.expect(w.page(apple, time.Hour, newYork("03-07 00:00:00"), w.now), "(*03-09 09:30=103, through 03-09 10:00)")
}

func TestClosedHoursCostNoRequest(t *testing.T) {
	w := onWallStreet(t, newYork("11-30 09:29:30"), markettest.Stock{})
	for _, pair := range []market.Pair{{ToSettle: true}, {ToSettle: true, ActionsOnly: true}} {
		pair.Symbol = "AAPL"
		w.expect(w.page(pair, time.Minute, newYork("11-27 13:00:00"), w.now), "(through 11-30 09:29)")
	}
	w.expect(fmt.Sprint(w.Requests(), " requests"), "0 requests")
}

func TestBarsThatJumpHaveTheirActionsLookedUpAfresh(t *testing.T) {
	stock := markettest.Stock{Minutes: stockMinutes("03-06 09:31=160")}
	w := onWallStreet(t, newYork("03-06 09:30:05"), stock)
	held := market.Pair{Symbol: "AAPL", Venue: "alpaca", LastPrice: money.Int(200), ToSettle: true}
	w.expect(w.page(held, time.Minute, newYork("03-06 09:00:00"), w.now), "(through 03-06 09:30)")
	stock.Actions = []markettest.Action{{ExDate: "2026-03-06", NewRate: 5, OldRate: 4}}
	w.SetStock("AAPL", stock)
	w.now = newYork("03-06 09:32:10")
	w.expect(w.page(held, time.Minute, newYork("03-06 09:30:00"), w.now), "09:31=160, 03-06 09:30 5:4")
}

func TestABrokenReplyNeverPassesForNoActions(t *testing.T) {
	split := `{"corporate_actions":{"forward_splits":[{"ex_date":"2026-03-06",%s}]}}`
	for body, want := range map[string]string{
		`{}`: "not the exchange's JSON",
		`{"corporate_actions":{},"next_page_token":"again"}`: "its pages do not end",
		fmt.Sprintf(split, `"new_rate":0,"old_rate":1`):      "no valid rate",
		fmt.Sprintf(split, `"new_rate":2`):                   "broken reply",
	} {
		w := onWallStreet(t, newYork("03-06 10:00:00"), markettest.Stock{})
		w.SetFault(markettest.Reply(http.StatusOK, body))
		pair := market.Pair{Symbol: "AAPL", ToSettle: true, ActionsOnly: true}
		w.expect(w.page(pair, time.Minute, newYork("03-06 09:00:00"), w.now), want)
	}
}

func TestAlpacasRateLimitIsWaitedOut(t *testing.T) {
	w := onWallStreet(t, newYork("03-06 10:00:00"), markettest.Stock{})
	reset := fmt.Sprint(w.now.Add(20 * time.Second).Unix())
	w.SetFault(markettest.Reply(http.StatusTooManyRequests, "",
		"Date", w.now.Format(http.TimeFormat), "X-RateLimit-Reset", reset))
	w.expect(w.quote(apple), "asks for no request for 20s")
	w.expect(w.quote(apple), "not asked")
}

func TestProcessesShareAlpacasTwoHundredCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := func() time.Time { return newYork("03-06 10:00:00") }
		source, folder := synthetic.NewStocks("alpaca", clock), t.TempDir()
		client := alpaca.New(alpaca.Access{URL: alpaca.DefaultURL, KeyID: "id", SecretKey: "secret"})
		source.SetHabits(synthetic.Habits{Pace: client.Info().Pace, Limit: 200, Window: time.Minute})
		source.Set("AAPL", "200", "200")
		for range 500 {
			feed := market.NewFeed(market.Config{
				StockSource: source, StockMaxAge: time.Minute, Cache: market.OpenCache(folder), Now: clock,
			})
			if missing := feed.Quotes(t.Context(), []market.Pair{apple}).Missing; len(missing) > 0 {
				t.Fatal(missing)
			}
		}
	})
}

func TestNoReplyCanMakeTheClientRepeatOrForwardTheKey(t *testing.T) {
	const key = markettest.AlpacaKeyID + markettest.AlpacaSecret
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a redirect was followed")
	}))
	defer elsewhere.Close()
	notHTTP := func(w http.ResponseWriter, _ *http.Request) {
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(connection, key+"\r\n\r\n")
			_ = connection.Close()
		}
	}
	faults := []http.HandlerFunc{
		notHTTP, markettest.Reply(http.StatusFound, key, "Location", elsewhere.URL),
		markettest.Reply(http.StatusOK, `{"AAPL":{"latestQuote":{"bp":"`+key+`"}}}`),
	}
	for _, status := range []int{200, 400, 401, 403, 429, 500} {
		faults = append(faults, markettest.Reply(status, `{"message":"`+key+`"}`))
	}
	for _, fault := range faults {
		w := onWallStreet(t, newYork("03-06 10:00:00"), markettest.Stock{})
		w.SetFault(fault)
		if reason := w.quote(apple); !strings.HasPrefix(reason, "alpaca: ") || strings.Contains(reason, key[:8]) {
			t.Error(reason)
		}
	}
}

func TestTheKeyGoesOnlyToADataHost(t *testing.T) {
	allowed := []string{alpaca.DefaultURL, "https://prices.example/alpaca", "http://localhost:1", "http://[::1]:1"}
	for _, address := range append([]string{
		"https://api.alpaca.markets", "https://Paper-API.alpaca.markets.:443/v2", "https://alpaca.markets",
		"http://data.alpaca.markets", "http://prices.example", "https://me:pw@prices.example", "data.alpaca.markets",
	}, allowed...) {
		// Ready sends nothing.
		err := alpaca.New(alpaca.Access{URL: address, KeyID: "id", SecretKey: "secret"}).Ready()
		if (err == nil) != slices.Contains(allowed, address) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

// recordedAlpaca answers one path with a recording. The others, and any later page, find nothing.
func recordedAlpaca(t *testing.T, now, path, file string) *wallStreet {
	t.Helper()
	read := func(name string) string {
		body, err := os.ReadFile(testkit.Shared(t, "stocks/samples/alpaca/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return string(body)
	}
	nothing := map[string]string{
		"/v2/stocks/bars": read("bars_empty.json"), "/v1/corporate-actions": `{"corporate_actions":{}}`,
	}
	bodies := maps.Clone(nothing)
	bodies[path] = read(file)
	at, _ := time.Parse(time.RFC3339, now)
	w := onWallStreet(t, at, markettest.Stock{})
	w.SetFault(func(out http.ResponseWriter, r *http.Request) {
		if r.FormValue("page_token") != "" {
			fmt.Fprint(out, nothing[r.URL.Path])
		} else {
			fmt.Fprint(out, bodies[r.URL.Path])
		}
	})
	return w
}

func TestAlpacasRecordings(t *testing.T) {
	w := recordedAlpaca(t, "2021-05-03T14:48:08Z", "/v2/stocks/snapshots", "snapshots_sip.json")
	w.expect(w.quote(apple), "133.42/133.43 []")
	w.expect(w.quote(market.Pair{Symbol: "INVALID"}), "no such ticker")
	w.now = w.now.Add(time.Minute)
	w.expect(w.quote(market.Pair{Symbol: "MSFT"}), "253.8738/253.8738 [last_trade]")
	w.now = w.now.Add(6 * time.Hour)
	w.expect(w.quote(apple), "133.42/133.42 [last_close]")

	w = recordedAlpaca(t, "2021-11-01T00:00:00Z", "/v2/stocks/bars", "bars_1Day_multi.json")
	w.expect(w.page(apple, 24*time.Hour, w.now.AddDate(0, -1, 0), w.now.AddDate(0, 0, -10)),
		"(*10-13 09:30=140.91, *10-14 09:30=143.76, *10-15 09:30=144.84, through 10-21 20:00)")
	w = recordedAlpaca(t, "2021-10-16T00:00:00Z", "/v2/stocks/bars", "bars_15Min_AMZN.json")
	w.expect(w.page(market.Pair{Symbol: "AMZN"}, time.Hour, w.now.AddDate(0, 0, -1), w.now),
		"(*10-15 12:00=3386.7615, 10-15 13:00=3382.87, through")

	for symbol, c := range map[account.Symbol]struct{ file, want string }{
		"NVDL": {"corporate-actions_splits_renames.json", "(03-13 09:30 6:1 +0, through"},
		"MNTS": {"docs_corporate-actions_dividend_splits.json", "(08-24 09:30 1:50 +0, through"},
		"FCF":  {"docs_corporate-actions_dividend_splits.json", "(05-04 09:30 0:0 +0.125, through"},
	} {
		w = recordedAlpaca(t, "2024-04-01T00:00:00Z", "/v1/corporate-actions", c.file)
		pair := market.Pair{Symbol: symbol, ToSettle: true, ActionsOnly: true}
		w.expect(w.page(pair, time.Minute, w.now.AddDate(-1, 0, 0), w.now), c.want)
	}
}
