// Package okx reads OKX's public spot market and its swaps.
package okx

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

const name = "okx"

// Exchange describes OKX.
func Exchange() market.Exchange {
	return market.Exchange{
		Name: name, Title: "OKX", DefaultURL: "https://www.okx.com", New: New,
	}
}

// A client reads what both markets have, in one of them.
type client struct {
	rest.Client
	market account.Market
}

// New returns the source at a base URL, without I/O.
func New(baseURL string) market.Source { return newClient(baseURL, account.Spot) }

func newClient(baseURL string, m account.Market) client {
	return client{rest.New(rest.API{
		Name: name,
		Hosts: []string{
			"www.okx.com", "okx.com", "openapi.okx.com", "app.okx.com",
			"eea.okx.com", "my.okx.com", "tr.okx.com", "us.okx.com",
		},
		// In any 2 s, OKX allows 20 requests for tickers and 40 for books.
		Pace:    market.Pace{Interval: 200 * time.Millisecond, Burst: 10, TopInterval: 100 * time.Millisecond},
		Failure: failure,
	}, baseURL), m}
}

// Tickers asks for all pairs when it needs several, since OKX takes no list.
func (c client) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	path, query := "/market/tickers", url.Values{"instType": {c.instrumentType()}}
	if len(symbols) == 1 {
		path, query = "/market/ticker", url.Values{"instId": {pairID(symbols[0])}}
	}
	rows, err := get[struct {
		ID    string `json:"instId"`
		Bid   string `json:"bidPx"`
		Ask   string `json:"askPx"`
		Stamp string `json:"ts"`
	}](ctx, c, path, query)
	if err != nil {
		return nil, err
	}
	tickers := make(map[account.Symbol]market.Ticker, len(rows))
	for _, row := range rows {
		if symbol, found := c.symbolOf(row.ID); found {
			stamp, err := rest.Time(row.Stamp)
			tickers[symbol] = market.Ticker{Bid: row.Bid, Ask: row.Ask, Time: stamp, Err: err}
		}
	}
	return tickers, nil
}

func (c client) Time(ctx context.Context) (time.Time, error) {
	rows, err := get[struct {
		Stamp string `json:"ts"`
	}](ctx, c, "/public/time", nil)
	if err != nil {
		return time.Time{}, err
	}
	return rest.Time(rows[0].Stamp)
}

func (c client) instrumentType() string {
	if c.market == account.Perps {
		return "SWAP"
	}
	return "SPOT"
}

func idSuffix(m account.Market) string {
	if m == account.Perps {
		return "-USDT-SWAP"
	}
	return "-USDT"
}

func pairID(symbol account.Symbol) string { return symbol.Coin() + idSuffix(symbol.Market()) }

func (c client) symbolOf(id string) (symbol account.Symbol, found bool) {
	coin, found := strings.CutSuffix(id, idSuffix(c.market))
	return c.market.Symbol(coin), found
}

// list returns the rows inside OKX's envelope, which may be none, and the server's time.
func list[Row any](ctx context.Context, c client, path string, query url.Values) ([]Row, time.Time, error) {
	var reply struct {
		Code string `json:"code"`
		Data []Row  `json:"data"`
	}
	clock, err := c.GetDated(ctx, "/api/v5"+path, query, &reply)
	if err != nil {
		return nil, clock, err
	}
	if reply.Code != "0" || reply.Data == nil {
		return nil, clock, rest.Malformed()
	}
	return reply.Data, clock, nil
}

// get is list for a reply that has at least one row.
func get[Row any](ctx context.Context, c client, path string, query url.Values) ([]Row, error) {
	rows, _, err := list[Row](ctx, c, path, query)
	if err == nil && len(rows) == 0 {
		return nil, rest.Malformed()
	}
	return rows, err
}

func failure(body []byte) *market.Failure {
	var reply struct {
		Code    string `json:"code"`
		Message string `json:"msg"`
	}
	if decoded := json.Unmarshal(body, &reply) == nil; !decoded || reply.Code == "" || reply.Code == "0" {
		return nil
	}
	kind := market.Down
	switch reply.Code {
	case "51001", "51000": // the pair is the only parameter that can be bad
		kind = market.NoSuchPair
	case "50011", "50013":
		kind = market.RateLimited
	}
	return rest.Stated(kind, reply.Code+" "+reply.Message)
}
