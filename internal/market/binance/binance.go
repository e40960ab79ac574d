// Package binance reads Binance's public spot market.
package binance

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

const name = "binance"

// Exchange describes Binance.
func Exchange() market.Exchange {
	return market.Exchange{
		Name: name, Title: "Binance", DefaultURL: "https://data-api.binance.vision", New: New,
	}
}

// maxListed keeps a request's URL to a few kilobytes.
const maxListed = 250

type client struct{ rest.Client }

// New returns the source at a base URL, without I/O.
func New(baseURL string) market.Source {
	return client{rest.New(rest.API{
		Name: name,
		Hosts: []string{
			"data-api.binance.vision", "api.binance.com", "api-gcp.binance.com",
			"api1.binance.com", "api2.binance.com", "api3.binance.com", "api4.binance.com",
		},
		// 1,500 requests in any minute, at a weight of 4, use up the budget of 6,000.
		// A book weighs 50 and a pair's rules 20.
		Pace:    market.Pace{Interval: 50 * time.Millisecond, Burst: 300, DepthCost: 13, RulesCost: 5},
		Failure: failure,
	}, baseURL)}
}

type bookTicker struct {
	Symbol account.Symbol `json:"symbol"`
	Bid    string         `json:"bidPrice"`
	Ask    string         `json:"askPrice"`
}

// Tickers fails as a whole if Binance does not know one of the pairs.
func (c client) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	rows, err := c.bookTickers(ctx, symbols)
	if err != nil {
		return nil, err
	}
	tickers := make(map[account.Symbol]market.Ticker, len(rows))
	for _, row := range rows {
		if row.Symbol == "" {
			return nil, rest.Malformed()
		}
		tickers[row.Symbol] = market.Ticker{Bid: row.Bid, Ask: row.Ask}
	}
	return tickers, nil
}

func (c client) bookTickers(ctx context.Context, symbols []account.Symbol) (rows []bookTicker, err error) {
	const path = "/api/v3/ticker/bookTicker"
	if len(symbols) == 1 {
		rows = make([]bookTicker, 1)
		return rows, c.Get(ctx, path, url.Values{"symbol": {string(symbols[0])}}, &rows[0])
	}
	var query url.Values // no list means every pair
	if len(symbols) <= maxListed {
		list, err := json.Marshal(symbols)
		if err != nil {
			return nil, err
		}
		query = url.Values{"symbols": {string(list)}}
	}
	err = c.Get(ctx, path, query, &rows)
	return rows, err
}

func (c client) Time(ctx context.Context) (time.Time, error) {
	var reply struct {
		Millis int64 `json:"serverTime"`
	}
	if err := c.Get(ctx, "/api/v3/time", nil, &reply); err != nil {
		return time.Time{}, err
	}
	if reply.Millis <= 0 {
		return time.Time{}, rest.Malformed()
	}
	return time.UnixMilli(reply.Millis), nil
}

func failure(body []byte) *market.Failure {
	var reply struct {
		Code    *int   `json:"code"` // 0 is an error too
		Message string `json:"msg"`
	}
	if decoded := json.Unmarshal(body, &reply) == nil; !decoded || reply.Code == nil {
		return nil
	}
	kind := market.Down
	switch *reply.Code {
	case -1121, -1100: // unknown, or spelled as no pair is
		kind = market.NoSuchPair
	case -1003:
		kind = market.RateLimited
	}
	return rest.Stated(kind, fmt.Sprintf("%d %s", *reply.Code, reply.Message))
}
