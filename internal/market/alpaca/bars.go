package alpaca

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

type bar struct {
	Time   time.Time   `json:"t"`
	Open   json.Number `json:"o"`
	High   json.Number `json:"h"`
	Low    json.Number `json:"l"`
	Close  json.Number `json:"c"`
	Volume json.Number `json:"v"`
}

func (b bar) read() (account.Candle, error) {
	if b.Time.IsZero() {
		return account.Candle{}, rest.Broken("a bar has no time")
	}
	return rest.Candle(b.Time, [...]json.Number{b.Open, b.High, b.Low, b.Close, b.Volume})
}

// Bars ends a second early, since Alpaca includes a bar that opens at the end.
func (c client) Bars(ctx context.Context, q market.BarQuery) (bars market.Bars, token string, err error) {
	query := url.Values{
		"symbols": {list(q.Symbols)}, "timeframe": {"1Min"}, "feed": {"sip"}, "adjustment": {"raw"},
		"start": {market.Stamp(q.From)}, "end": {market.Stamp(q.To.Add(-time.Second))}, "limit": {"10000"},
	}
	if q.Daily {
		query.Set("timeframe", "1Day")
	}
	if q.Recent {
		query.Set("feed", "iex")
	}
	var reply map[account.Symbol][]bar
	if token, err = c.getPage(ctx, "/v2/stocks/bars", query, q.Token, "bars", &reply); err != nil {
		return nil, "", err
	}
	bars = market.Bars{}
	for _, symbol := range q.Symbols {
		for _, b := range reply[symbol] {
			candle, err := b.read()
			if err != nil {
				return nil, "", err
			}
			bars[symbol] = append(bars[symbol], candle)
		}
	}
	return bars, token, nil
}

// getPage decodes one member of a reply that may have more pages. That may be null, but a reply
// without it is some other server's, and must not pass for "there are none".
func (c client) getPage(
	ctx context.Context, path string, query url.Values, token, member string, content any,
) (next string, err error) {
	if token != "" {
		query.Set("page_token", token)
	}
	var reply map[string]json.RawMessage
	if err := c.Get(ctx, path, query, &reply); err != nil {
		return "", err
	}
	more := reply["next_page_token"]
	if json.Unmarshal(reply[member], content) != nil || more != nil && json.Unmarshal(more, &next) != nil {
		return "", rest.Malformed()
	}
	return next, nil
}
