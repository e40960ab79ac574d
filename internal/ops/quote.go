package ops

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Quote is the best bid and ask of a pair.
type Quote struct {
	Symbol     account.Symbol `json:"symbol"`
	Bid        money.Amount   `json:"bid"`
	Ask        money.Amount   `json:"ask"`
	Source     string         `json:"source"`
	Time       time.Time      `json:"time"`
	AgeSeconds float64        `json:"age_seconds"`
}

// A QuoteResult is the answer of get_quote.
type QuoteResult struct {
	*Quote
	Common
}

func getQuote() Operation {
	return Operation{
		Name: "get_quote", Role: Viewer, Tool: true, run: quote,
		Description: "Get the live price (bid and ask) of a crypto coin. It comes from a real exchange, in USDT. " +
			"Use it for the current price, rate or market value of bitcoin, ether or any other coin, and never guess one.",
		Params: []Param{symbolParam()},
	}
}

func quote(ctx context.Context, c *call) (Result, error) {
	symbol := c.args.symbol("symbol")
	if refusal := cmp.Or(c.refuseBrokenConfig(), c.args.refusal); refusal != nil {
		return Reject(refusal), nil
	}
	if err := c.broker.Look(ctx); err != nil {
		return nil, err
	}
	prices := c.broker.Quotes(ctx, []account.Symbol{symbol})
	q, quoted := prices.Quotes[symbol]
	if !quoted {
		return Reject(account.RefuseUnquoted(symbol, prices)), nil
	}
	return &QuoteResult{
		Quote:  new(describeQuote(symbol, q, c.service.world.Now())),
		Common: summarize("%s is bid at %s and offered at %s USDT on %s.", symbol.Coin(), q.Bid.Price(), q.Ask.Price(), q.Source),
	}, nil
}

func describeQuote(symbol account.Symbol, q account.Quote, now time.Time) Quote {
	age := float64(max(0, now.Sub(q.Time).Milliseconds())) / 1000
	return Quote{Symbol: symbol, Bid: q.Bid, Ask: q.Ask, Source: q.Source, Time: q.Time, AgeSeconds: age}
}
