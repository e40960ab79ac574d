package broker

import (
	"context"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

// Resume lifts the kill switch, and reports whether it was on.
func (b *Broker) Resume(ctx context.Context) (bool, error) {
	events, err := b.recordSettled(ctx, func(tx *ledger.Tx) []account.Event { return account.Resume(tx.State, tx.Now) })
	return events != nil, err
}

// Reset starts a fresh run with the given balance.
func (b *Broker) Reset(ctx context.Context, balance money.Amount) error {
	_, err := b.recordSettled(ctx, func(tx *ledger.Tx) []account.Event { return account.StartOver(tx.State, balance, tx.Now) })
	return err
}

// WriteOff closes a position at zero and returns it. Its quantity is zero if
// the coin was not held.
func (b *Broker) WriteOff(ctx context.Context, symbol account.Symbol) (position account.Position, err error) {
	_, err = b.recordSettled(ctx, func(tx *ledger.Tx) []account.Event {
		position = tx.State.Positions[symbol]
		return account.WriteOff(tx.State, symbol, tx.Now)
	})
	return position, err
}

// recordSettled is record once the market has had its turn, so that the owner
// does not write off a coin that a stop has sold. If settling cannot catch up,
// the owner goes ahead all the same.
func (b *Broker) recordSettled(ctx context.Context, decide func(*ledger.Tx) []account.Event) ([]account.Event, error) {
	if err := b.Settle(ctx); err != nil {
		return nil, err
	}
	events, err := b.record(ctx, decide)
	if len(b.Seen.State.Open) == 0 {
		b.Behind = ""
	}
	return events, err
}
