// Package markettest stands in for OKX, Kraken and Binance on loopback. Only
// tests import it.
package markettest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// An Exchange answers all three exchanges' ticker and time requests from one set
// of prices. It is safe for concurrent use.
type Exchange struct {
	// URL is the base URL for any of the three.
	URL string

	mu       sync.Mutex
	listing  listing
	fault    http.HandlerFunc
	delay    time.Duration
	requests int
}

type touch struct{ bid, ask string }

// A listing holds each coin's prices.
type listing map[string]touch

// Start returns an exchange that lists no coin yet and stops with the test.
func Start(t testing.TB) *Exchange {
	t.Helper()
	e := &Exchange{listing: listing{}}
	server := httptest.NewServer(http.HandlerFunc(e.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	e.URL = server.URL
	return e
}

// Set lists a coin at a bid and an ask, which need not be valid.
func (e *Exchange) Set(coin, bid, ask string) { e.locked(func() { e.listing[coin] = touch{bid, ask} }) }

// Delist removes a coin.
func (e *Exchange) Delist(coin string) { e.locked(func() { delete(e.listing, coin) }) }

// SetFault has a handler answer every request, until it is set to nil.
func (e *Exchange) SetFault(fault http.HandlerFunc) { e.locked(func() { e.fault = fault }) }

// SetDelay makes every answer wait.
func (e *Exchange) SetDelay(delay time.Duration) { e.locked(func() { e.delay = delay }) }

// Requests counts the requests so far.
func (e *Exchange) Requests() (n int) {
	e.locked(func() { n = e.requests })
	return n
}

// Silent is a fault that never answers.
func Silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Reply returns a fault that gives a fixed answer, with headers as names and values in turn.
func Reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func (e *Exchange) locked(do func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	do()
}

func (e *Exchange) serve(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	e.requests++
	coins, fault, delay := maps.Clone(e.listing), e.fault, e.delay
	e.mu.Unlock()

	time.Sleep(delay)
	if fault != nil {
		fault(w, r)
		return
	}
	status, body := coins.answer(r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

type object = map[string]any

func (l listing) answer(r *http.Request) (status int, body any) {
	now := time.Now()
	millis := strconv.FormatInt(now.UnixMilli(), 10)
	switch r.URL.Path {
	case "/api/v5/market/ticker", "/api/v5/market/tickers":
		return http.StatusOK, l.okx(r.FormValue("instId"), millis)
	case "/api/v5/public/time":
		return http.StatusOK, object{"code": "0", "data": []object{{"ts": millis}}}
	case "/0/public/Ticker":
		return http.StatusOK, l.kraken(r.FormValue("pair"))
	case "/0/public/Time":
		return http.StatusOK, object{"error": []string{}, "result": object{"unixtime": now.Unix()}}
	case "/api/v3/ticker/bookTicker":
		return l.binance(r.FormValue("symbol"), r.FormValue("symbols"))
	case "/api/v3/time":
		return http.StatusOK, object{"serverTime": now.UnixMilli()}
	}
	return http.StatusNotFound, object{}
}

func (l listing) okx(asked, millis string) object {
	var rows []object
	for coin, t := range l {
		if id := coin + "-USDT"; asked == "" || asked == id {
			rows = append(rows, object{"instId": id, "bidPx": t.bid, "askPx": t.ask, "ts": millis})
		}
	}
	if rows == nil {
		return object{"code": "51001", "msg": "no such instrument"}
	}
	return object{"code": "0", "data": rows}
}

func (l listing) kraken(asked string) object {
	rows := object{}
	for coin, t := range l {
		if own, renamed := map[string]string{"BTC": "XBT", "DOGE": "XDG"}[coin]; renamed {
			coin = own
		}
		if id := coin + "USDT"; asked == "" || asked == id {
			rows[id] = object{"b": []string{t.bid, "1", "1"}, "a": []string{t.ask, "1", "1"}}
		}
	}
	if len(rows) == 0 {
		return object{"error": []string{"EQuery:Unknown asset pair"}}
	}
	return object{"error": []string{}, "result": rows}
}

func (l listing) binance(one, list string) (status int, body any) {
	var symbols []string
	if one != "" {
		symbols = []string{one}
	} else if json.Unmarshal([]byte(list), &symbols) != nil {
		for coin := range l {
			symbols = append(symbols, coin+"USDT")
		}
	}
	rows := []object{}
	for _, symbol := range symbols {
		t, listed := l[strings.TrimSuffix(symbol, "USDT")]
		if !listed {
			return http.StatusBadRequest, object{"code": -1121, "msg": "Invalid symbol."}
		}
		rows = append(rows, object{"symbol": symbol, "bidPrice": t.bid, "askPrice": t.ask})
	}
	if one != "" {
		return http.StatusOK, rows[0]
	}
	return http.StatusOK, rows
}
