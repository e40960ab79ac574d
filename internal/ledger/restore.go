package ledger

import (
	"context"
	"errors"
)

// ErrClientIDReused is Restore's answer to an order whose client_order_id an
// earlier order of the run has.
var ErrClientIDReused = errors.New("its client_order_id belongs to an earlier order of the run")

// Restore opens an account from the entries of its journal, byte for byte, and
// labels it as imported. entries passes each to write, having audited it. It is
// one transaction: after an error nothing was written.
func (l *Ledger) Restore(ctx context.Context, name string, entries func(write func(Entry) error) error) error {
	return l.create(ctx, name, func(tx *Tx) error {
		if err := entries(tx.restore); err != nil {
			return err
		}
		if tx.State.Seq == 0 {
			return errors.New("there is no entry to restore")
		}
		tx.Notes.Imported = tx.Now
		if tx.State.Replay != nil {
			tx.SetClock(tx.HeadTime)
		}
		return nil
	})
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
