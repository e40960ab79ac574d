// Package kraken reads Kraken's public spot market.
package kraken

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

const name = "kraken"

// Exchange describes Kraken.
func Exchange() market.Exchange {
	return market.Exchange{
		Name: name, Title: "Kraken", DefaultURL: "https://api.kraken.com", New: New,
		History: 700, // It keeps 720, and the oldest may lapse during a call.
	}
}

type client struct{ rest.Client }

// New returns the source at a base URL, without I/O.
func New(baseURL string) market.Source {
	return client{rest.New(rest.API{
		Name:    name,
		Hosts:   []string{"api.kraken.com"},
		Pace:    market.Pace{Interval: time.Second, Burst: 1},
		Failure: failure,
	}, baseURL)}
}

// Tickers asks for all pairs when it needs several: one unknown name would fail a
// list, and a second request must wait a second.
func (c client) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	var query url.Values
	if len(symbols) == 1 {
		query = url.Values{"pair": {pairID(symbols[0])}}
	}
	var reply struct {
		Result map[string]struct {
			Bid [1]string `json:"b"`
			Ask [1]string `json:"a"`
		} `json:"result"`
	}
	if err := c.Get(ctx, "/0/public/Ticker", query, &reply); err != nil {
		return nil, err
	}
	if reply.Result == nil {
		return nil, rest.Malformed()
	}
	tickers := make(map[account.Symbol]market.Ticker, len(symbols))
	for _, symbol := range symbols {
		row, listed := reply.Result[pairID(symbol)]
		if len(symbols) == 1 {
			row, listed = onlyPair(reply.Result, symbol)
		}
		if listed {
			tickers[symbol] = market.Ticker{Bid: row.Bid[0], Ask: row.Ask[0]}
		}
	}
	return tickers, nil
}

// Time returns the middle of the whole second that Kraken names.
func (c client) Time(ctx context.Context) (time.Time, error) {
	var reply struct {
		Result struct {
			Seconds int64 `json:"unixtime"`
		} `json:"result"`
	}
	if err := c.Get(ctx, "/0/public/Time", nil, &reply); err != nil {
		return time.Time{}, err
	}
	if reply.Result.Seconds <= 0 {
		return time.Time{}, rest.Malformed()
	}
	return time.Unix(reply.Result.Seconds, 0).Add(time.Second / 2), nil
}

// onlyPair picks from the answer to a request for one pair, which Kraken may give
// under another id than was asked for.
func onlyPair[Row any](result map[string]Row, symbol account.Symbol) (row Row, listed bool) {
	if len(result) == 1 {
		for _, row := range result {
			return row, true
		}
	}
	row, listed = result[pairID(symbol)]
	return row, listed
}

// getPair decodes one pair's part of a reply into row, and returns Kraken's time.
func (c client) getPair(
	ctx context.Context, endpoint string, symbol account.Symbol, query url.Values, row any,
) (time.Time, error) {
	var reply struct {
		Result map[string]json.RawMessage `json:"result"`
	}
	query.Set("pair", pairID(symbol))
	clock, err := c.GetDated(ctx, "/0/public/"+endpoint, query, &reply)
	if err != nil {
		return time.Time{}, err
	}
	delete(reply.Result, "last") // the cursor that comes with candles
	part, listed := onlyPair(reply.Result, symbol)
	if !listed && reply.Result != nil {
		return time.Time{}, market.Unlisted()
	}
	if json.Unmarshal(part, row) != nil {
		return time.Time{}, rest.Malformed()
	}
	return clock, nil
}

func pairID(symbol account.Symbol) string {
	switch symbol.Coin() {
	case "BTC":
		return "XBTUSDT"
	case "DOGE":
		return "XDGUSDT"
	}
	return string(symbol)
}

func failure(body []byte) *market.Failure {
	var reply struct {
		Messages []string `json:"error"`
	}
	if decoded := json.Unmarshal(body, &reply) == nil; !decoded {
		return nil
	}
	for _, message := range reply.Messages {
		is := func(prefix string) bool { return strings.HasPrefix(message, prefix) }
		switch {
		case is("EQuery:Unknown asset pair"), is("EQuery:Invalid asset pair"), is("EGeneral:Invalid arguments"):
			return market.Unlisted()
		case is("EGeneral:Too many requests"), is("EAPI:Rate limit exceeded"):
			return rest.Stated(market.RateLimited, message)
		case !is("W"): // a warning comes with a result
			return rest.Stated(market.Down, message)
		}
	}
	return nil
}
