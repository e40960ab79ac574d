package market

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// contractFor is how long a contract's name and size are cached. Reading its rules or status renews them.
const contractFor = 24 * time.Hour

// A Contract is how a venue lists a perpetual.
type Contract struct {
	// Listed is the symbol to ask the venue about, such as kPEPE-PERP.
	Listed account.Symbol `json:"listed"`
	// Size is the coins in one unit of a book's, a rule's or a tier's size.
	Size money.Amount `json:"size"`
	// Zeros is 3 if prices and candles' volumes count in thousands of coins.
	Zeros int32 `json:"zeros,omitempty"`
	// MaxLeverage caps that of every tier, unless it is zero.
	MaxLeverage money.Amount `json:"max_leverage,omitzero"`

	// Rules and Tiers are in the venue's units. Tiers is nil if they take a request of their own.
	Rules account.PairRules `json:"-"`
	Tiers []account.Tier    `json:"-"`
	// Err is why no order can fill, such as NotTrading.
	Err error `json:"-"`
}

type keptContract struct {
	span
	Contract
}

func (c Contract) isSound() bool {
	return c.Listed != "" && isPrice(c.Size) && c.Zeros >= 0 && c.Zeros <= money.MaxDecimals
}

// price and quantity leave text that is no number as it is, for the feed to refuse.
func (c Contract) price(text string) string {
	if c.Zeros == 0 {
		return text
	}
	return scaled(text, money.New(1, -c.Zeros))
}

func (c Contract) quantity(text string) string { return scaled(text, c.Size) }

func scaled(text string, factor money.Amount) string {
	if number, err := money.Parse(text); err == nil {
		return number.Mul(factor).String()
	}
	return text
}

func (c Contract) depth(depth Depth) Depth {
	for _, side := range []*[][2]string{&depth.Bids, &depth.Asks} {
		*side = slices.Clone(*side)
		for i, level := range *side {
			(*side)[i] = [2]string{c.price(level[0]), c.quantity(level[1])}
		}
	}
	return depth
}

func (c Contract) candle(candle account.Candle) account.Candle {
	for _, price := range []*money.Amount{&candle.Open, &candle.High, &candle.Low, &candle.Close} {
		*price = price.Shift(-c.Zeros)
	}
	candle.Volume = candle.Volume.Shift(c.Zeros)
	return candle
}

func (c Contract) rules() account.PairRules {
	rules := c.Rules
	rules.Tick = rules.Tick.Shift(-c.Zeros)
	rules.Lot, rules.MinQuantity = rules.Lot.Mul(c.Size), rules.MinQuantity.Mul(c.Size)
	return rules
}

func (c Contract) tiers(listed []account.Tier) []account.Tier {
	tiers := slices.Clone(listed)
	for i := range tiers {
		tiers[i].MaxQuantity = tiers[i].MaxQuantity.Mul(c.Size)
		if c.MaxLeverage.IsPositive() {
			tiers[i].MaxLeverage = money.Min(tiers[i].MaxLeverage, c.MaxLeverage)
		}
	}
	return tiers
}

// contract returns what is known of a perpetual. Without a Size, that is only its name.
func (v *venue) contract(symbol account.Symbol) Contract {
	if kept := v.cache.perp(v.key, symbol).contract; kept.Listed != "" {
		return kept.Contract
	}
	return Contract{Listed: symbol}
}

// learnName looks a contract up, if the venue may list it under a name that is not known yet.
func (v *venue) learnName(ctx context.Context, symbol account.Symbol, overdue func()) error {
	if !v.Bundles || v.cache.perp(v.key, symbol).contract.covers(v.now()) {
		return nil
	}
	contracts, err := v.contracts.get(ctx, v, []account.Symbol{symbol}, overdue,
		func(ctx context.Context, overdue func()) (contracts map[account.Symbol]Contract, err error) {
			err = v.send(ctx, v.Pace.Turns(v.Pace.RulesCost), overdue, func() (err error) {
				contracts, err = v.perps.Contracts(ctx, symbol)
				return err
			})
			return contracts, err
		})
	if err != nil {
		return err
	}
	contract, err := v.keepContract(symbol, contracts)
	if err == nil {
		_ = v.keepRules(symbol, contract.rules(), contract.Err) // A halted contract still has its history.
	}
	return err
}

// keepContract caches one of the contracts that a venue described, with its tiers if it has them.
func (v *venue) keepContract(symbol account.Symbol, contracts map[account.Symbol]Contract) (Contract, error) {
	contract, listed := contracts[symbol]
	switch {
	case !listed:
		return contract, Unlisted()
	case !contract.isSound() && contract.Err != nil:
		return contract, contract.Err
	case !contract.isSound():
		return contract, Halted("broken contract (it has no size)")
	}
	v.update(func(r *record, now time.Time) {
		keep(&r.Contracts, symbol, keptContract{span{now, contractFor}, contract})
		r.keepTiers(symbol, contract.tiers(contract.Tiers), now)
	})
	return contract, nil
}

// ContractSize returns the coins in one contract of a perpetual, as the named venue lists it.
func (f *Feed) ContractSize(ctx context.Context, source string, symbol account.Symbol) (money.Amount, error) {
	v := f.Of(account.Perps).venueNamed(source)
	if v == nil || v.perps == nil {
		return money.Zero, errors.New("it is not among this account's sources")
	}
	if !v.cache.perp(v.key, symbol).contract.covers(v.now()) {
		ctx, cancel := withDeadline(ctx)
		defer cancel()
		if _, err := v.rules(ctx, symbol, func() {}); err != nil {
			return money.Zero, err
		}
	}
	if contract := v.contract(symbol); contract.isSound() {
		return contract.Size, nil
	}
	return money.Zero, errors.New("it states no size")
}
