package service

import (
	"cmp"
	"context"
	"math"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
)

const overviewFills = 50

func overview(ctx context.Context, c call) (reply, error) {
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return reply{}, err
	}
	portfolio, guardWarnings, err := c.portfolio(ctx, priced)
	if err != nil {
		return reply{}, err
	}
	latest := ledger.OrderFilter{Status: account.StatusFilled, Before: math.MaxInt64, Limit: overviewFills}
	fills, err := c.desk.Orders(ctx, latest)
	// An order that rested may have filled after later ones.
	slices.SortFunc(fills, func(a, b ledger.OrderEntry) int { return cmp.Compare(b.Seq, a.Seq) })
	result := &api.Overview{Portfolio: *portfolio, Fills: describeOrders(fills, priced.State)}
	return reply{result, priced.Books, slices.Concat(guardWarnings, warnOfEquity(priced))}, err
}
