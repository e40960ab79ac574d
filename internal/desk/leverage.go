package desk

import (
	"context"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

// SetLeverage keeps a leverage for the orders that brokers' tools place on a contract. It moves no
// money, so it is no entry: each order's own entry has the leverage that it took.
func (d Desk) SetLeverage(
	ctx context.Context, symbol account.Symbol, leverage money.Amount,
) (refusal *account.Refusal, _ Books, _ error) {
	v := d.visit()
	if err := v.settle(ctx, symbol); err != nil { // The position may have been closed meanwhile.
		return nil, v.books, err
	}
	err := v.update(ctx, func(tx *ledger.Tx) error {
		switch held, isHeld := tx.State.Positions[symbol]; {
		case isHeld && !held.Leverage.Equal(leverage):
			refusal = account.Refuse(account.InvalidArgument, "The %s %s has a leverage of %s, which cannot change "+
				"while it is open. Close the position first.", symbol.Coin(), held.Direction(), held.Leverage)
		case !tx.NoteLeverage(symbol, leverage):
			refusal = account.Refuse(account.InvalidArgument, "An account keeps a leverage for at most %d contracts. "+
				"Give this one's orders to attest's own paper_order, with leverage.", ledger.MaxLeverages)
		}
		return nil
	})
	return refusal, v.books, err
}

// LeverageOf returns that of the position in a contract or, with none, the one that was set. It is zero with neither.
func (b Books) LeverageOf(symbol account.Symbol) money.Amount {
	if held, isHeld := b.State.Positions[symbol]; isHeld {
		return held.Leverage
	}
	return b.Notes.Leverages[symbol]
}
