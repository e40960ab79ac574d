package okx

import (
	"context"
	"net/url"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

func (c client) Depth(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	return c.book(ctx, symbol, "400")
}

func (c client) Top(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	return c.book(ctx, symbol, "1")
}

func (c client) book(ctx context.Context, symbol account.Symbol, levels string) (market.Depth, error) {
	rows, err := get[struct {
		Bids  [][2]string `json:"bids"`
		Asks  [][2]string `json:"asks"`
		Stamp string      `json:"ts"`
	}](ctx, c, "/market/books", url.Values{"instId": {pairID(symbol)}, "sz": {levels}})
	if err != nil {
		return market.Depth{}, err
	}
	stamp, err := rest.Time(rows[0].Stamp)
	return market.Depth{Bids: rows[0].Bids, Asks: rows[0].Asks, Time: stamp}, err
}

// An instrument is what the listings of both markets have.
type instrument struct {
	ID          string `json:"instId"`
	State       string `json:"state"`
	Tick        string `json:"tickSz"`
	Lot         string `json:"lotSz"`
	MinQuantity string `json:"minSz"`
}

func (row instrument) rules() (account.PairRules, error) {
	if row.State != "live" {
		return account.PairRules{}, market.NotTrading(row.State)
	}
	return rest.Rules(row.Tick, row.Lot, row.MinQuantity, "")
}

func (c client) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	rows, err := get[instrument](ctx, c, "/public/instruments",
		url.Values{"instType": {"SPOT"}, "instId": {pairID(symbol)}})
	if err != nil {
		return account.PairRules{}, err
	}
	for _, row := range rows {
		if row.ID == pairID(symbol) {
			return row.rules()
		}
	}
	return account.PairRules{}, market.Unlisted()
}
