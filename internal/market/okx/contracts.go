package okx

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
	"attest/internal/money"
)

type swapRow struct {
	instrument
	Type       string `json:"ctType"`
	SettledIn  string `json:"settleCcy"`
	Value      string `json:"ctVal"`
	ValueIn    string `json:"ctValCcy"`
	Leverage   string `json:"lever"`
	Multiplier string `json:"ctMult"`
}

func (s swaps) Contracts(ctx context.Context, symbol account.Symbol) (map[account.Symbol]market.Contract, error) {
	rows, err := get[swapRow](ctx, s.client, "/public/instruments",
		url.Values{"instType": {"SWAP"}, "instId": {pairID(symbol)}})
	for _, row := range rows {
		if row.ID == pairID(symbol) {
			return map[account.Symbol]market.Contract{symbol: row.contract(symbol)}, nil
		}
	}
	return nil, err
}

func (row swapRow) contract(symbol account.Symbol) market.Contract {
	contract := market.Contract{Listed: symbol}
	isOfCoin := row.ValueIn == "" || row.ValueIn == symbol.Coin()
	if row.Type != "linear" || row.SettledIn != string(account.USDT) || !isOfCoin {
		contract.Err = market.Halted("not a contract on " + symbol.Coin() + " that is margined in USDT")
		if row.State != "live" { // An announced swap may have no terms yet.
			contract.Err = market.NotTrading(row.State)
		}
		return contract
	}
	value, _ := money.Parse(row.Value) // The feed refuses a contract without a size.
	multiplier, _ := money.Parse(cmp.Or(row.Multiplier, "1"))
	contract.Size = value.Mul(multiplier)
	contract.MaxLeverage, _ = money.Parse(row.Leverage) // Without it, the tiers' own hold.
	contract.Rules, contract.Err = row.rules()
	return contract
}

func (s swaps) Tiers(ctx context.Context, symbol account.Symbol) (tiers []account.Tier, err error) {
	family := symbol.Coin() + "-USDT"
	rows, err := get[struct {
		Family   string `json:"instFamily"`
		MaxSize  string `json:"maxSz"`
		Rate     string `json:"mmr"`
		Leverage string `json:"maxLever"`
	}](ctx, s.client, "/public/position-tiers",
		url.Values{"instType": {"SWAP"}, "tdMode": {"isolated"}, "instFamily": {family}})
	for _, row := range rows {
		if cmp.Or(row.Family, family) != family {
			continue
		}
		size, sizeErr := rest.Amount(row.MaxSize)
		rate, rateErr := rest.Amount(row.Rate)
		leverage, leverageErr := rest.Amount(row.Leverage)
		if err := cmp.Or(sizeErr, rateErr, leverageErr); err != nil {
			return nil, err
		}
		tiers = append(tiers,
			account.Tier{MaxQuantity: size, MaxLeverage: leverage, Maintenance: account.Maintenance{Rate: rate}})
	}
	slices.SortFunc(tiers, func(a, b account.Tier) int { return a.MaxQuantity.Cmp(b.MaxQuantity) })
	return tiers, err
}
