package binance

import (
	"context"
	"net/url"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

func (c client) Depth(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	var book struct {
		Bids [][2]string `json:"bids"`
		Asks [][2]string `json:"asks"`
	}
	query := url.Values{"symbol": {string(symbol)}, "limit": {"1000"}}
	if err := c.Get(ctx, "/api/v3/depth", query, &book); err != nil {
		return market.Depth{}, err
	}
	if book.Bids == nil && book.Asks == nil {
		return market.Depth{}, rest.Malformed()
	}
	return market.Depth{Bids: book.Bids, Asks: book.Asks}, nil
}

type filter struct {
	Type        string `json:"filterType"`
	Tick        string `json:"tickSize"`
	Lot         string `json:"stepSize"`
	MinQuantity string `json:"minQty"`
	MinNotional string `json:"minNotional"`
}

func (c client) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	var reply struct {
		Pairs []struct {
			Symbol  account.Symbol `json:"symbol"`
			Status  string         `json:"status"`
			Filters []filter       `json:"filters"`
		} `json:"symbols"`
	}
	query := url.Values{"symbol": {string(symbol)}, "showPermissionSets": {"false"}}
	if err := c.Get(ctx, "/api/v3/exchangeInfo", query, &reply); err != nil {
		return account.PairRules{}, err
	}
	if reply.Pairs == nil {
		return account.PairRules{}, rest.Malformed()
	}
	for _, pair := range reply.Pairs {
		if pair.Symbol != symbol {
			continue
		}
		if pair.Status != "TRADING" {
			return account.PairRules{}, market.NotTrading(pair.Status)
		}
		return readFilters(pair.Filters)
	}
	return account.PairRules{}, market.Unlisted()
}

func readFilters(filters []filter) (account.PairRules, error) {
	var price, size, value filter
	for _, f := range filters {
		switch f.Type {
		case "PRICE_FILTER":
			price = f
		case "LOT_SIZE":
			size = f
		case "NOTIONAL", "MIN_NOTIONAL":
			value = f
		}
	}
	return rest.Rules(price.Tick, size.Lot, size.MinQuantity, value.MinNotional)
}
