package desk

import (
	"context"

	"attest/internal/account"
	"attest/internal/ledger"
)

// Cancel is CancelAll for one order, which has to be open.
func (d Desk) Cancel(ctx context.Context, id int64, byOwner bool) (Outcome, Books, error) {
	change, books, err := d.CancelAll(ctx, account.WithID(id), byOwner)
	switch {
	case err != nil || change.Refusal != nil:
		return Outcome{Refusal: change.Refusal}, books, err
	case len(change.Cancelled) > 0:
		return Outcome{Order: &change.Cancelled[0]}, books, nil
	}
	order, err := d.FindOrder(ctx, id, "")
	if order == nil {
		return Outcome{Refusal: account.Refuse(account.UnknownOrder,
			"This account has no order %d. List the orders to find the right order_id.", id)}, books, err
	}
	return refuseNotOpen(order, "cancel"), books, err
}

// CancelAll withdraws the open orders that pass a test, once the market has had its chance
// to fill them. The owner's cancel goes ahead even while settling is behind.
func (d Desk) CancelAll(
	ctx context.Context, which func(account.Resting) bool, byOwner bool,
) (change Change, _ Books, err error) {
	v := d.visit()
	if err := v.settle(ctx); err != nil {
		return change, v.books, err
	}
	reason := "it was cancelled on request"
	if byOwner {
		reason = "the owner cancelled it"
	}
	err = v.update(ctx, func(tx *ledger.Tx) error {
		events := account.Cancel(tx.State, which, reason, tx.Now)
		if events != nil && v.books.Behind != "" && !byOwner {
			change = Change{Refusal: v.books.refuseBehind()}
			return nil
		}
		entries, err := tx.Append(events...)
		change = changeOf(entries)
		return err
	})
	return change, v.books, err
}

func refuseNotOpen(order *ledger.OrderEntry, verb string) Outcome {
	return Outcome{Order: order, Refusal: account.Refuse(account.OrderNotOpen,
		"Order %d (%s) is already %s, so there is nothing to %s.", order.Order.ID, order.Order, order.Status, verb)}
}
