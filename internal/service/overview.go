package service

import (
	"cmp"
	"context"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
)

// An overview lists the latest fills in full, and more of them as marks for a chart.
const overviewFills, overviewMarks = 50, 500

func overview(ctx context.Context, c call) (reply, error) {
	runs := cmp.Or(ledger.Runs(c.args.Choice("runs", "this", "earlier", "all")), ledger.ThisRun)
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return reply{}, err
	}
	portfolio, guardWarnings, err := c.portfolio(ctx, priced)
	if err != nil {
		return reply{}, err
	}
	s := priced.State
	result := &api.Overview{
		Portfolio: *portfolio, RunStarted: s.Started, Entries: s.Seq, TripLifts: s.TripLifts(priced.Now),
	}
	trades, err := c.desk.LatestTrades(ctx, runs, overviewMarks)
	listTrades(result, trades)
	return reply{result, priced.Books, slices.Concat(guardWarnings, warnOfEquity(priced))}, err
}

func listTrades(o *api.Overview, trades []ledger.Entry) {
	o.Fills, o.WriteOffs, o.Marks = []api.Order{}, []api.WriteOff{}, []api.TradeMark{}
	for _, entry := range trades {
		hasRoom := len(o.Fills) < overviewFills
		switch e := entry.Event.(type) {
		case account.Filled:
			o.Marks = append(o.Marks, api.TradeMark{Time: e.Time, Side: e.Order.Side, Liquidation: e.Order.Liquidation})
			if order, _ := entry.AsOrder(); hasRoom {
				o.Fills = append(o.Fills, describeEntry(order))
			}
		case account.WrittenOff:
			if hasRoom {
				o.WriteOffs = append(o.WriteOffs, api.WriteOff{Time: entry.Time, WrittenOff: e})
			}
		case account.Split:
			if hasRoom {
				o.CorporateActions = append(o.CorporateActions, api.BookedAction{Split: &e})
			}
		case account.Dividend:
			if hasRoom {
				o.CorporateActions = append(o.CorporateActions, api.BookedAction{Dividend: &e})
			}
		}
	}
}
