// Package broker takes a call on its journey between the ledger and the market:
// cheap checks first, then prices with no lock held, then the decision and its
// entries in one transaction.
package broker

import (
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/settings"
)

// DefaultAccount is the one account that opens on first use.
const DefaultAccount = "default"

// A Broker serves one call, for one account and session.
type Broker struct {
	Ledger *ledger.Ledger
	Feed   *market.Feed
	// Replay returns the market of a replay account as of its clock.
	Replay   func(account.Replay, time.Time) Market
	Settings *settings.Settings
	Account  string
	Session  string

	// Seen is the account as the broker last saw it, and Now the ledger's clock
	// at that moment. Both are zero before the first look.
	Seen ledger.Snapshot
	Now  time.Time
	// Behind says why settling has not caught up, if it was tried and has not.
	Behind string
	// Triggered holds the fills of resting orders that this call has stored.
	Triggered []account.Filled
	// Lacking counts the minutes that settling passed because the exchange has no candle for them.
	Lacking map[account.Symbol]int
}

// An access is one of the ledger's View, Update and Remember.
type access func(context.Context, string, func(*ledger.Tx) error) error

// View is the ledger's View of this account.
func (b *Broker) View(ctx context.Context, read func(*ledger.Tx) error) error {
	return b.use(ctx, b.Ledger.View, read)
}

// Update is the ledger's Update of this account.
func (b *Broker) Update(ctx context.Context, change func(*ledger.Tx) error) error {
	return b.use(ctx, b.Ledger.Update, change)
}

// Remember keeps a note beside the journal if it can. A full disk or a busy
// ledger is no reason to withhold the answer that the note is about.
func (b *Broker) Remember(ctx context.Context, note func(*ledger.Tx) error) {
	seen, now := b.Seen, b.Now
	_ = b.use(ctx, b.Ledger.Remember, note)
	if !now.IsZero() {
		b.Seen, b.Now = seen, now // The answer was made from the earlier look.
	}
}

// Look refreshes Seen and Now.
func (b *Broker) Look(ctx context.Context) error {
	return b.View(ctx, func(*ledger.Tx) error { return nil })
}

// Glance is Look for an answer that does not depend on it. It opens no account.
func (b *Broker) Glance(ctx context.Context) {
	_ = b.attempt(ctx, b.Ledger.View, func(*ledger.Tx) error { return nil })
}

// use is attempt, but opens the default account if it is missing.
func (b *Broker) use(ctx context.Context, access access, work func(*ledger.Tx) error) error {
	err := b.attempt(ctx, access, work)
	// Unreadable settings may have held another starting balance.
	if !errors.Is(err, ledger.ErrNoAccount) || b.Account != DefaultAccount || b.Settings.Broken != nil {
		return err
	}
	if err := b.Ledger.Create(ctx, b.Account, b.Settings.StartingBalance); err != nil && !errors.Is(err, ledger.ErrAccountExists) {
		return err
	}
	return b.attempt(ctx, access, work)
}

// attempt does work on the account. The broker sees what the work found at once,
// and what it changed only when the ledger has confirmed that.
func (b *Broker) attempt(ctx context.Context, access access, work func(*ledger.Tx) error) error {
	var done *ledger.Tx
	err := access(ctx, b.Account, func(tx *ledger.Tx) error {
		b.Seen, b.Now, done = tx.Snapshot, tx.Now, tx
		return work(tx)
	})
	if err != nil {
		return err
	}
	for _, event := range done.Appended {
		// An order rested if it is older than this transaction, or is an exit.
		if fill, ok := event.(account.Filled); ok && (fill.Order.ID <= b.Seen.State.LastOrderID || fill.Order.Parent != 0) {
			b.Triggered = append(b.Triggered, fill)
		}
	}
	b.Seen, b.Now = done.Snapshot, done.Now
	return nil
}

// record stores the events that decide makes of the locked account.
func (b *Broker) record(ctx context.Context, decide func(*ledger.Tx) []account.Event) (events []account.Event, err error) {
	err = b.Update(ctx, func(tx *ledger.Tx) error {
		events = decide(tx)
		_, err := tx.Append(events...)
		return err
	})
	return events, err
}
