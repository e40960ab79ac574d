package desk

import (
	"context"
	"errors"

	"attest/internal/account"
	"attest/internal/ledger"
)

// A visit is the transactions of one method of a Desk, and the books that they have come to.
type visit struct {
	Desk
	books Books
	// midnight holds the closes that were looked up to start the day.
	midnight account.PastPrices
	// calendar is set once prices have been fetched.
	calendar account.Calendar
}

func (d Desk) visit() *visit { return &visit{Desk: d} }

// An access is one of the ledger's View, Update and Remember.
type access func(context.Context, string, func(*ledger.Tx) error) error

// nothing is the work of a transaction that only reads the account.
func nothing(*ledger.Tx) error { return nil }

func (v *visit) view(ctx context.Context, read func(*ledger.Tx) error) error {
	return v.transact(ctx, v.Ledger.View, read)
}

func (v *visit) update(ctx context.Context, change func(*ledger.Tx) error) error {
	return v.transact(ctx, v.Ledger.Update, change)
}

// remember keeps a note beside the journal if it can. A full disk or a busy
// ledger is no reason to withhold the answer that the note is about.
func (d Desk) remember(ctx context.Context, note func(*ledger.Tx) error) {
	_ = d.visit().transact(ctx, d.Ledger.Remember, note)
}

// record stores the events that decide makes of the locked account.
func (v *visit) record(ctx context.Context, decide func(*ledger.Tx) []account.Event) ([]account.Event, error) {
	var events []account.Event
	err := v.update(ctx, func(tx *ledger.Tx) error {
		events = decide(tx)
		_, err := tx.Append(events...)
		return err
	})
	return events, err
}

// transact does work on the account, and opens the default one if it is missing.
func (v *visit) transact(ctx context.Context, access access, work func(*ledger.Tx) error) error {
	err := v.attempt(ctx, access, work)
	// Unreadable settings may have held another starting balance.
	mayOpen := v.Account == DefaultAccount && v.Settings.Broken == nil
	if !errors.Is(err, ledger.ErrNoAccount) || !mayOpen {
		return err
	}
	err = v.Ledger.Create(ctx, v.Account, v.Settings.NewMarket, v.Settings.StartingBalance)
	if err != nil && !errors.Is(err, ledger.ErrAccountExists) {
		return err
	}
	return v.attempt(ctx, access, work)
}

// attempt runs one transaction. The books show what it found at once, and what
// it changed only when the ledger has confirmed that.
func (v *visit) attempt(ctx context.Context, access access, work func(*ledger.Tx) error) error {
	var done *ledger.Tx
	err := access(ctx, v.Account, func(tx *ledger.Tx) error {
		v.books.Snapshot, v.books.Now, done = tx.Snapshot, tx.Now, tx
		return work(tx)
	})
	if err != nil {
		return err
	}
	// An order rested if it is older than this transaction, or is an exit. A liquidation is such news too.
	rested := func(o account.Order) bool { return o.ID <= v.books.State.LastOrderID || o.IsExit() || o.Liquidation }
	for _, event := range done.Appended {
		switch e := event.(type) {
		case account.Filled:
			if rested(e.Order) {
				v.books.RestingFills = append(v.books.RestingFills, e)
			}
		case account.Split, account.Dividend:
			v.books.Actions = append(v.books.Actions, e)
		}
	}
	v.books.Snapshot, v.books.Now = done.Snapshot, done.Now
	v.books.Behind = v.books.stillBehind()
	return nil
}
