package hyperliquid

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
	"attest/internal/money"
)

const (
	// priceDecimals is the most decimals that a price and a size may have between them.
	priceDecimals = 6
	minNotional   = 10
	// A table whose id is below firstTable is not listed: it is one tier, with the id as its leverage.
	firstTable   = 50
	rateDecimals = 18
)

// meta is the list of all perpetuals.
type meta struct {
	Universe []asset       `json:"universe"`
	Tables   []marginTable `json:"marginTables"`
}

type asset struct {
	Name         string `json:"name"`
	SizeDecimals int32  `json:"szDecimals"`
	MaxLeverage  int64  `json:"maxLeverage"`
	Table        int64  `json:"marginTableId"`
	Delisted     bool   `json:"isDelisted"`
}

type marginTable struct {
	id    int64
	Steps []marginStep `json:"marginTiers"`
}

type marginStep struct {
	Floor       money.Amount `json:"lowerBound"`
	MaxLeverage int64        `json:"maxLeverage"`
}

// UnmarshalJSON reads a pair of the id and the table.
func (t *marginTable) UnmarshalJSON(text []byte) error {
	type fields marginTable
	return json.Unmarshal(text, &[]any{&t.id, (*fields)(t)})
}

func (c client) meta(ctx context.Context) (m meta, err error) {
	if _, err = c.ask(ctx, question{"type": "meta"}, &m); err == nil && len(m.Universe) == 0 {
		err = rest.Malformed()
	}
	return m, err
}

func (c client) Contracts(ctx context.Context, _ account.Symbol) (map[account.Symbol]market.Contract, error) {
	m, err := c.meta(ctx)
	if err != nil {
		return nil, err
	}
	contracts := make(map[account.Symbol]market.Contract, len(m.Universe))
	for _, a := range m.Universe {
		coin, zeros := a.coin()
		symbol := account.Perps.Symbol(coin)
		// Where a coin has moved into or out of a bundle, the contract that trades is the one meant.
		if _, taken := contracts[symbol]; !taken || !a.Delisted {
			contracts[symbol] = market.Contract{
				Listed: a.symbol(), Size: money.New(1, zeros), Zeros: zeros, MaxLeverage: money.Int(a.MaxLeverage),
				Rules: a.rules(), Tiers: m.tiers(a), Err: a.err(),
			}
		}
	}
	return contracts, nil
}

func (c client) Tiers(ctx context.Context, symbol account.Symbol) ([]account.Tier, error) {
	m, err := c.meta(ctx)
	if err != nil {
		return nil, err
	}
	if i := m.index(symbol); i >= 0 {
		return m.tiers(m.Universe[i]), nil
	}
	return nil, market.Unlisted()
}

func (m meta) index(symbol account.Symbol) int {
	return slices.IndexFunc(m.Universe, func(a asset) bool { return a.symbol() == symbol })
}

func (a asset) symbol() account.Symbol { return account.Perps.Symbol(a.Name) }

// coin goes by the case: kPEPE is a thousand PEPE, and KAS is one KAS.
func (a asset) coin() (coin string, zeros int32) {
	if coin, bundled := strings.CutPrefix(a.Name, "k"); bundled {
		return coin, 3
	}
	return a.Name, 0
}

func (a asset) err() error {
	switch {
	case a.Delisted:
		return market.NotTrading("delisted")
	case !a.hasDecimals():
		return rest.Broken("the contract has no valid size step")
	}
	return nil
}

func (a asset) hasDecimals() bool { return a.SizeDecimals >= 0 && a.SizeDecimals <= priceDecimals }

// rules leave out that a price has five significant figures at most.
func (a asset) rules() account.PairRules {
	if !a.hasDecimals() {
		return account.PairRules{}
	}
	return account.PairRules{
		Tick: money.New(1, a.SizeDecimals-priceDecimals), Lot: money.New(1, -a.SizeDecimals),
		MinNotional: money.Int(minNotional),
	}
}

// tiers returns nil if the asset's table is missing or makes no sense.
func (m meta) tiers(a asset) (tiers []account.Tier) {
	var deduction, lastRate money.Amount
	for i, step := range m.steps(a) {
		if step.MaxLeverage < 1 {
			return nil
		}
		leverage := money.Int(step.MaxLeverage)
		rate := money.Int(1).DivNearest(leverage.Add(leverage), rateDecimals)
		if i > 0 {
			tiers[i-1].MaxNotional = step.Floor
			deduction = deduction.Add(step.Floor.Mul(rate.Sub(lastRate)))
		}
		tiers = append(tiers,
			account.Tier{MaxLeverage: leverage, Maintenance: account.Maintenance{Rate: rate, Deduction: deduction}})
		lastRate = rate
	}
	return tiers
}

func (m meta) steps(a asset) []marginStep {
	switch i := slices.IndexFunc(m.Tables, func(t marginTable) bool { return t.id == a.Table }); {
	case i >= 0:
		return slices.SortedFunc(slices.Values(m.Tables[i].Steps), func(a, b marginStep) int {
			return a.Floor.Cmp(b.Floor)
		})
	case a.Table == 0:
		return []marginStep{{MaxLeverage: a.MaxLeverage}}
	case a.Table < firstTable:
		return []marginStep{{MaxLeverage: a.Table}}
	}
	return nil
}

// A state is how the asset at the same index of the universe stands.
type state struct {
	Mark    string `json:"markPx"`
	Funding string `json:"funding"`
}

func (c client) states(ctx context.Context) (m meta, states []state, clock time.Time, err error) {
	clock, err = c.ask(ctx, question{"type": "metaAndAssetCtxs"}, &[]any{&m, &states})
	if err == nil && (len(states) == 0 || len(states) != len(m.Universe)) {
		err = rest.Malformed()
	}
	return m, states, clock, err
}

// Marks refuses a delisted coin, whose last mark stays in the list.
func (c client) Marks(ctx context.Context, _ []account.Symbol) (map[account.Symbol]market.Mark, error) {
	m, states, _, err := c.states(ctx)
	if err != nil {
		return nil, err
	}
	marks := make(map[account.Symbol]market.Mark, len(states))
	for i, a := range m.Universe {
		marks[a.symbol()] = market.Mark{Price: states[i].Mark, Err: a.err()}
	}
	return marks, nil
}

// Schedule takes the next whole hour, as Hyperliquid documents, since no reply states the time.
func (c client) Schedule(ctx context.Context, symbol account.Symbol) (market.Schedule, error) {
	m, states, clock, err := c.states(ctx)
	if err != nil {
		return market.Schedule{}, err
	}
	i := m.index(symbol)
	if i < 0 {
		return market.Schedule{}, market.Unlisted()
	}
	if clock.IsZero() {
		clock = time.Now()
	}
	rate, err := rest.Amount(states[i].Funding)
	return market.Schedule{Next: account.FundingRate{Time: clock.Truncate(time.Hour).Add(time.Hour), Rate: rate}}, err
}
