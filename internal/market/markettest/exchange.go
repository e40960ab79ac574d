// Package markettest stands in for OKX, Kraken, Binance, Hyperliquid and Alpaca on loopback.
// Only tests import it.
package markettest

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
)

// An Exchange answers all the exchanges' requests from one set of books and
// candles. It is safe for concurrent use.
type Exchange struct {
	// URL is the base URL for any of them.
	URL string

	mu       sync.Mutex
	listing  listing
	perps    map[string]Perp
	stocks   map[string]Stock
	fault    http.HandlerFunc
	delay    time.Duration
	requests int
	pageSize int
	now      func() time.Time

	limited  bool
	arrivals []arrival
	refused  int
}

// A pair's slices are replaced and never changed, so a copy is a snapshot.
type pair struct {
	bids, asks [][2]string
	minutes    []account.Candle
	halted     bool
	quietFor   time.Duration
}

// state picks between an exchange's words for a pair that trades and one that does not.
func (p pair) state(trading, halted string) string {
	if p.halted {
		return halted
	}
	return trading
}

// A listing holds each coin's pair.
type listing map[string]pair

// Start returns an exchange that lists no coin yet and stops with the test.
func Start(t testing.TB) *Exchange {
	t.Helper()
	e := &Exchange{
		listing: listing{}, perps: map[string]Perp{}, stocks: map[string]Stock{}, pageSize: math.MaxInt, now: time.Now,
	}
	server := httptest.NewServer(e)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	e.URL = server.URL
	return e
}

// Set lists a coin at a bid and an ask, which need not be valid.
func (e *Exchange) Set(coin, bid, ask string) {
	e.SetBook(coin, [][2]string{{bid, deep}}, [][2]string{{ask, deep}})
}

// SetBook lists a coin with a book of prices and quantities, best first. Every
// pair has a tick of 1e-12, and a lot and a minimum size of 1e-8.
func (e *Exchange) SetBook(coin string, bids, asks [][2]string) {
	e.change(coin, func(p *pair) { p.bids, p.asks = bids, asks })
}

// Halt stops or resumes trading in a coin. Only its rules show that: its ticker and
// its book go on as they were set.
func (e *Exchange) Halt(coin string, halted bool) {
	e.change(coin, func(p *pair) { p.halted = halted })
}

// SetQuiet makes the time on a coin's OKX ticker that old. Its book stays fresh.
func (e *Exchange) SetQuiet(coin string, quietFor time.Duration) {
	e.change(coin, func(p *pair) { p.quietFor = quietFor })
}

// AddCandles lists a coin with more one-minute candles. Each is served from its
// opening time on, as unfinished until its close.
func (e *Exchange) AddCandles(coin string, candles ...account.Candle) {
	e.change(coin, func(p *pair) {
		p.minutes = slices.Concat(p.minutes, candles)
		slices.SortFunc(p.minutes, func(a, b account.Candle) int { return a.Time.Compare(b.Time) })
	})
}

func (e *Exchange) change(coin string, edit func(*pair)) {
	e.locked(func() {
		p := e.listing[coin]
		edit(&p)
		e.listing[coin] = p
	})
}

// SetPageSize caps a reply's candles below the exchanges' own limits.
func (e *Exchange) SetPageSize(n int) { e.locked(func() { e.pageSize = n }) }

// SetClock replaces the system's clock.
func (e *Exchange) SetClock(now func() time.Time) { e.locked(func() { e.now = now }) }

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

// ServeHTTP answers a request, which another exchange's fault may have passed on.
func (e *Exchange) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	e.requests++
	asked := request{
		Request: r, listing: maps.Clone(e.listing), perps: maps.Clone(e.perps), stocks: maps.Clone(e.stocks),
		now: e.now(), pageSize: e.pageSize,
	}
	fault, delay := e.fault, e.delay
	e.mu.Unlock()

	time.Sleep(delay)
	if fault != nil {
		fault(w, r)
		return
	}
	asked.question = readQuestion(r)
	status, body := asked.answer()
	e.locked(func() {
		if !e.admit(asked) {
			status, body = http.StatusTooManyRequests, object{"code": "50011", "msg": "Too Many Requests"}
		}
	})
	w.Header().Set("Date", asked.now.UTC().Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
