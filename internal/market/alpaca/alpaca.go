// Package alpaca reads US stocks from Alpaca's market data API. It knows three paths, all of which
// only read, and repeats none of the server's words, since those could hold the key.
package alpaca

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

// Name is how the journal spells the source.
const Name = "alpaca"

type client struct {
	rest.Client
	unready error
}

// New returns the source, without I/O.
func New(access Access) market.StockSource {
	api := rest.API{
		Name: Name, Hosts: []string{dataHost},
		// That comes to 195 in any minute, of the 200 that a free key has.
		Pace:    market.Pace{Interval: 400 * time.Millisecond, Burst: 45},
		Key:     map[string]string{"APCA-API-KEY-ID": access.KeyID, "APCA-API-SECRET-KEY": access.SecretKey},
		Refusal: refusal,
	}
	if err := access.check(); err != nil {
		return client{rest.New(api, ""), err}
	}
	// Alpaca's dashboard shows its addresses with the version.
	return client{Client: rest.New(api, strings.TrimSuffix(strings.TrimRight(access.URL, "/"), "/v2"))}
}

func (c client) Ready() error { return c.unready }

func refusal(status int, body []byte) *market.Failure {
	switch {
	case status == http.StatusForbidden && bytes.Contains(body, []byte("recent SIP")):
		return lasting("it will not give bars that are so recent (HTTP 403), so check this machine's clock")
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return lasting(fmt.Sprintf("it rejected the key (HTTP %d); %s", status, howToGetKey))
	case status == http.StatusBadRequest && bytes.Contains(body, []byte("invalid symbol")):
		return market.UnknownTicker()
	}
	return nil
}

func list(symbols []account.Symbol) string {
	names := make([]string, len(symbols))
	for i, symbol := range symbols {
		names[i] = string(symbol)
	}
	return strings.Join(names, ",")
}

type snapshot struct {
	Quote struct {
		Time time.Time   `json:"t"`
		Bid  json.Number `json:"bp"`
		Ask  json.Number `json:"ap"`
	} `json:"latestQuote"`
	Trade struct {
		Time  time.Time   `json:"t"`
		Price json.Number `json:"p"`
	} `json:"latestTrade"`
	Day      bar `json:"dailyBar"`
	Previous bar `json:"prevDailyBar"`
}

// Snapshots asks for IEX's, which are all that a free key gets in real time.
func (c client) Snapshots(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Snapshot, error) {
	var reply map[account.Symbol]*snapshot
	query := url.Values{"symbols": {list(symbols)}, "feed": {"iex"}}
	clock, err := c.GetDated(ctx, "/v2/stocks/snapshots", query, &reply)
	if err != nil {
		return nil, err
	}
	snapshots := make(map[account.Symbol]market.Snapshot, len(symbols))
	for _, symbol := range symbols {
		if s := reply[symbol]; s != nil {
			snapshots[symbol] = s.read(clock)
		}
	}
	return snapshots, nil
}

// read leaves out a trade or a day that is missing or broken, since the quote may do without it.
func (s *snapshot) read(clock time.Time) market.Snapshot {
	read := market.Snapshot{
		Ticker: market.Ticker{Bid: s.Quote.Bid.String(), Ask: s.Quote.Ask.String(), Time: s.Quote.Time}, Clock: clock,
	}
	if price, err := rest.Amount(s.Trade.Price.String()); err == nil {
		read.Trade = market.Trade{Price: price, Time: s.Trade.Time}
	}
	for _, day := range []bar{s.Previous, s.Day} {
		if candle, err := day.read(); err == nil {
			read.Days = append(read.Days, candle)
		}
	}
	return read
}
