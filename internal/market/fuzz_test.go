package market_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/nyse"
)

// FuzzExchangeReplies has each client read one body as every kind of reply. What
// the feed accepts must be fit to trade on, and what it refuses fit to print.
func FuzzExchangeReplies(f *testing.F) {
	// The candles open at minute(0) and minute(1), and the stamps are the feed's time.
	for _, seed := range []string{
		`{"code":"0","data":[{"instId":"BTC-USDT","bidPx":"9","askPx":"9.5","ts":"946685120000",` +
			`"bids":[["8","2","0","1"],["9","1","0","1"]],` +
			`"asks":[["9.5","1","0","1"]],"state":"live","tickSz":"0.5","lotSz":"1e-8","minSz":"0.001"}]}`,
		`{"code":"0","data":[["946684860000","9","9","8","8","1","0","0","1"],` +
			`["946684800000","8","9.5","7","9","0","0","0","1"]]}`,
		`{"code":"51001","msg":"no \u001b[2J pair","data":[]}`,
		`{"error":[],"result":{"XBTUSDT":{"b":["9","1","1"],"a":["9.5","1","1"],` +
			`"bids":[["9","1",7]],"asks":[["9.5","1",7],["10","0",7]],` +
			`"status":"online","pair_decimals":1,"lot_decimals":8,"ordermin":"0.001","costmin":"5"}}}`,
		`{"error":["W:slow"],"result":{"XBTUSDT":[[946684800,"8","9.5","7","9","8","2",3],` +
			`[946684860,"9","9","8","8","8","1",1]],"last":946684800}}`,
		`{"error":["EGeneral:Too many requests"],"result":{"unixtime":946685120}}`,
		`{"symbol":"BTCUSDT","bidPrice":"9","askPrice":"9.5","serverTime":946685120000,` +
			`"bids":[["9","1"]],"asks":[["9.5","1"]],"symbols":[{"symbol":"BTCUSDT",` +
			`"status":"TRADING","filters":[{"filterType":"PRICE_FILTER","tickSize":"0.5"},` +
			`{"filterType":"LOT_SIZE","stepSize":"0.01","minQty":"0.01"}]}]}`,
		`[{"symbol":"BTCUSDT","bidPrice":"9","askPrice":"9.5"},{"symbol":"SOLUSDT","bidPrice":"0","askPrice":"1e100"}]`,
		`[[946684800000,"8","9.5","7","9","2"],[946684860000,"9","9","8","8","1"]]`,
		`{"code":-1003,"msg":"wait"}`,
	} {
		f.Add(seed)
	}
	exchange := markettest.Start(f)
	f.Fuzz(func(t *testing.T, body string) {
		exchange.SetFault(markettest.Reply(http.StatusOK, body))
		for _, client := range clients() {
			// A new feed has no pause left over from the request before.
			feed := func() *market.Feed { return feedAt(5, client(exchange.URL)) }
			for _, pairs := range [][]market.Pair{pairsOf("BTC"), pairsOf("BTC", "SOL")} {
				prices := feed().Quotes(t.Context(), pairs)
				equal(t, len(prices.Quotes)+len(prices.Missing), len(pairs))
				for _, quote := range prices.Quotes {
					soundQuote(t, quote, at(5)())
				}
				for _, reason := range prices.Missing {
					printable(t, reason)
				}
			}
			if book, err := feed().Book(t.Context(), btcPair()); accepted(t, err) {
				soundBook(t, book, at(5)())
			}
			page, err := feed().Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(3))
			if accepted(t, err) {
				soundPage(t, page, minute(0), minute(3))
			}
			_, err = client(exchange.URL).Time(t.Context())
			accepted(t, err)
		}
	})
}

func FuzzParseInterval(f *testing.F) {
	for _, seed := range []string{"1m", " 15-Minute ", "2 hours", "weekly", "1M", "1000d", "99999999999999999999s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		interval, err := market.ParseInterval(text)
		if !accepted(t, err) {
			return
		}
		again, _ := market.ParseInterval(market.IntervalName(interval))
		if interval < time.Second || interval > 1000*24*time.Hour || again != interval {
			t.Errorf("%q is %s, whose name reads as %s", text, interval, again)
		}
	})
}

func accepted(t testing.TB, err error) bool {
	t.Helper()
	if err != nil {
		printable(t, err.Error())
	}
	return err == nil
}

