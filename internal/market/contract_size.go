package market

import (
	"context"
	"errors"

	"attest/internal/account"
	"attest/internal/money"
)

// ContractSize returns the coins in one contract of a perpetual, as the named venue lists it.
func (f *Feed) ContractSize(ctx context.Context, source string, symbol account.Symbol) (money.Amount, error) {
	v := f.Of(account.Perps).venueNamed(source)
	if v == nil || v.perps == nil {
		return money.Zero, errors.New("it is not among this account's sources")
	}
	if !v.cache.contract(v.key, symbol).contract.covers(v.now()) {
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
