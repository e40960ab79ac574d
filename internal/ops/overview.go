package ops

import (
	"cmp"
	"context"
	"math"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
)

const overviewFills = 50

// An Overview is the answer of overview.
type Overview struct {
	Portfolio
	// Fills are the run's latest, newest first.
	Fills []Order `json:"fills"`
}

func overview() Operation {
	return Operation{
		Name: "overview", Role: Viewer, run: lookOn,
		Description: "Get the portfolio and the latest fills for a person who looks on. " +
			"Unlike get_portfolio, it leaves no figures behind that an agent may then repeat.",
	}
}

func lookOn(ctx context.Context, c *call) (Result, error) {
	prices, err := c.broker.Mark(ctx)
	if err != nil {
		return nil, err
	}
	result := &Overview{Portfolio: *c.portfolio(prices), Fills: []Order{}}
	c.warnUnmarked(prices)
	if result.RecentFills, err = c.recentFills(ctx); err != nil {
		return nil, err
	}
	return result, c.broker.Ledger.View(ctx, c.broker.Account, func(tx *ledger.Tx) error {
		entries, err := tx.Orders(ledger.OrderFilter{Status: account.StatusFilled, Before: math.MaxInt64, Limit: overviewFills})
		// An order that rested may have filled after later ones.
		slices.SortFunc(entries, func(a, b ledger.OrderEntry) int { return cmp.Compare(b.Seq, a.Seq) })
		for _, entry := range entries {
			result.Fills = append(result.Fills, describeOrder(entry))
		}
		return err
	})
}
