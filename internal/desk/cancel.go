package desk

import (
	"cmp"
	"context"
	"slices"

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

// CancelAll withdraws the open orders that pass a test, once the market has had its chance to
// fill them. It leaves those on a coin that is behind, unless it is the owner who cancels.
func (d Desk) CancelAll(
	ctx context.Context, which func(account.Resting) bool, byOwner bool,
) (change Change, _ Books, err error) {
	v := d.visit()
	if err := v.view(ctx, nothing); err != nil {
		return change, v.books, err
	}
	var urgent account.Symbol
	if i := slices.IndexFunc(v.books.State.Open, which); i >= 0 {
		urgent = v.books.State.Open[i].Symbol
	}
	if err := v.settle(ctx, urgent); err != nil {
		return change, v.books, err
	}
	reason := "it was cancelled on request"
	if byOwner {
		reason = "the owner cancelled it"
	}
	err = v.update(ctx, func(tx *ledger.Tx) error {
		var heldUp *account.Refusal
		mayGo := func(r account.Resting) bool {
			if isMeant := which(r); !isMeant || byOwner {
				return isMeant
			}
			refusal := v.books.refuseIfBehind(r.Symbol, false)
			heldUp = cmp.Or(heldUp, refusal)
			return refusal == nil
		}
		entries, err := tx.Append(account.Cancel(tx.State, mayGo, reason, tx.Now)...)
		if change = changeOf(entries); change.Cancelled == nil {
			change.Refusal = heldUp
		}
		return err
	})
	return change, v.books, err
}

func refuseNotOpen(order *ledger.OrderEntry, verb string) Outcome {
	return Outcome{Order: order, Refusal: account.Refuse(account.OrderNotOpen,
		"Order %d (%s) is already %s, so there is nothing to %s.", order.Order.ID, order.Order, order.Status, verb)}
}
