package desk

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// A Step is what came of moving a replay's clock.
type Step struct {
	Refusal *account.Refusal
	// Before is the account before the step.
	Before ledger.Snapshot
	// Orders are those that filled, were cancelled or were placed as exits on the way.
	Orders []ledger.OrderEntry
}

// Advance moves a replay's clock forward, as far as its candles go, and settles on the way.
func (d Desk) Advance(ctx context.Context, length time.Duration, byOwner bool) (step Step, _ Books, err error) {
	v := d.visit()
	err = v.update(ctx, func(tx *ledger.Tx) error {
		step = Step{Before: tx.Snapshot, Refusal: refuseAdvance(tx.State.Replay, byOwner)}
		if step.Refusal == nil {
			tx.SetClock(tx.Now.Add(min(length, tx.State.Replay.End.Sub(tx.Now))))
		}
		return nil
	})
	if err != nil || step.Refusal != nil {
		return step, v.books, err
	}
	// Equity is not measured: that can trip the kill switch, and many short
	// steps must leave the books of one long one.
	if err := v.settleHistory(ctx, ""); err != nil {
		return step, v.books, err
	}
	err = v.view(ctx, func(tx *ledger.Tx) (err error) {
		step.Orders, err = ordersAfter(tx, step.Before.State.Seq)
		return err
	})
	// The fills are among the step's orders, but a liquidation must not be overlooked there.
	isAnOrders := func(fill account.Filled) bool { return !fill.Order.Liquidation }
	v.books.RestingFills = slices.DeleteFunc(v.books.RestingFills, isAnOrders)
	return step, v.books, err
}

func refuseAdvance(r *account.Replay, byOwner bool) *account.Refusal {
	switch {
	case r == nil:
		return account.Refuse(account.NotReplay, "This account trades on live prices, so its clock is the real one "+
			"and cannot be moved. Only a replay account's can.")
	case !byOwner && !r.AgentClock:
		return account.Refuse(account.ClockLocked, "Only the owner moves the clock of this replay account. "+
			"Finish what you want to do at the present time, and say so.")
	}
	return nil
}

// ordersAfter lists what the journal says of orders after a place, oldest first.
func ordersAfter(tx *ledger.Tx, place int64) (orders []ledger.OrderEntry, err error) {
	for seq := place + 1; seq <= tx.State.Seq; seq++ {
		entry, err := tx.Entry(seq)
		if err != nil {
			return nil, err
		}
		if order, ok := entry.AsOrder(); ok {
			orders = append(orders, order)
		}
	}
	return orders, nil
}
