package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const maxQuotedSymbols = 100

// A Quote is the best bid and ask of a pair.
type Quote struct {
	Symbol     account.Symbol `json:"symbol"`
	Bid        money.Amount   `json:"bid"`
	Ask        money.Amount   `json:"ask"`
	Source     string         `json:"source"`
	Time       time.Time      `json:"time"`
	AgeSeconds float64        `json:"age_seconds"`
}

// A QuoteResult is the answer of get_quote: one quote, or Quotes for a list.
type QuoteResult struct {
	*Quote
	Quotes []Quote `json:"quotes,omitempty"`
	// Unquoted lists the symbols of a list that have no price. A warning says why.
	Unquoted []account.Symbol `json:"unquoted,omitempty"`
	Common
}

func getQuote() Operation {
	return Operation{
		Name: "get_quote", Role: Viewer, Tool: true, run: quote,
		Description: "Get the live price (bid and ask) of a crypto coin. It comes from a real exchange, in USDT. " +
			"Use it for the current price, rate or market value of bitcoin, ether or any other coin, and never guess one.",
		Params: []Param{{Name: "symbol", Type: Text, Required: true, Description: "A ticker such as BTC, or up to 100 with commas: BTC,ETH,SOL."}},
	}
}

func quote(ctx context.Context, c *call) (Result, error) {
	symbols := readSymbols(c.args)
	if refusal := cmp.Or(c.refuseBrokenConfig(), c.args.refusal); refusal != nil {
		return Reject(refusal), nil
	}
	if err := c.broker.Settle(ctx); err != nil {
		return nil, err
	}
	prices := c.broker.Quotes(ctx, symbols)
	if len(prices.Quotes) == 0 {
		for _, symbol := range symbols[1:] {
			c.warnUnquoted(symbol, prices)
		}
		return Reject(c.broker.Seen.State.RefuseUnquoted(symbols[0], prices)), nil
	}
	now := c.broker.Now
	if c.broker.Seen.State.Replay == nil {
		now = c.service.world.Now()
	}

	result := &QuoteResult{}
	for _, symbol := range symbols {
		if q, quoted := prices.Quotes[symbol]; quoted {
			result.Quotes = append(result.Quotes, describeQuote(symbol, q, now))
		} else {
			result.Unquoted = append(result.Unquoted, symbol)
			c.warnUnquoted(symbol, prices)
		}
	}
	result.Common = summarize("Quoted %d of %d coins.", len(result.Quotes), len(symbols))
	if q := result.Quotes[0]; !strings.Contains(c.args.text("symbol"), ",") {
		result.Quote, result.Quotes = &q, nil
		result.Common = summarize("%s is bid at %s and offered at %s USDT on %s.", q.Symbol.Coin(), q.Bid.Price(), q.Ask.Price(), q.Source)
	}
	return result, nil
}

func readSymbols(a *arguments) (symbols []account.Symbol) {
	for text := range strings.SplitSeq(a.text("symbol"), ",") {
		if strings.TrimSpace(text) == "" {
			continue
		}
		if symbol := a.parseSymbol(text); !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
		if len(symbols) > maxQuotedSymbols {
			a.fail("symbol lists more than the limit of %d coins.", maxQuotedSymbols)
		}
		if a.refusal != nil {
			return nil
		}
	}
	if symbols == nil {
		a.fail("symbol names no coin. Give a ticker such as BTC.")
	}
	return symbols
}

func (c *call) warnUnquoted(symbol account.Symbol, prices account.Prices) {
	c.warnings = append(c.warnings, fmt.Sprintf("%s has no live price (%s).", symbol, prices.Why(symbol)))
}

func describeQuote(symbol account.Symbol, q account.Quote, now time.Time) Quote {
	age := float64(max(0, now.Sub(q.Time).Milliseconds())) / 1000
	return Quote{Symbol: symbol, Bid: q.Bid, Ask: q.Ask, Source: q.Source, Time: q.Time, AgeSeconds: age}
}
