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
					soundQuote(t, quote)
				}
				for _, reason := range prices.Missing {
					printable(t, reason)
				}
			}
			if book, err := feed().Book(t.Context(), btcPair()); accepted(t, err) {
				soundBook(t, book)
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

func accepted(t *testing.T, err error) bool {
	t.Helper()
	if err != nil {
		printable(t, err.Error())
	}
	return err == nil
}

func printable(t *testing.T, reason string) {
	t.Helper()
	unprintable := strings.ContainsFunc(reason, func(r rune) bool { return !unicode.IsPrint(r) })
	if reason == "" || len(reason) > 1000 || unprintable {
		t.Errorf("the reason is %q", reason)
	}
}

func soundQuote(t *testing.T, q account.Quote) {
	t.Helper()
	highestAsk := money.Min(q.Bid.Mul(money.New(11, -1)), money.New(1, 18))
	stale := q.Time.Sub(at(5)()).Abs() > time.Minute
	if !q.Bid.IsPositive() || q.Bid.Above(q.Ask) || q.Ask.Above(highestAsk) || stale {
		t.Errorf("accepted the quote %+v", q)
	}
}

func soundBook(t *testing.T, book account.Book) {
	t.Helper()
	soundQuote(t, book.Quote)
	equal(t, book.Bids[0].Price.Equal(book.Bid) && book.Asks[0].Price.Equal(book.Ask), true)
	for better, levels := range map[int][]account.Level{+1: book.Bids, -1: book.Asks} {
		for i, level := range levels {
			outOfOrder := i > 0 && level.Price.Cmp(levels[i-1].Price) == better
			if !level.Price.IsPositive() || !level.Quantity.IsPositive() || outOfOrder {
				t.Errorf("accepted level %d of %v", i, levels)
			}
		}
	}
	// A fill stores these, so the journal must be able to read them back.
	stored, err := json.Marshal(book)
	equal(t, err, nil)
	equal(t, json.Unmarshal(stored, new(account.Book)), nil)
}

func soundPage(t *testing.T, page account.Page, from, to time.Time) {
	t.Helper()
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
