package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
)

// An index compares the ledger's index of orders with a journal as it is folded.
// Orders first appear in the order of their ids, so both are read once.
type index struct {
	books   *ledger.Ledger
	account string
	// unread is the rest of the last page of rows.
	unread []ledger.Indexed
	// open holds the resting orders, whose rows can be judged only once they end.
	open    map[int64]pairing
	problem *Problem
}

// A pairing is a row of the index and what the journal says that it should be.
type pairing struct{ row, expected ledger.Indexed }

// add checks the row of the order that an entry is about, if it is about one.
func (x *index) add(ctx context.Context, entry ledger.Entry, run int) (err error) {
	o, ofOrder := entry.AsOrder()
	if !ofOrder || x.problem != nil {
		return nil
	}
	pair, rested := x.open[o.Order.ID]
	if !rested {
		if len(x.unread) == 0 {
			if x.unread, err = x.books.Index(ctx, x.account, o.Order.ID); err != nil {
				return err
			}
		}
		if len(x.unread) == 0 || x.unread[0].ID != o.Order.ID {
			x.problem = problemf(Orders, entry.Seq, "order %d is missing from it", o.Order.ID)
			return nil
		}
		pair.row, x.unread = x.unread[0], x.unread[1:]
	}
	pair.expected = rowOf(o, run)
	if o.Status == account.StatusOpen {
		x.open[o.Order.ID] = pair
		return nil
	}
	delete(x.open, o.Order.ID)
	x.problem = pair.compare()
	return nil
}

// refresh reads the rows of the open orders again, since they may have changed while the audit rested.
func (x *index) refresh(ctx context.Context) (err error) {
	x.unread = nil
	var page []ledger.Indexed
	for _, id := range slices.Sorted(maps.Keys(x.open)) {
		if len(page) == 0 || page[len(page)-1].ID < id {
			if page, err = x.books.Index(ctx, x.account, id); err != nil {
				return err
			}
		}
		pair := x.open[id]
		if i := slices.IndexFunc(page, func(row ledger.Indexed) bool { return row.ID == id }); i >= 0 {
			pair.row = page[i]
		} else {
			x.problem = cmp.Or(x.problem, problemf(Orders, pair.expected.Seq, "order %d is missing from it", id))
		}
		x.open[id] = pair
	}
	return nil
}

// finish judges the orders still open, and looks for rows that belong to no order.
func (x *index) finish(ctx context.Context, f Fold, rows int64) error {
	for _, id := range slices.Sorted(maps.Keys(x.open)) {
		pair := x.open[id]
		if seq := pair.row.Seq; seq > f.Entries {
			// The order may have ended while the journal was being read.
			for page, err := range x.books.Pages(ctx, x.account, seq-1, seq) {
				if err != nil {
					return err
				}
				if o, ofOrder := page[0].Entry.AsOrder(); ofOrder && o.Order.ID == id {
					pair.expected = rowOf(o, f.State.Number)
				}
			}
		}
		x.problem = cmp.Or(x.problem, pair.compare())
	}
	if x.problem == nil && rows != f.State.LastOrderID {
		x.problem = problemf(Orders, f.Entries, "it has %d orders but the journal has %d", rows, f.State.LastOrderID)
	}
	return nil
}

func rowOf(o ledger.OrderEntry, run int) ledger.Indexed {
	return ledger.Indexed{
		ID: o.Order.ID, Run: run, ClientOrderID: o.Order.ClientOrderID,
		Symbol: o.Order.Symbol, Status: o.Status, Seq: o.Seq,
	}
}

func (p pairing) compare() *Problem {
	if p.row == p.expected {
		return nil
	}
	return problemf(Orders, p.expected.Seq, "for order %d, %s", p.expected.ID, differences(p.row, p.expected))
}
