package desk

import (
	"context"

	"attest/internal/ledger"
)

// TakeCorrection returns, once, the notes that the session's last wrong reply drew. The books
// tell whether there are any, so a call that is owed none costs no transaction. If the ledger
// is busy, the notes wait for the next call.
func (d Desk) TakeCorrection(ctx context.Context, books Books) (notes []string) {
	if !books.Notes.OwesCorrection(d.Session) {
		return nil
	}
	err := d.Ledger.Remember(ctx, d.Account, func(tx *ledger.Tx) error {
		notes = tx.TakeCorrection(d.Session)
		return nil
	})
	if err != nil {
		return nil
	}
	return notes
}
