package desk

import (
	"context"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

// Resume lifts the kill switch, and reports whether it was on.
func (d Desk) Resume(ctx context.Context) (lifted bool, _ Books, _ error) {
	events, books, err := d.settleAndRecord(ctx, func(tx *ledger.Tx) []account.Event {
		return account.Resume(tx.State, tx.Now)
	})
	return events != nil, books, err
}

// Reset starts a fresh run with the given balance.
func (d Desk) Reset(ctx context.Context, balance money.Amount) (Books, error) {
	_, books, err := d.settleAndRecord(ctx, func(tx *ledger.Tx) []account.Event {
		return account.StartOver(tx.State, balance, tx.Now)
	})
	return books, err
}

// WriteOff closes a position at zero and returns it. Its quantity is zero if
// the coin was not held.
func (d Desk) WriteOff(ctx context.Context, symbol account.Symbol) (position account.Position, books Books, err error) {
	// The day has to start with the coin still held, or its loss would not count.
	books = d.ReadIfOpen(ctx)
	if held, _ := books.State.NeedsMidnight(d.Settings.Terms, books.Now); len(held) > 0 {
		if _, err := d.SettleAndPrice(ctx); err != nil {
			return position, books, err
		}
	}
	_, books, err = d.settleAndRecord(ctx, func(tx *ledger.Tx) []account.Event {
		position = tx.State.Positions[symbol]
		return account.WriteOff(tx.State, symbol, tx.Now)
	})
	return position, books, err
}

// AddToken stores a bearer token for the account. The secret must be random and long.
func (d Desk) AddToken(ctx context.Context, id, secret, role, label string) (Books, error) {
	v := d.visit()
	err := v.update(ctx, func(tx *ledger.Tx) error { return tx.AddToken(id, secret, role, label) })
	return v.books, err
}

// settleAndRecord lets the market have its turn first, so that the owner does not
// write off a coin that a stop has sold. If settling cannot catch up, the owner
// goes ahead all the same.
func (d Desk) settleAndRecord(
	ctx context.Context, decide func(*ledger.Tx) []account.Event,
) ([]account.Event, Books, error) {
	v := d.visit()
	if err := v.settle(ctx, ""); err != nil {
		return nil, v.books, err
	}
	events, err := v.record(ctx, decide)
	return events, v.books, err
}
