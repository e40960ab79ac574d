package markettest

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
)

func (r request) okx(endpoint string) (status int, body any) {
	id, stamp := r.FormValue("instId"), fmt.Sprint(r.now.UnixMilli())
	p, listed := r.listing[strings.TrimSuffix(id, "-USDT")]
	if !listed && id != "" {
		return http.StatusOK, object{"code": "51001", "msg": "no such instrument"}
	}
	rows := []any{}
	switch endpoint {
	case "public/time":
		rows = append(rows, object{"ts": stamp})
	case "market/ticker", "market/tickers":
		for coin, p := range r.listing {
			if id == "" || id == coin+"-USDT" {
				rows = append(rows, object{
					"instId": coin + "-USDT", "bidPx": best(p.bids), "askPx": best(p.asks),
					"ts": fmt.Sprint(r.now.Add(-p.quietFor).UnixMilli()),
				})
			}
		}
	case "market/books":
		n := r.count("sz", 1, 400)
		bids, asks := levels(p.bids, n, "0", "1"), levels(p.asks, n, "0", "1")
		rows = append(rows, object{"bids": bids, "asks": asks, "ts": stamp})
	case "public/instruments":
		state := p.state("live", "suspend")
		rows = append(rows, object{"instId": id, "state": state, "tickSz": tick, "lotSz": lot, "minSz": lot})
	case "market/candles":
		return r.okxCandles(p.minutes, 1440, 300, spotVolumes)
	case "market/history-candles":
		return r.okxCandles(p.minutes, math.MaxInt, 300, spotVolumes)
	default:
		return http.StatusNotFound, object{}
	}
	return http.StatusOK, object{"code": "0", "data": rows}
}

func spotVolumes(c account.Candle) []any { return []any{c.Volume, "0", "0"} }

// okxCandles gives the newest rows strictly between the cursors, newest first.
func (r request) okxCandles(
	minutes []account.Candle, reach int, most int64, volumes func(account.Candle) []any,
) (status int, body any) {
	interval, known := map[string]time.Duration{
		"1m": time.Minute, "5m": 5 * time.Minute, "15m": 15 * time.Minute, "30m": 30 * time.Minute,
		"1H": time.Hour, "4H": 4 * time.Hour, "1Dutc": 24 * time.Hour,
	}[r.FormValue("bar")]
	if !known {
		return http.StatusBadRequest, object{"code": "51000", "msg": "Parameter bar error"}
	}
	from, to := r.number("before", -1)+1, r.number("after", math.MaxInt64)-1
	candles := between(last(r.candles(minutes, interval), reach), from, to)
	rows := []any{}
	for _, c := range slices.Backward(last(candles, min(r.pageSize, r.count("limit", 100, most)))) {
		opens := fmt.Sprint(c.Time.UnixMilli())
		row := append([]any{opens, c.Open, c.High, c.Low, c.Close}, volumes(c)...)
		rows = append(rows, append(row, r.confirm(c, interval)))
	}
	return http.StatusOK, object{"code": "0", "data": rows}
}

func (r request) confirm(c account.Candle, interval time.Duration) string {
	if c.Time.Add(interval).After(r.now) {
		return "0"
	}
	return "1"
}
