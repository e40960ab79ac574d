package markettest

import (
	"cmp"
	"math"
	"net/http"
	"time"

	"attest/internal/account"
)

func (r request) kraken(endpoint string) (status int, body any) {
	if endpoint == "Time" {
		return http.StatusOK, object{"error": []string{}, "result": object{"unixtime": r.now.Unix()}}
	}
	result := object{}
	for coin, p := range r.listing {
		id := cmp.Or(map[string]string{"BTC": "XBT", "DOGE": "XDG"}[coin], coin) + "USDT"
		if asked := r.FormValue("pair"); asked != "" && asked != id {
			continue
		}
		switch endpoint {
		case "Ticker":
			result[id] = object{"b": []string{best(p.bids), "1", "1"}, "a": []string{best(p.asks), "1", "1"}}
		case "Depth":
			n, changed := r.count("count", 100, 500), r.now.Add(-time.Hour).Unix()
			result[id] = object{"bids": levels(p.bids, n, changed), "asks": levels(p.asks, n, changed)}
		case "AssetPairs":
			state := p.state("online", "cancel_only")
			result[id] = object{"status": state, "tick_size": tick, "lot_decimals": 8, "ordermin": lot}
		case "OHLC":
			result[id], result["last"] = r.krakenCandles(p)
		default:
			return http.StatusNotFound, object{}
		}
	}
	if len(result) == 0 {
		return http.StatusOK, object{"error": []string{"EQuery:Unknown asset pair"}}
	}
	return http.StatusOK, object{"error": []string{}, "result": result}
}

// krakenCandles gives at most the latest 720 rows, which end with the unfinished one.
func (r request) krakenCandles(p pair) (rows [][]any, lastFinished int64) {
	interval := time.Duration(r.number("interval", 1)) * time.Minute
	candles, current := r.candles(p.minutes, interval), r.now.Truncate(interval)
	if n := len(candles); n > 0 && candles[n-1].Time.Before(current) {
		price := candles[n-1].Close
		candles = append(candles, account.Candle{Time: current, Open: price, High: price, Low: price, Close: price})
	}
	rows = [][]any{}
	for _, c := range between(last(candles, min(r.pageSize, 720)), r.number("since", 0)*1000+1, math.MaxInt64) {
		rows = append(rows, []any{c.Time.Unix(), c.Open, c.High, c.Low, c.Close, c.Close, c.Volume, 1})
	}
	return rows, current.Add(-interval).Unix()
}
