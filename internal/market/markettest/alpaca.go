package markettest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
)

// The only key that the stand-in for Alpaca takes.
const (
	AlpacaKeyID  = "PKSTANDIN0KEY0ID0042"
	AlpacaSecret = "Stand1nSecretOfFortyCharacters0123456789" //nolint:gosec // It opens nothing real.
	// AlpacaKey is the settings that give it.
	AlpacaKey = "alpaca_key_id: " + AlpacaKeyID + "\nalpaca_secret_key: " + AlpacaSecret
)

// barLag is how long after its close a minute is published.
const barLag = 5 * time.Second

// A Stock is what Alpaca has of one ticker.
type Stock struct {
	// Bid, Ask and Last are numbers, or empty for zero. The quote and the trade are Age old.
	Bid, Ask, Last string
	Age            time.Duration
	// Minutes are oldest first, and may lie outside the hours. IEX has those of IEXMinutes, unless that is nil.
	Minutes, IEXMinutes []account.Candle
	Actions             []Action
}

// An Action is a dividend if it has a Rate, and otherwise a split. It is filed under PayDate, if it has one.
type Action struct {
	ExDate, PayDate  string
	Rate             string
	NewRate, OldRate int
}

// SetStock lists a stock at Alpaca.
func (e *Exchange) SetStock(ticker string, stock Stock) {
	e.locked(func() { e.stocks[ticker] = stock })
}

func (r request) isForAlpaca() bool {
	return strings.HasPrefix(r.URL.Path, "/v1/") || strings.HasPrefix(r.URL.Path, "/v2/")
}

func (r request) alpaca() (status int, body any) {
	if r.Header.Get("Apca-Api-Key-Id") != AlpacaKeyID || r.Header.Get("Apca-Api-Secret-Key") != AlpacaSecret {
		return http.StatusForbidden, object{"message": "forbidden."}
	}
	tickers := strings.Split(r.FormValue("symbols"), ",")
	switch r.Method + " " + r.URL.Path {
	case "GET /v2/stocks/snapshots":
		return r.snapshots(tickers)
	case "GET /v2/stocks/bars":
		return r.bars(tickers)
	case "GET /v1/corporate-actions":
		return r.corporateActions(tickers)
	}
	return http.StatusNotFound, object{"message": "Not Found"}
}

func recentSIP() (status int, body any) {
	return http.StatusForbidden, object{"message": "subscription does not permit querying recent SIP data"}
}

func number(text string) json.Number { return json.Number(cmp.Or(text, "0")) }

func (r request) snapshots(tickers []string) (status int, body any) {
	if r.FormValue("feed") != "iex" {
		return recentSIP()
	}
	reply := object{}
	for _, ticker := range tickers {
		reply[ticker] = nil
		if s, known := r.stocks[ticker]; known {
			at := r.now.Add(-s.Age)
			reply[ticker] = object{
				"latestQuote": object{"t": at, "bp": number(s.Bid), "ap": number(s.Ask), "bs": 100, "as": 100},
				"latestTrade": object{"t": at, "p": number(s.Last)}, "dailyBar": nil, "prevDailyBar": nil,
			}
		}
	}
	return http.StatusOK, reply
}

func (r request) bars(tickers []string) (status int, body any) {
	start, startErr := time.Parse(time.RFC3339, r.FormValue("start"))
	end, endErr := time.Parse(time.RFC3339, r.FormValue("end"))
	isIEX := r.FormValue("feed") == "iex"
	switch {
	case startErr != nil || endErr != nil || end.Before(start):
		return http.StatusBadRequest, object{"message": "invalid start or end"}
	case !isIEX && r.now.Sub(end) < 15*time.Minute:
		return recentSIP()
	}
	var rows []row
	for _, ticker := range tickers {
		bars := r.stocks[ticker].Minutes
		if own := r.stocks[ticker].IEXMinutes; isIEX && own != nil {
			bars = own
		}
		bars = between(bars, 0, r.now.Add(-time.Minute-barLag).UnixMilli())
		if r.FormValue("timeframe") == "1Day" {
			bars = dailyBars(bars)
		}
		for _, c := range between(bars, start.UnixMilli(), end.UnixMilli()) {
			rows = append(rows, row{ticker, object{
				"t": c.Time, "o": number(c.Open.String()), "h": number(c.High.String()), "l": number(c.Low.String()),
				"c": number(c.Close.String()), "v": number(c.Volume.String()),
			}})
		}
	}
	return r.paged("bars", rows, r.count("limit", 1000, 10_000))
}

// dailyBars are stamped with New York's midnight.
func dailyBars(minutes []account.Candle) (days []account.Candle) {
	for _, c := range minutes {
		if nyse.From(c.Time).Holds(c.Time) {
			year, month, day := c.Time.Date()
			c.Time = time.Date(year, month, day, 0, 0, 0, 0, nyse.Zone()).UTC()
			days = market.Join(days, c)
		}
	}
	return days
}

func (r request) corporateActions(tickers []string) (status int, body any) {
	var rows []row
	for _, ticker := range tickers {
		for i, a := range r.stocks[ticker].Actions {
			processed := cmp.Or(a.PayDate, a.ExDate)
			kind, fields := "forward_split", object{"new_rate": a.NewRate, "old_rate": a.OldRate}
			if a.Rate != "" {
				kind, fields = "cash_dividend", object{"rate": number(a.Rate), "payable_date": processed}
			} else if a.NewRate < a.OldRate {
				kind = "reverse_split"
			}
			fields["id"], fields["symbol"], fields["ex_date"] = ticker+strconv.Itoa(i), ticker, a.ExDate
			if processed >= r.FormValue("start") && processed <= r.FormValue("end") &&
				slices.Contains(strings.Split(r.FormValue("types"), ","), kind) {
				rows = append(rows, row{kind + "s", fields})
			}
		}
	}
	return r.paged("corporate_actions", rows, r.count("limit", 100, 1000))
}

// A row is one item of a reply, with the name of the list that it goes in.
type row struct {
	list   string
	fields object
}

// paged cuts a page at the limit or the page size, so that one may be short and yet not the last.
func (r request) paged(member string, rows []row, limit int) (status int, body any) {
	sent := r.count("page_token", 0, int64(len(rows)))
	page, lists := first(rows[sent:], min(limit, r.pageSize)), map[string][]object{}
	for _, item := range page {
		lists[item.list] = append(lists[item.list], item.fields)
	}
	reply := object{member: lists, "next_page_token": nil}
	if sent += len(page); sent < len(rows) {
		reply["next_page_token"] = strconv.Itoa(sent)
	}
	return http.StatusOK, reply
}
