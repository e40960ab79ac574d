package desk

import (
	"context"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/session"
)

// Amend changes an open order once the market has had its chance to fill it as it was.
func (d Desk) Amend(ctx context.Context, order account.Order, change account.Amendment) (Outcome, Books, error) {
	v := d.visit()
	var outcome Outcome
	amend := func(tx *ledger.Tx, prices account.Prices) error {
		decision := account.Amend(tx.State, order.ID, change, v.inputs(tx, prices))
		entries, err := tx.Append(decision.Events...)
		if err != nil {
			return err
		}
		tx.NoteMarks(prices.Marks())
		outcome = Outcome{Refusal: decision.Refusal, Exits: exitsOf(order.ID, entries)}
		outcome.Order, err = tx.OrderByID(order.ID)
		switch {
		case err != nil || decision.Refusal != nil:
		case decision.Accepted != nil:
			// The session may now tell the order's fill as its own.
			err = session.In(tx, v.Session).NoteAccepted(outcome.Order.Order)
		case outcome.Order.Status == account.StatusOpen:
			outcome.Retried = true
		default:
			outcome = refuseNotOpen(outcome.Order, "change")
		}
		return err
	}
	refusal, err := v.whenSettled(ctx, order.Request, amend)
	if refusal != nil {
		outcome = Outcome{Refusal: refusal}
	}
	if outcome.Refusal = v.books.blameSettling(outcome.Refusal, order.Symbol); outcome.Refusal == nil {
		// Its own fill is the answer, and no news beside that.
		isOwn := func(fill account.Filled) bool { return fill.Order.ID == order.ID }
		v.books.RestingFills = slices.DeleteFunc(v.books.RestingFills, isOwn)
	}
	return outcome, v.books, err
}

// A Change is what became of a call that is about several orders.
type Change struct {
	Refusal           *account.Refusal
	Placed, Cancelled []ledger.OrderEntry
}

// SetExits replaces the exits of a position.
func (d Desk) SetExits(ctx context.Context, symbol account.Symbol, exits account.Exits) (Change, Books, error) {
	v := d.visit()
	var change Change
	set := func(tx *ledger.Tx, prices account.Prices) error {
		// What the prices do by themselves is no part of the answer.
		if _, err := tx.Append(account.SettleLive(tx.State, prices, v.terms(), tx.Now)...); err != nil {
			return err
		}
		tx.NoteMarks(prices.Marks())
		events, refusal := account.SetExits(tx.State, symbol, exits, v.inputs(tx, prices))
		entries, err := tx.Append(events...)
		change = changeOf(entries)
		change.Refusal = refusal
		for i := 0; i < len(change.Placed) && err == nil; i++ {
			err = session.In(tx, v.Session).NoteAccepted(change.Placed[i].Order)
		}
		return err
	}
	refusal, err := v.whenSettled(ctx, account.Request{Symbol: symbol, Side: account.Sell, All: true}, set)
	if refusal != nil {
		change = Change{Refusal: refusal}
	}
	return change, v.books, err
}

func changeOf(entries []ledger.Entry) (change Change) {
	for _, entry := range entries {
		switch order, _ := entry.AsOrder(); order.Status {
		case account.StatusOpen:
			change.Placed = append(change.Placed, order)
		case account.StatusCancelled:
			change.Cancelled = append(change.Cancelled, order)
		}
	}
	return change
}

// whenSettled does the work of a request at live prices, or refuses to while its coin is behind.
func (v *visit) whenSettled(ctx context.Context, r account.Request, work pricedWork) (*account.Refusal, error) {
	if err := v.view(ctx, nothing); err != nil {
		return nil, err
	}
	if err := v.settleHistory(ctx, r.Symbol); err != nil {
		return nil, err
	}
	if refusal := v.books.refuseIfBehind(r.Symbol, v.books.State.IncreasesExposure(r)); refusal != nil {
		return refusal, nil
	}
	return nil, v.withPrices(ctx, v.Ledger.Update, r.Symbol, work)
}

func (v *visit) inputs(tx *ledger.Tx, prices account.Prices) account.Inputs {
	return account.Inputs{Now: tx.Now, Terms: v.terms(), Prices: prices, Calendar: v.calendar}
}
