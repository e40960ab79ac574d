package market_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

func recording(t *testing.T, name string) string {
	t.Helper()
	body, err := os.ReadFile(testkit.Shared(t, "exchange-samples/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// answering returns the real client of an exchange that gives one reply to everything.
func answering(t *testing.T, venue string, status int, body string) market.Source {
	t.Helper()
	exchange := markettest.Start(t)
	exchange.SetFault(markettest.Reply(status, body))
	return clients()[venue](exchange.URL)
}

func TestRecordedTickers(t *testing.T) {
	for _, c := range []struct {
		file, coins string
		// edit moves a recording of another pair onto a USDT pair.
		edit []string
		now  int64
		want string
	}{
		{"okx/constructed_ticker_BTC-USDT.json", "BTC", nil, 1652459225, "30228.6 30228.7"},
		{"okx/constructed_ticker_BTC-USDT.json", "BTC", nil, 1652459235,
			"okx: stale quote (10.044s old, limit 10s), and for its book: not trading (no bid)"},
		{"okx/ticker_ETH-BTC.json", "ETH", nil, 1621440584, "okx: no such pair"},
		{"okx/ticker_ETH-BTC.json", "ETH", []string{"ETH-BTC", "ETH-USDT"}, 1621440584, "0.0732 0.07322"},
		{"okx/ws_ticker_empty_bid_option.json", "BTC",
			[]string{"USD-220624-50000-C", "USDT", `"data"`, `"code":"0","data"`},
			1654166284, "okx: not trading (no bid)"},
		{"kraken/ticker_multi.json", "USDC BTC", nil, 1, "kraken: no such pair"},
		{"kraken/ticker_multi.json", "BTC ETH", []string{"XXBTZUSD", "XBTUSDT"}, 1, "40228.4 40228.5"},
		{"kraken/constructed_ticker_zero_prices.json", "DEAD", nil, 1, "kraken: not trading (no bid)"},
		{"kraken/constructed_ticker_zero_prices.json", "BTC",
			[]string{"DEADUSDT", "XXBTZUSDT", "0.00000000", "7"}, 1, "7 7"},
		{"binance/bookTicker_BTCUSDT.json", "BTC", nil, 1, "6621.55 6622.1"},
		{"binance/bookTicker_BTCUSDT.json", "ETH", nil, 1, "binance: no such pair"},
		{"binance/ticker24hr_BTCUSDT_ETHUSDT.json", "ETH BTC", nil, 1, "2509.71 2509.72"},
		{"binance/ticker24hr_delisted_zero_prices.json", "BCC", nil, 1, "binance: not trading (no bid)"},
	} {
		venue, _, _ := strings.Cut(c.file, "/")
		body := strings.NewReplacer(c.edit...).Replace(recording(t, c.file))
		config := process("", answering(t, venue, http.StatusOK, body))
		config.Now = func() time.Time { return time.Unix(c.now, 0) }
		pairs := pairsOf(strings.Fields(c.coins)...)
		prices := quotes(config, pairs...)
		got := prices.Missing[pairs[0].Symbol]
		if quote, quoted := prices.Quotes[pairs[0].Symbol]; quoted {
			got = quote.Bid.String() + " " + quote.Ask.String()
		}
		equal(t, c.file+": "+got, c.file+": "+c.want)
	}
}

func TestRecordedErrors(t *testing.T) {
	for _, c := range []struct {
		file   string
		status int
		kind   market.Kind
		reason string
	}{
		{"okx/constructed_error_51001_http200.json", 200, market.NoSuchPair, "no such pair"},
		{"okx/constructed_error_50011_http429.json", 429, market.RateLimited, "HTTP 429"},
		{"okx/constructed_error_50011_http429.json", 200, market.RateLimited, "Too Many Requests"},
		{"kraken/error_unknown_pair_http200.json", 200, market.NoSuchPair, "no such pair"},
		{"kraken/error_too_many_requests.json", 200, market.RateLimited, "Too many requests"},
		{"binance/docs_error_invalid_symbol_http400.json", 400, market.NoSuchPair, "no such pair"},
		{"binance/constructed_error_http429.json", 429, market.RateLimited, "HTTP 429"},
		{"binance/constructed_error_http418.json", 418, market.RateLimited, "HTTP 418"},
		{"binance/constructed_error_http451.json", 451, market.Down, "restricted location"},
	} {
		venue, _, _ := strings.Cut(c.file, "/")
		_, err := answering(t, venue, c.status, recording(t, c.file)).Tickers(t.Context(), []account.Symbol{"BTCUSDT"})
		if err == nil {
			t.Fatalf("%s is no error", c.file)
		}
		equal(t, market.KindOf(err), c.kind)
		contains(t, err.Error(), c.reason)
	}
}

func TestRecordedClocks(t *testing.T) {
	for venue, millis := range map[string]int64{
		"okx": 1597026383085, "kraken": 1688669448500, "binance": 1499827319559,
	} {
		got, err := answering(t, venue, http.StatusOK, recording(t, venue+"/docs_time.json")).Time(t.Context())
		equal(t, err, nil)
		equal(t, got.UnixMilli(), millis)
	}
}

// listedPairs returns the ids in any exchange's list of pairs, each with the pair
// as a person would write it.
func listedPairs(t *testing.T, body string) map[string]string {
	t.Helper()
	var list struct {
		Data    []struct{ InstID string }
		Result  map[string]struct{ WSName string }
		Symbols []struct{ Symbol, BaseAsset, QuoteAsset string }
	}
	equal(t, json.Unmarshal([]byte(body), &list), nil)
	pairs := map[string]string{}
	for _, pair := range list.Data {
		pairs[pair.InstID] = strings.Replace(pair.InstID, "-", "/", 1)
	}
	for id, pair := range list.Result {
		pairs[id] = pair.WSName
	}
	for _, pair := range list.Symbols {
		pairs[pair.Symbol] = pair.BaseAsset + "/" + pair.QuoteAsset
	}
	return pairs
}

func TestRecordedPairLists(t *testing.T) {
	for file, wantInUSDT := range map[string]int{
		"okx/instruments_spot_usdt.json": 227, "okx/instruments_BTC-USDT.json": 1,
		"kraken/assetpairs_usdt_2021.json": 12, "kraken/assetpairs_2024.json": 0, "binance/exchangeInfo_2025.json": 2,
	} {
		venue, _, _ := strings.Cut(file, "/")
		body, exchange, asked := recording(t, file), markettest.Start(t), make(chan string, 1)
		exchange.SetFault(func(_ http.ResponseWriter, r *http.Request) {
			asked <- r.FormValue("instId") + r.FormValue("pair") + r.FormValue("symbol")
		})
		inUSDT := 0
		for id, pair := range listedPairs(t, body) {
			coin, currency, _ := strings.Cut(pair, "/")
			symbol, err := market.ParseSymbol(id)
			if currency != "USDT" {
				equal(t, err == nil, currency == "USD" && coin != "USDT")
				continue
			}
			inUSDT++
			if venue != "kraken" {
				assertParsesAsItself(t, coin)
				_, err = market.ParseSymbol(coin + "FDUSD")
				contains(t, fmt.Sprint(err), "priced in FDUSD")
			}
			_, _ = clients()[venue](exchange.URL).Tickers(t.Context(), []account.Symbol{symbol})
			equal(t, <-asked, id)
		}
		equal(t, inUSDT, wantInUSDT)

		// A list of pairs has the shape of a list of tickers, and must price nothing.
		equal(t, len(quotes(process("", answering(t, venue, http.StatusOK, body)), pairsOf("BTC", "ETH")...).Quotes), 0)
	}
}

// withoutRules lets a server that gives one reply to everything stand in for a book.
type withoutRules struct{ market.Source }

func (withoutRules) Rules(context.Context, account.Symbol) (account.PairRules, error) {
	return account.PairRules{}, nil
}

func recorded(t *testing.T, file string, edit ...string) market.Source {
	t.Helper()
	venue, _, _ := strings.Cut(file, "/")
	return answering(t, venue, http.StatusOK, strings.NewReplacer(edit...).Replace(recording(t, file)))
}

func feedOn(unix int64, source market.Source) *market.Feed {
	config := process("", source)
	config.Now = func() time.Time { return time.Unix(unix, 0) }
	return market.NewFeed(config)
}

func TestRecordedBooks(t *testing.T) {
	for _, c := range []struct {
		file string
		now  int64
		want string
	}{
		{"okx/books_BTC-USDT.json", 1654328919, "3 3 {29692.4 0.43986254} {29692.5 0.10951348}"},
		{"okx/docs_books_seqid.json", 1629966437, "1 1 {41006.3 0.30178218} {41006.8 0.60038921}"},
		{"okx/constructed_books_BTC-USDT_400.json", 1652459226, "400 400 {30243.4 0.0012029} {30243.5 1.44679}"},
		{"kraken/depth_XBTUSD.json", 1, "19 22 {37221 0.156} {37221.1 19.596}"},
		{"binance/depth_BTCUSDT_1000.json", 1, "1000 1000 {61837.63 3.78826} {61837.64 1.54698}"},
	} {
		b, err := feedOn(c.now, withoutRules{recorded(t, c.file)}).Book(t.Context(), btcPair())
		if err != nil {
			t.Fatal(c.file, err)
		}
		equal(t, fmt.Sprint(len(b.Bids), len(b.Asks), b.Bids[0], b.Asks[0]), c.want)
	}
}

func TestRecordedRules(t *testing.T) {
	for _, c := range []struct {
		file, coin string
		edit       []string
		want       string
	}{
		{"okx/instruments_BTC-USDT.json", "BTC", nil, "{0.1 0.00000001 0.00001 0}"},
		{"okx/instruments_spot_usdt.json", "BTC", nil, "{0.1 0.00000001 0.00001 0}"},
		{"okx/instruments_spot_usdt.json", "ZED", []string{"USDG-SGD", "ZED-USDT"},
			`not trading (its state is "preopen")`},
		{"okx/instruments_spot_usdt.json", "ZED", nil, "no such pair"},
		{"kraken/assetpairs_usdt_2021.json", "ADA", nil, "{0.000001 0.00000001 25 0}"},
		{"kraken/assetpairs_2024.json", "BTC", []string{"XXBTZUSD", "XBTUSDT"}, "{0.1 0.00000001 0.0001 0.5}"},
		{"kraken/assetpairs_2024.json", "BTC", []string{"XXBTZUSD", "XBTUSDT", "online", "post_only"},
			`not trading (its state is "post_only")`},
		{"binance/exchangeInfo_2025.json", "BTC", nil, "{0.01 0.00001 0.00001 5}"},
		{"binance/exchangeInfo_2025.json", "ETH", []string{`"NOTIONAL"`, `"MIN_NOTIONAL"`}, "{0.01 0.0001 0.0001 5}"},
		{"binance/exchangeInfo_2025.json", "EOS", []string{"EOSETH", "EOSUSDT"}, `not trading (its state is "BREAK")`},
	} {
		rules, err := recorded(t, c.file, c.edit...).Rules(t.Context(), account.SpotSymbol(c.coin))
		got := fmt.Sprint(rules)
		if err != nil {
			got = err.Error()
		}
		equal(t, c.file+": "+got, c.file+": "+c.want)
	}
}

func TestRecordedCandles(t *testing.T) {
	for _, c := range []struct {
		file               string
		from, now, through int64
		count              int
		first              string
	}{
		{"okx/history-candles_1m_one_row.json", 1637161920, 1637161990, 1637161980, 1,
			"41.96 42.07 41.95 42.07 461.846542"},
		{"okx/candles_1m_unfinished_swap.json", 1678928640, 1678929999, 1678928760, 2,
			"24300.2 24324.1 24288 24324.1 3304"},
		{"kraken/ohlc_1m_XBTUSD.json", 1700980260, 1701029999, 1701023400, 17,
			"37780.5 37780.5 37780.5 37780.5 0.0001"},
		{"kraken/ohlc_1m_empty_minute.json", 1591475580, 1591517640, 1591475760, 3,
			"0.02499 0.02499 0.02499 0.02499 0"},
		{"binance/klines_1m_BTCUSDT.json", 1588740088, 1588743688, 1588743660, 59,
			"9033.34 9039.99 9032.75 9033.15 31.192968"},
	} {
		feed := feedOn(c.now, recorded(t, c.file))
		page, err := feed.Candles(t.Context(), btcPair(), time.Minute, time.Unix(c.from, 0), time.Unix(c.now, 0))
		if err != nil || len(page.Candles) != c.count {
			t.Fatal(c.file, len(page.Candles), err)
		}
		first := page.Candles[0]
		equal(t, fmt.Sprint(first.Open, first.High, first.Low, first.Close, first.Volume), c.first)
		equal(t, page.Through.Unix(), c.through)
	}
}
