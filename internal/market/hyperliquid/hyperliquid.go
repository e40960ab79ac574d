// Package hyperliquid reads Hyperliquid's public perpetuals.
package hyperliquid

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

const (
	name = "hyperliquid"
	// reach is how many of the latest candles of one length Hyperliquid keeps.
	reach = 5000

	// Hyperliquid allows a weight of 1,200 in any minute: here 400 at once, and 800 spread out.
	perWeight   = time.Minute / 800
	burstWeight = 400
	// A book has the least weight, and counts as one request.
	bookWeight, usualWeight = 2, 20
)

// Exchange describes Hyperliquid.
func Exchange() market.PerpExchange {
	return market.PerpExchange{Name: name, Title: "Hyperliquid", DefaultURL: "https://api.hyperliquid.xyz", New: New}
}

type client struct{ rest.Client }

// New returns the source at a base URL, without I/O.
func New(baseURL string) market.PerpSource {
	return client{rest.New(rest.API{
		Name: name, Hosts: []string{"api.hyperliquid.xyz"},
		Pace: market.Pace{
			Interval: bookWeight * perWeight, Burst: burstWeight / bookWeight, RulesCost: usualWeight / bookWeight,
		},
		Failure: failure,
	}, baseURL)}
}

func (client) Traits() market.Traits {
	return market.Traits{Bundles: true, WholeLists: true, SingleTickers: true, Reach: reach}
}

// Toll adds a weight of one for every 60 candles or 20 rates.
func (client) Toll(request market.Request, rows int) market.Toll {
	weight := usualWeight
	switch request {
	case market.ForCandles:
		weight += 1 + min(rows, candlePage)/60
	case market.ForFunding:
		weight += 1 + min(rows, fundingPage)/20
	default:
	}
	return market.Toll{Cost: time.Duration(weight) * perWeight, Allowance: burstWeight * perWeight}
}

type question = map[string]any

// ask returns the server's time too, or zero if the reply has none.
func (c client) ask(ctx context.Context, q question, reply any) (time.Time, error) {
	return c.PostDated(ctx, "/info", q, reply)
}

// failure knows the one error that Hyperliquid states in JSON, whatever the status.
func failure(body []byte) *market.Failure {
	if string(bytes.TrimSpace(body)) == "null" {
		return market.Unlisted()
	}
	return nil
}

// Tickers reads the top of one book.
func (c client) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	depth, err := c.Depth(ctx, symbols[0])
	if err != nil {
		return nil, err
	}
	ticker := market.Ticker{Bid: best(depth.Bids), Ask: best(depth.Asks), Time: depth.Time}
	return map[account.Symbol]market.Ticker{symbols[0]: ticker}, nil
}

func best(levels [][2]string) string {
	if len(levels) == 0 {
		return ""
	}
	return levels[0][0]
}

func (c client) Depth(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	var reply struct {
		Coin   string      `json:"coin"`
		Time   json.Number `json:"time"`
		Levels [][]struct {
			Price string `json:"px"`
			Size  string `json:"sz"`
		} `json:"levels"`
	}
	if _, err := c.ask(ctx, question{"type": "l2Book", "coin": symbol.Coin()}, &reply); err != nil {
		return market.Depth{}, err
	}
	if len(reply.Levels) != 2 {
		return market.Depth{}, rest.Malformed()
	}
	if reply.Coin != "" && reply.Coin != symbol.Coin() {
		return market.Depth{}, rest.Broken("the book of another coin")
	}
	var sides [2][][2]string
	for i, levels := range reply.Levels {
		for _, level := range levels {
			sides[i] = append(sides[i], [2]string{level.Price, level.Size})
		}
	}
	stamp, err := rest.Time(reply.Time.String())
	return market.Depth{Bids: sides[0], Asks: sides[1], Time: stamp}, err
}

// Time reads the stamp on a busy book, since Hyperliquid has no request for its clock.
func (c client) Time(ctx context.Context) (time.Time, error) {
	depth, err := c.Depth(ctx, account.Perps.Symbol("BTC"))
	return depth.Time, err
}
