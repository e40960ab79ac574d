package desk

import (
	"context"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
)

// FindOrder returns the order with a client_order_id or, if that is empty, with an
// id. It is nil if the account has none.
func (d Desk) FindOrder(ctx context.Context, id int64, clientID string) (order *ledger.OrderEntry, err error) {
	err = d.visit().view(ctx, func(tx *ledger.Tx) (err error) {
		if clientID != "" {
			order, err = tx.OrderByClientID(clientID)
		} else {
			order, err = tx.OrderByID(id)
		}
		return err
	})
	return order, err
}

// Orders lists the run's orders as they are stored, newest first. It settles nothing.
func (d Desk) Orders(ctx context.Context, filter ledger.OrderFilter) (orders []ledger.OrderEntry, err error) {
	err = d.visit().view(ctx, func(tx *ledger.Tx) (err error) {
		orders, err = tx.Orders(filter)
		return err
	})
	return orders, err
}

// LatestTrades lists the fills, write-offs, splits and dividends of some runs, newest first. It settles nothing.
func (d Desk) LatestTrades(ctx context.Context, runs ledger.Runs, limit int) (trades []ledger.Entry, err error) {
	err = d.visit().view(ctx, func(tx *ledger.Tx) (err error) {
		trades, err = tx.LatestTrades(runs, limit)
		return err
	})
	return trades, err
}

// RecentFills returns the last few fills of some books, newest first.
func (d Desk) RecentFills(ctx context.Context, books Books) (fills []account.Filled, err error) {
	if len(books.State.RecentFills) == 0 {
		return nil, nil
	}
	err = d.Ledger.View(ctx, d.Account, func(tx *ledger.Tx) error {
		for _, seq := range slices.Backward(books.State.RecentFills) {
			entry, err := tx.OrderAt(seq)
			if err != nil {
				return err
			}
			fill, _ := entry.Event.(account.Filled)
			fills = append(fills, fill)
		}
		return nil
	})
	return fills, err
}
