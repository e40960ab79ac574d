package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	// tiersFor is how long a contract's tiers are cached.
	tiersFor = time.Hour
	// tiersPatience is longer than a status gets, because nothing opens without them.
	tiersPatience = 2 * time.Second
	maxTiers      = 200
)

type keptTiers struct {
	span
	Tiers []account.Tier `json:"tiers"`
}

// keptTiers returns the tiers in memory, or nil if they have expired. Callers share them.
func (v *venue) keptTiers(symbol account.Symbol) []account.Tier {
	if kept := v.cache.contract(v.key, symbol).tiers; kept.covers(v.now()) {
		return kept.Tiers
	}
	return nil
}

// tiers returns a contract's tiers in coins, or nil if they cannot be had. It comes after
// checkTrading, which has learnt the contract's size.
func (v *venue) tiers(ctx context.Context, symbol account.Symbol) []account.Tier {
	contract := v.contract(symbol)
	if tiers := v.keptTiers(symbol); tiers != nil || !contract.isSound() {
		return tiers
	}
	answered := v.cache.asides.DoChan(v.key+" tiers "+string(symbol), func() (any, error) {
		// Others may be waiting for the answer when this caller gives up.
		return nil, v.sendAside(context.WithoutCancel(ctx), v.perps.Toll(ForTiers, 0), tiersPatience,
			func(ctx context.Context) error {
				listed, err := v.perps.Tiers(ctx, contract.Listed)
				if tiers := contract.tiers(listed); err == nil && areSound(tiers) {
					v.update(func(r *record, now time.Time) {
						keep(&r.Tiers, symbol, keptTiers{span{now, tiersFor}, tiers})
					})
				}
				return err
			})
	})
	select {
	case <-answered:
	case <-ctx.Done():
	}
	return v.keptTiers(symbol)
}

// areSound reports whether there are tiers, and a position could be margined by each.
func areSound(tiers []account.Tier) bool {
	one := money.Int(1)
	return len(tiers) > 0 && len(tiers) <= maxTiers && !slices.ContainsFunc(tiers, func(t account.Tier) bool {
		return !isSize(t.MaxQuantity) || !isSize(t.MaxNotional) || !isSize(t.Deduction) ||
			!isPrice(t.MaxLeverage) || t.MaxLeverage.Below(one) || !isSize(t.Rate) || !t.Rate.Below(one)
	})
}
