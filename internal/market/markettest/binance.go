package markettest

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"

	"attest/internal/market"
)

func (r request) binance(endpoint string) (status int, body any) {
	symbol := r.FormValue("symbol")
	p, listed := r.listing[strings.TrimSuffix(symbol, "USDT")]
	if !listed && symbol != "" {
		return invalidSymbol()
	}
	switch endpoint {
	case "time":
		return http.StatusOK, object{"serverTime": r.now.UnixMilli()}
	case "ticker/bookTicker":
		if symbol == "" {
			return r.bookTickers()
		}
		return http.StatusOK, bookTicker(symbol, p)
	case "depth":
		n := r.count("limit", 100, 5000)
		return http.StatusOK, object{"bids": levels(p.bids, n), "asks": levels(p.asks, n)}
	case "exchangeInfo":
		state := p.state("TRADING", "HALT")
		return http.StatusOK, object{"symbols": []object{{"symbol": symbol, "status": state, "filters": []object{
			{"filterType": "PRICE_FILTER", "tickSize": tick},
			{"filterType": "LOT_SIZE", "stepSize": lot, "minQty": lot},
		}}}}
	case "klines":
		return r.klines(p)
	}
	return http.StatusNotFound, object{}
}

func invalidSymbol() (status int, body any) {
	return http.StatusBadRequest, object{"code": -1121, "msg": "Invalid symbol."}
}

func bookTicker(symbol string, p pair) object {
	return object{"symbol": symbol, "bidPrice": best(p.bids), "askPrice": best(p.asks)}
}

func (r request) bookTickers() (status int, body any) {
	var symbols []string
	if json.Unmarshal([]byte(r.FormValue("symbols")), &symbols) != nil {
		for coin := range r.listing {
			symbols = append(symbols, coin+"USDT")
		}
	}
	rows := []object{}
	for _, symbol := range symbols {
		p, listed := r.listing[strings.TrimSuffix(symbol, "USDT")]
		if !listed {
			return invalidSymbol()
		}
		rows = append(rows, bookTicker(symbol, p))
	}
	return http.StatusOK, rows
}

// klines gives the oldest rows from startTime on, or without it the latest.
func (r request) klines(p pair) (status int, body any) {
	interval, err := market.ParseInterval(r.FormValue("interval"))
	if err != nil || !slices.Contains(market.Intervals(), r.FormValue("interval")) {
		return http.StatusBadRequest, object{"code": -1120, "msg": "Invalid interval."}
	}
	candles := between(r.candles(p.minutes, interval), r.number("startTime", 0), r.number("endTime", math.MaxInt64))
	n := min(r.pageSize, r.count("limit", 500, 1000))
	if r.FormValue("startTime") == "" {
		candles = last(candles, n)
	}
	rows := [][]any{}
	for _, c := range first(candles, n) {
		closes := c.Time.Add(interval).UnixMilli() - 1
		rows = append(rows, []any{
			c.Time.UnixMilli(), c.Open, c.High, c.Low, c.Close, c.Volume, closes, "0", 1, "0", "0", "0",
		})
	}
	return http.StatusOK, rows
}
