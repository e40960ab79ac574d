package markettest

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
)

const swapSuffix = "-USDT-SWAP"

func (r request) isForSwaps() bool {
	return r.FormValue("instType") == "SWAP" || strings.HasSuffix(r.FormValue("instId"), swapSuffix)
}

func (r request) okxSwaps(endpoint string) (status int, body any) {
	asked := cmp.Or(strings.TrimSuffix(r.FormValue("instId"), swapSuffix),
		strings.TrimSuffix(r.FormValue("instFamily"), "-USDT"))
	p, listed := r.perps[asked]
	if !listed && asked != "" {
		return http.StatusOK, object{"code": "51001", "msg": "no such instrument", "data": []any{}}
	}
	reach := 1440
	if strings.HasPrefix(endpoint, "market/history-") {
		reach = math.MaxInt
	}
	switch endpoint {
	case "market/candles", "market/history-candles":
		return r.okxCandles(p.Minutes, reach, 300, func(c account.Candle) []any {
			return []any{per(c.Volume.String(), p.contractSize()), c.Volume, "0"}
		})
	case "market/mark-price-candles", "market/history-mark-price-candles":
		return r.okxCandles(p.MarkMinutes, reach, 100, func(account.Candle) []any { return nil })
	}
	rows := []object{}
	for coin, p := range r.perps {
		if asked == "" || asked == coin {
			rows = append(rows, r.swapRows(endpoint, coin, p)...)
		}
	}
	return http.StatusOK, object{"code": "0", "data": rows}
}

func (p Perp) contractSize() string { return cmp.Or(p.ContractSize, "0.01") }

func (r request) swapRows(endpoint, coin string, p Perp) (rows []object) {
	id, stamp := coin+swapSuffix, millis(r.now)
	switch endpoint {
	case "market/ticker", "market/tickers":
		return []object{{"instId": id, "bidPx": p.Bid, "askPx": p.Ask, "ts": stamp}}
	case "market/books":
		size := per(cmp.Or(p.Depth, deep), p.contractSize())
		return []object{{
			"bids": [][]string{{p.Bid, size, "0", "1"}}, "asks": [][]string{{p.Ask, size, "0", "1"}}, "ts": stamp,
		}}
	case "public/mark-price":
		return []object{{"instId": id, "markPx": p.Mark, "ts": stamp}}
	case "public/instruments":
		return []object{{
			"instId": id, "state": pair{halted: p.Halted}.state("live", "suspend"), "ctType": "linear",
			"settleCcy": "USDT", "ctVal": p.contractSize(), "ctValCcy": coin, "ctMult": "1",
			"tickSz": tick, "lotSz": "0.01", "minSz": "0.01",
		}}
	case "public/position-tiers":
		return []object{
			{"instFamily": coin + "-USDT", "maxSz": deep, "mmr": "0.01", "maxLever": "50"},
			{"instFamily": coin + "-USDT", "maxSz": "100000", "mmr": "0.004", "maxLever": "100"},
		}
	case "public/funding-rate":
		last, next := p.around(r.now)
		row := object{"instId": id, "fundingRate": next.Rate, "fundingTime": millis(next.Time), "nextFundingTime": ""}
		if !last.Time.IsZero() {
			row["prevFundingTime"], row["settFundingRate"], row["settState"] = millis(last.Time), last.Rate, "settled"
		}
		return []object{row}
	case "public/funding-rate-history":
		from := max(r.number("before", -1)+1, r.now.AddDate(0, -3, 0).UnixMilli())
		rates := p.published(r.now, from, r.number("after", math.MaxInt64)-1)
		for _, f := range slices.Backward(last(rates, min(r.pageSize, r.count("limit", 400, 400)))) {
			// The forecast differs, to catch a reader that takes it for the rate.
			rows = append(rows, object{"fundingTime": millis(f.Time), "fundingRate": "0.5", "realizedRate": f.Rate})
		}
	}
	return rows
}

func millis(t time.Time) string { return fmt.Sprint(t.UnixMilli()) }
