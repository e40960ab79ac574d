package service

import (
	"context"
	"fmt"
	"slices"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/ledger"
)

// A leftover is an order that would have closed a perpetual's position, and outlives it since it
// is not reduce_only. It would now open a position, which is seldom what its owner meant.

// leftoverOf returns the test for the leftovers of an order. Only a fill that ends a position has any.
func leftoverOf(entry ledger.OrderEntry) func(account.Resting) bool {
	fill, _ := entry.Event.(account.Filled)
	o := fill.Order
	hasEnded := fill.Closes.IsPositive() && fill.Leaves.Side != o.Side.Opposite().Direction()
	return func(r account.Resting) bool {
		return hasEnded && r.Symbol == o.Symbol && r.Side == o.Side && r.ID < o.ID && !r.OnlyCloses()
	}
}

func warnOfLeftovers(entry ledger.OrderEntry, s account.State) (warnings []string) {
	isLeftover := leftoverOf(entry)
	for _, r := range s.Open {
		if isLeftover(r) && len(warnings) < maxAnnounced {
			warnings = append(warnings, fmt.Sprintf("Order %d (%s) is still open, and would now open or add to a %s. "+
				"Cancel it if it was meant as an exit.", r.ID, r.Request, r.Side.Direction()))
		}
	}
	return warnings
}

// cancelLeftovers returns the books afterwards, with the news of the earlier ones.
func (c call) cancelLeftovers(
	ctx context.Context, entry ledger.OrderEntry, earlier desk.Books,
) (books desk.Books, notes []string, err error) {
	if !slices.ContainsFunc(earlier.State.Open, leftoverOf(entry)) {
		return earlier, nil, nil
	}
	change, books, err := c.desk.CancelAll(ctx, leftoverOf(entry), false)
	if n := len(change.Cancelled); n > 0 {
		notes = []string{fmt.Sprintf("Other orders that would have closed the position were cancelled: %d.", n)}
	}
	return books.After(earlier), notes, err
}