func printable(t testing.TB, reason string) {
	t.Helper()
	unprintable := strings.ContainsFunc(reason, func(r rune) bool { return !unicode.IsPrint(r) })
	if reason == "" || len(reason) > 1000 || unprintable {
		t.Errorf("the reason is %q", reason)
	}
}

func soundPrice(t testing.TB, feed *market.Feed, pair market.Pair, now time.Time) {
	t.Helper()
	prices := feed.Quotes(t.Context(), []market.Pair{pair})
	quote, quoted := prices.Quotes[pair.Symbol]
	if !quoted {
		printable(t, prices.Missing[pair.Symbol])
		return
	}
	soundQuote(t, quote, now)
	equal(t, quote.Mark.IsPositive(), pair.Symbol.Market() == account.Perps)
}

func soundQuote(t testing.TB, q account.Quote, now time.Time) {
	t.Helper()
	highestAsk := money.Min(q.Bid.Mul(money.New(11, -1)), money.New(1, 18))
	stale := q.Time.Sub(now).Abs() > time.Minute
	if !q.Bid.IsPositive() || q.Bid.Above(q.Ask) || q.Ask.Above(highestAsk) || stale {
		t.Errorf("accepted the quote %+v", q)
	}
	if q.Funding != nil {
		soundRate(t, *q.Funding)
	}
	for _, tier := range q.Tiers {
		if tier.MaxLeverage.Below(money.Int(1)) || tier.Rate.IsNegative() || !tier.Rate.Below(money.Int(1)) {
			t.Errorf("accepted the tier %+v", tier)
		}
	}
	soundActions(t, q.Actions)
	storable(t, q)
}

func soundRate(t testing.TB, f account.FundingRate) {
	t.Helper()
	if !f.Rate.Abs().Below(money.Int(1)) || f.Mark.IsNegative() || f.Time.UnixMilli()%60_000 != 0 {
		t.Errorf("accepted the funding %+v", f)
	}
}

func soundActions(t testing.TB, actions []account.CorporateAction) {
	t.Helper()
	for i, a := range actions {
		isOdd := a.Dividend.IsNegative() || !a.Split.IsZero() && !money.Min(a.Split.New, a.Split.Old).IsPositive()
		if isOdd || !nyse.From(a.Time).Opens.Equal(a.Time) || i > 0 && !a.Time.After(actions[i-1].Time) {
			t.Errorf("accepted action %d of %+v", i, actions)
		}
	}
}

// storable is for what goes into the journal, which must be able to read it back.
func storable[T any](t testing.TB, value T) {
	t.Helper()
	stored, err := json.Marshal(value)
	equal(t, err, nil)
	equal(t, json.Unmarshal(stored, new(T)), nil)
}

func soundBook(t testing.TB, book account.Book, now time.Time) {
	t.Helper()
	soundQuote(t, book.Quote, now)
	equal(t, book.Bids[0].Price.Equal(book.Bid) && book.Asks[0].Price.Equal(book.Ask), true)
	for better, levels := range map[int][]account.Level{+1: book.Bids, -1: book.Asks} {
		for i, level := range levels {
			outOfOrder := i > 0 && level.Price.Cmp(levels[i-1].Price) == better
			if !level.Price.IsPositive() || !level.Quantity.IsPositive() || outOfOrder {
				t.Errorf("accepted level %d of %v", i, levels)
			}
		}
	}
	storable(t, book)
}

func soundPage(t testing.TB, page account.Page, from, to time.Time) {
	t.Helper()
	for i, f := range page.Funding {
		soundRate(t, f)
		if !f.Time.After(from) || f.Time.After(page.Through) || i > 0 && !f.Time.After(page.Funding[i-1].Time) {
			t.Errorf("accepted funding %d of %v, through %s", i, page.Funding, page.Through)
		}
	}
	soundActions(t, page.Actions)
	storable(t, page)
	for _, c := range page.Candles {
		outOfRange := c.Low.Above(money.Min(c.Open, c.Close)) || c.High.Below(money.Max(c.Open, c.Close))
		if c.Time.Before(from) || !c.Low.IsPositive() || c.Volume.IsNegative() || outOfRange {
			t.Errorf("accepted the candle %+v", c)
		}
		from = c.Time.Add(time.Minute)
	}
	if page.Through.Before(from) || page.Through.After(to) {
		t.Errorf("the page goes through %s, outside %s to %s", page.Through, from, to)
	}
}
