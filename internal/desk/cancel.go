package desk

import (
	"context"

	"attest/internal/account"
	"attest/internal/ledger"
)

// Cancel withdraws an open order once the market has had its chance to fill it.
// The owner's cancel goes ahead even while settling is behind.
func (d Desk) Cancel(ctx context.Context, id int64, byOwner bool) (outcome Outcome, _ Books, err error) {
	v := d.visit()
	if err := v.settle(ctx); err != nil {
		return outcome, v.books, err
	}
	reason := "it was cancelled on request"
	if byOwner {
		reason = "the owner cancelled it"
	}
	err = v.update(ctx, func(tx *ledger.Tx) (err error) {
		events := account.Cancel(tx.State, id, reason, tx.Now)
		if events != nil && v.books.Behind != "" && !byOwner {
			outcome.Refusal = v.books.refuseBehind()
			return nil
		}
		if _, err := tx.Append(events...); err != nil {
			return err
		}
		outcome.Order, err = tx.OrderByID(id)
		switch {
		case outcome.Order == nil:
			outcome.Refusal = account.Refuse(account.UnknownOrder,
				"This account has no order %d. List the orders to find the right order_id.", id)
		case events == nil:
			outcome.Refusal = account.Refuse(account.OrderNotOpen,
				"Order %d (%s) is already %s, so there is nothing to cancel.",
				id, outcome.Order.Order, outcome.Order.Status)
		}
		return err
	})
	return outcome, v.books, err
}
