package ledger

import (
	"cmp"
	"context"
	"errors"
)

// ErrClientIDReused is Restore's answer to an order whose client_order_id an
// earlier order of the run has.
var ErrClientIDReused = errors.New("its client_order_id belongs to an earlier order of the run")

// ErrOvertaken is Restore's answer when another import of the name, or a new account, took its place.
var ErrOvertaken = errors.New("another command took the account's name during the import")

// Restore opens an account from the entries of its journal, byte for byte, and
// labels it as imported. entries passes each to write, having audited it. Other
// accounts trade meanwhile, and no reader sees this one until it is whole.
func (l *Ledger) Restore(ctx context.Context, name string, entries func(write func(Entry) error) error) error {
	s := l.newStaging(ctx, name)
	err := entries(func(entry Entry) error { return s.add(ctx, entry) })
	if s.tx.State.Seq == 0 {
		return cmp.Or(err, errors.New("there is no entry to restore"))
	}
	if err == nil {
		err = s.finish(ctx)
	}
	if err != nil {
		// What this cannot delete stays hidden, until ClearAbandoned or a second try does.
		_ = l.discard(context.WithoutCancel(ctx), s.unfinishedImport)
	}
	return err
}

func (tx *Tx) restore(entry Entry) error {
	o, isOrder := entry.AsOrder()
	isNewOrder := isOrder && o.Order.ID > tx.State.LastOrderID
	if isNewOrder && o.Order.ClientOrderID != "" {
		if earlier, err := tx.OrderByClientID(o.Order.ClientOrderID); err != nil {
			return err
		} else if earlier != nil {
			return ErrClientIDReused
		}
	}
	tx.noteCandleSeen(entry.Event)
	return tx.write(entry)
}
