package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// secondLook is the time that each other source gets, when the first has no candles.
const secondLook = 3 * time.Second

// sources names where the coin's candles can come from, the first choice first.
func (q candleRequest) sources() []string {
	if q.replay != nil {
		return []string{"replay"}
	}
	return q.feed.CandleSources(q.market.Pair(q.symbol))
}

func (q candleRequest) sourceList() *api.Candles {
	result := q.emptyResult()
	result.Sources = q.sources()
	result.Common = summarize("Candles of %s can come from %s.", q.symbol.Coin(), strings.Join(result.Sources, ", "))
	return result
}

func (q candleRequest) refuseUnknownSource() *account.Refusal {
	if q.source == "" || slices.Contains(q.sources(), q.source) {
		return nil
	}
	return account.Refuse(account.InvalidArgument, "%.40q is not a source of this account's candles. It has: %s.",
		q.source, strings.Join(q.sources(), ", "))
}

// onlyFrom returns the same request to one live source alone.
func (q candleRequest) onlyFrom(source string, pair market.Pair) candleRequest {
	q.history = q.feed.History(source)
	q.market = market.NewPinned(q.history)
	q.market.Pin(pair.Symbol, pair.Venue, pair.LastPrice)
	return q
}

// readOnePage reads no more than the source gives at once. So a failure loses
// nothing, and a slow source does not outlast the call.
func (q candleRequest) readOnePage(ctx context.Context, start, end time.Time) (*api.Candles, error) {
	result := q.emptyResult()
	page, err := q.market.Page(ctx, q.symbol, q.interval, start, end)
	if err != nil {
		return nil, err
	}
	result.Source, result.KeptFrom = q.source, q.history.Horizon()
	addCandles(result, page)
	switch {
	case !page.Through.After(start): // Nothing more is published yet.
	case len(page.Candles) == 0 && page.Through.Before(q.to):
		result.Next = q.history.SkipEmpty(ctx, q.market.Pair(q.symbol), q.interval, page.Through, q.to)
	default:
		result.Next = page.Through
	}
	return result, nil
}

// fromAnotherSource replaces an empty answer if it can, since exchanges list a coin at different times.
func (q candleRequest) fromAnotherSource(ctx context.Context, empty *api.Candles) *api.Candles {
	if empty.Source == "" {
		return empty // The period is not published yet.
	}
	// An answer from a later source means that those before it have had their turn.
	sources := q.sources()
	for _, source := range sources[slices.Index(sources, empty.Source)+1:] {
		ctx, cancel := context.WithTimeout(ctx, secondLook)
		result, err := q.onlyFrom(source, q.market.Pair(q.symbol)).answer(ctx)
		cancel()
		if err == nil && len(result.Candles) > 0 {
			return result
		}
	}
	return empty
}
