package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

const maxQuotedSymbols = 100

func getQuote(ctx context.Context, c call) (reply, error) {
	symbols := readSymbols(c.args)
	if symbols == nil {
		c.args.Fail("symbol names no %s. Give its ticker.", c.args.Market().Wording().Asset)
	}
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	prices := c.desk.Market(books).WithForecast().Quotes(ctx, symbols)
	if len(prices.Quotes) == 0 {
		refusal := books.State.RefuseUnquoted(symbols[0], prices)
		return reply{api.Reject(refusal), books, warnUnquoted(symbols[1:], prices)}, nil
	}
	c.desk.NoteQuoted(ctx, books, prices)
	now := books.Now
	if books.State.Replay == nil {
		now = c.service.world.Now()
	}

	result := &api.QuoteResult{}
	for _, symbol := range symbols {
		if q, quoted := prices.Quotes[symbol]; quoted {
			result.Quotes = append(result.Quotes, describeQuote(symbol, q, now))
		} else {
			result.Unquoted = append(result.Unquoted, symbol)
		}
	}
	result.Common = summarize("Quoted %d of %d %ss.",
		len(result.Quotes), len(symbols), books.State.Market.Wording().Asset)
	if q := result.Quotes[0]; !strings.Contains(c.args.Text("symbol"), ",") {
		result.Quote, result.Quotes = &q, nil
		result.Common = summarizeQuote(q)
	}
	books.Doubts = slices.Compact(slices.Sorted(slices.Values(append(prices.Warnings(), books.Doubts...))))
	return reply{result, books, warnUnquoted(result.Unquoted, prices)}, nil
}

func summarizeQuote(q api.Quote) api.Common {
	switch coin, currency := q.Symbol.Coin(), q.Symbol.Currency(); q.PriceBasis {
	case account.LastClose:
		return summarize("%s last closed at %s %s on %s. An order sent now waits for the open.",
			coin, q.Bid.Price(), currency, q.Source)
	case account.LastTrade:
		return summarize("%s last traded at %s %s on %s, and has no bid and ask to fill at now.",
			coin, q.Bid.Price(), currency, q.Source)
	default:
		return summarize("%s is bid at %s and offered at %s %s on %s.%s",
			coin, q.Bid.Price(), q.Ask.Price(), currency, q.Source, describeMark(q))
	}
}

func readSymbols(a *api.Arguments) (symbols []account.Symbol) {
	for text := range strings.SplitSeq(a.Text("symbol"), ",") {
		if strings.TrimSpace(text) == "" {
			continue
		}
		if symbol := a.ParseSymbol(text); !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
		if len(symbols) > maxQuotedSymbols {
			a.Fail("symbol lists more than the limit of %d %ss.", maxQuotedSymbols, a.Market().Wording().Asset)
		}
		if a.Refusal() != nil {
			return nil
		}
	}
	return symbols
}

func warnUnquoted(symbols []account.Symbol, prices account.Prices) (warnings []string) {
	for _, symbol := range symbols {
		warnings = append(warnings, fmt.Sprintf("%s has no live price (%s).", symbol, prices.Why(symbol)))
	}
	return warnings
}

func describeQuote(symbol account.Symbol, q account.Quote, now time.Time) api.Quote {
	age := float64(max(0, now.Sub(q.Time).Milliseconds())) / 1000
	quote := api.Quote{Symbol: symbol, Bid: q.Bid, Ask: q.Ask, Source: q.Source, Time: q.Time, AgeSeconds: age}
	quote.Mark, quote.PriceBasis = q.Mark, q.Basis
	if q.Funding != nil {
		quote.FundingRate, quote.FundingTime = &q.Funding.Rate, q.Funding.Time
	}
	return quote
}

// describeMark is a sentence to add about a perpetual's quote, or is empty.
func describeMark(q api.Quote) string {
	switch {
	case q.Mark.IsZero():
		return ""
	case q.FundingRate == nil:
		return fmt.Sprintf(" Its mark is %s.", q.Mark.Price())
	}
	return fmt.Sprintf(" Its mark is %s, and the funding at %s is expected to be %s%%; longs pay a positive rate.",
		q.Mark.Price(), market.Stamp(q.FundingTime), q.FundingRate.Shift(2).RoundNearest(6))
}
