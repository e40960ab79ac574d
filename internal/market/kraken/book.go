package kraken

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

// Depth ignores the levels' times, which say nothing of the book's age.
func (c client) Depth(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	var book struct {
		Bids [][2]string `json:"bids"`
		Asks [][2]string `json:"asks"`
	}
	_, err := c.getPair(ctx, "Depth", symbol, url.Values{"count": {"500"}}, &book)
	return market.Depth{Bids: book.Bids, Asks: book.Asks}, err
}

// Rules also reads older replies, which have no status, tick or minimum value.
func (c client) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	var pair struct {
		Status        string `json:"status"`
		Tick          string `json:"tick_size"`
		PriceDecimals *uint8 `json:"pair_decimals"`
		LotDecimals   *uint8 `json:"lot_decimals"`
		MinQuantity   string `json:"ordermin"`
		MinNotional   string `json:"costmin"`
	}
	if _, err := c.getPair(ctx, "AssetPairs", symbol, url.Values{}, &pair); err != nil {
		return account.PairRules{}, err
	}
	if pair.Status != "" && pair.Status != "online" {
		return account.PairRules{}, market.NotTrading(pair.Status)
	}
	tick := cmp.Or(pair.Tick, step(pair.PriceDecimals))
	return rest.Rules(tick, step(pair.LotDecimals), pair.MinQuantity, pair.MinNotional)
}

func step(decimals *uint8) string {
	if decimals == nil {
		return ""
	}
	return fmt.Sprintf("1e-%d", *decimals)
}
