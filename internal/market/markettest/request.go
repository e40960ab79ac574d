package markettest

import (
	"net/http"
	"sort"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

const (
	tick = "0.000000000001"
	deep = "1000000000000"
	lot  = "0.00000001"
)

type object = map[string]any

// A request is one question and the state of the exchange when it came.
type request struct {
	*http.Request
	listing  listing
	perps    map[string]Perp
	stocks   map[string]Stock
	question question
	now      time.Time
	pageSize int
}

func (r request) answer() (status int, body any) {
	if r.isForAlpaca() {
		return r.alpaca()
	}
	if r.URL.Path == "/info" {
		return r.hyperliquid()
	}
	if endpoint, found := strings.CutPrefix(r.URL.Path, "/api/v5/"); found && r.isForSwaps() {
		return r.okxSwaps(endpoint)
	} else if found {
		return r.okx(endpoint)
	}
	if endpoint, found := strings.CutPrefix(r.URL.Path, "/0/public/"); found {
		return r.kraken(endpoint)
	}
	return r.binance(strings.TrimPrefix(r.URL.Path, "/api/v3/"))
}

// number reads a parameter that has a default.
func (r request) number(name string, otherwise int64) int64 {
	if n, err := strconv.ParseInt(r.FormValue(name), 10, 64); err == nil {
		return n
	}
	return otherwise
}

// count reads a parameter that has a default and a maximum.
func (r request) count(name string, otherwise, most int64) int {
	return int(min(r.number(name, otherwise), most))
}

// candles returns those that have opened, oldest first.
func (r request) candles(minutes []account.Candle, interval time.Duration) []account.Candle {
	opened := between(minutes, 0, r.now.UnixMilli())
	if interval == time.Minute {
		return opened
	}
	return market.Aggregate(opened, interval)
}

// between returns the part of some candles, oldest first, that opens from one millisecond to another, both included.
func between(candles []account.Candle, from, to int64) []account.Candle {
	start := sort.Search(len(candles), func(i int) bool { return candles[i].Time.UnixMilli() >= from })
	candles = candles[start:]
	end := sort.Search(len(candles), func(i int) bool { return candles[i].Time.UnixMilli() > to })
	return candles[:end:end]
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// levels writes up to n levels, each followed by the exchange's own columns.
func levels(side [][2]string, n int, more ...any) [][]any {
	rows := [][]any{}
	for _, level := range first(side, n) {
		rows = append(rows, append([]any{level[0], level[1]}, more...))
	}
	return rows
}

func best(side [][2]string) string {
	if len(side) == 0 {
		return ""
	}
	return side[0][0]
}
