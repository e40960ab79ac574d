package okx

import (
	"context"
	"net/url"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

// Swaps describes OKX as a venue of perpetuals.
func Swaps() market.PerpExchange {
	spot := Exchange()
	return market.PerpExchange{Name: spot.Name, Title: spot.Title, DefaultURL: spot.DefaultURL, New: NewSwaps}
}

type swaps struct{ client }

// NewSwaps returns the source at a base URL, without I/O.
func NewSwaps(baseURL string) market.PerpSource { return swaps{newClient(baseURL, account.Perps)} }

func (swaps) Traits() market.Traits { return market.Traits{MarkCandles: true, Announces: true} }

// Toll gives the endpoints that only swaps have a limit each. The others share spot's.
func (s swaps) Toll(request market.Request, _ int) market.Toll {
	switch request {
	case market.ForMarks:
		return ownLimit("marks", 10)
	case market.ForTiers:
		return ownLimit("tiers", 10)
	case market.ForSchedule:
		return ownLimit("schedule", 10)
	case market.ForFunding:
		return ownLimit("funding", 10)
	case market.ForMarkCandles:
		return ownLimit("mark candles", 20)
	default:
		return s.Info().Pace.Turns(1)
	}
}

// ownLimit keeps to so many requests in any 2 s: half of them at once, and the rest spread out.
func ownLimit(name string, requests time.Duration) market.Toll {
	const window = 2 * time.Second
	return market.Toll{Limit: name, Cost: window / (requests / 2), Allowance: window}
}

func (s swaps) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	tickers, err := s.client.Tickers(ctx, symbols)
	return orOneByOne(symbols, tickers, err)
}

func (s swaps) Marks(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Mark, error) {
	query := url.Values{"instType": {"SWAP"}}
	if len(symbols) == 1 {
		query.Set("instId", pairID(symbols[0]))
	}
	rows, err := get[struct {
		ID    string `json:"instId"`
		Price string `json:"markPx"`
		Stamp string `json:"ts"`
	}](ctx, s.client, "/public/mark-price", query)
	marks := make(map[account.Symbol]market.Mark, len(rows))
	for _, row := range rows {
		if symbol, found := s.symbolOf(row.ID); found {
			stamp, err := rest.Time(row.Stamp)
			marks[symbol] = market.Mark{Price: row.Price, Time: stamp, Err: err}
		}
	}
	return orOneByOne(symbols, marks, err)
}

// orOneByOne has the feed ask about each swap alone if the list of all was of no use, as
// behind a gateway that passes only requests with an instId.
func orOneByOne[V any](
	symbols []account.Symbol, all map[account.Symbol]V, err error,
) (map[account.Symbol]V, error) {
	isListed := func(symbol account.Symbol) bool { _, found := all[symbol]; return found }
	if len(symbols) > 1 && !isToldToWait(err) && !slices.ContainsFunc(symbols, isListed) {
		return nil, market.Unlisted()
	}
	return all, err
}

func isToldToWait(err error) bool {
	failure := market.FailureIn(err)
	return failure.Kind == market.RateLimited || failure.RetryAfter > 0
}

// Candles turns to the history if the live endpoint has nothing. That has a limit of its own.
func (s swaps) Candles(ctx context.Context, q market.CandleQuery) (market.Batch, error) {
	kind := series{endpoint: "candles", pageSize: 300, volumeColumn: 6, confirmColumn: 8} // 5 counts contracts
	if q.OfMark {
		kind = series{endpoint: "mark-price-candles", pageSize: 100, volumeColumn: rest.NoVolume, confirmColumn: 5}
	}
	if kind.isLive(q) {
		batch, err := s.candles(ctx, kind, true, q)
		hasNothing := err == nil && len(batch.Candles) == 0 || market.IsLasting(err) && !isToldToWait(err)
		if !hasNothing {
			return batch, err
		}
	}
	return s.candles(ctx, kind, false, q)
}
