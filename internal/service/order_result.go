package service

import (
	"fmt"
	"strconv"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/money"
)

func orderID(id int64) string { return strconv.FormatInt(id, 10) }

// describeOrders never returns nil, so that no orders are [] in JSON.
func describeOrders(entries []ledger.OrderEntry, s account.State) []api.Order {
	orders := make([]api.Order, len(entries))
	for i, entry := range entries {
		orders[i] = describeOrder(entry, s)
	}
	return orders
}

func describeResting(resting []account.Resting, s account.State) []api.Order {
	orders := make([]api.Order, len(resting))
	for i, r := range resting {
		orders[i] = describeOpen(r, s)
	}
	return orders
}

// describeOrder goes by the books for an order that is still open. A sale may have cut
// it since its entry, or its stop may have trailed.
func describeOrder(entry ledger.OrderEntry, s account.State) api.Order {
	if r, open := s.Resting(entry.Order.ID); open && entry.Status == account.StatusOpen && entry.Hash != "" {
		return describeOpen(r, s)
	}
	order := describeEntry(entry)
	if preview, waits := entry.Event.(account.Placed); waits && entry.Hash == "" && s.WouldAdd(preview.Resting) {
		withStance(&order, s.WouldLeave(preview.Resting))
	}
	return order
}

func describeOpen(r account.Resting, s account.State) api.Order {
	entry, _ := ledger.Entry{Event: account.Placed{Resting: r}}.AsOrder()
	order := describeEntry(entry)
	if !r.All || r.IsExit() {
		order.Quantity = new(s.SizeNow(r))
	}
	if r.Notional.IsZero() || !order.Quantity.Equal(r.Size) {
		order.Request = s.AsItStands(r).String()
	}
	if s.Market == account.Perps && s.WouldAdd(r) {
		withStance(&order, s.WouldLeave(r))
	}
	if other, linked := s.OtherExit(r.Order); linked {
		order.LinkedOrderID = orderID(other.ID)
	}
	return order
}

func describeEntry(entry ledger.OrderEntry) api.Order {
	o := entry.Order
	order := api.Order{
		Status: entry.Status, OrderID: new(orderID(o.ID)), Symbol: o.Symbol, Side: o.Side, Time: o.Placed,
		LimitPrice: o.LimitPrice, StopPrice: o.StopPrice, StopLoss: o.StopLoss, TakeProfit: o.TakeProfit,
		StopLossPct: o.StopLossPct, TakeProfitPct: o.TakeProfitPct, TrailPct: money.Max(o.TrailPct, o.TrailsByPct),
		Request: o.String(), ClientOrderID: o.ClientOrderID, Note: o.Note,
		ReduceOnly: o.Symbol.Market() == account.Perps && o.OnlyCloses(),
		Leverage:   o.Leverage, Liquidation: o.Liquidation,
	}
	if o.Parent != 0 {
		order.ParentOrderID = orderID(o.Parent)
	}
	if entry.Status == account.StatusOpen {
		order.TradesAt, order.ExpiresAt = o.TradesAt, o.Expires
	}
	switch e := entry.Event.(type) {
	case account.Placed:
		order.Quantity, order.ReservedCash = restingSize(e.Resting), e.Reserved
	case account.Amended:
		order.Quantity, order.ReservedCash = restingSize(e.Resting), e.Reserved
	case account.Cancelled:
		order.Quantity, order.Time, order.CancelReason = restingSize(e.Resting), e.Time, e.Reason
	case account.Filled:
		order.Quantity, order.Price, order.Notional = &e.Quantity, &e.Price, &e.Notional
		order.Fee, order.RealizedPnL, order.Cash = &e.Fee, &e.Realized, &e.Cash
		order.Time, order.PricedFrom, order.Closed = e.Time, e.PricedFrom(), e.Closes
		withStance(&order, e.Leaves)
		if e.Quote != nil {
			order.Quote = new(describeQuote(o.Symbol, *e.Quote, e.Time))
		}
		if entry.Hash != "" {
			order.Receipt = entry.Receipt()
		}
	}
	return order
}

func restingSize(r account.Resting) *money.Amount {
	if r.All {
		return nil
	}
	return &r.Size
}

func orderResult(outcome desk.Outcome, s account.State, dryRun bool) *api.OrderResult {
	result := &api.OrderResult{
		Order: describeOrder(*outcome.Order, s), Replayed: outcome.Retried, Exits: describeOrders(outcome.Exits, s),
		Common: summarizeOrder(outcome, dryRun),
	}
	if dryRun && !outcome.Retried {
		result.Status, result.OrderID = api.StatusPreview, nil
	}
	return result
}

func summarizeOrder(outcome desk.Outcome, dryRun bool) api.Common {
	o, status := outcome.Order.Order, outcome.Order.Status
	fill, filled := outcome.Order.Event.(account.Filled)
	currency := o.Symbol.Currency()
	switch {
	case outcome.Retried:
		return summarize("No new trade: this repeats order %d (%s), which is already %s.", o.ID, o, status)
	case dryRun && filled && !fill.Leaves.IsZero():
		return summarize("Preview only, nothing was traded: this would %s %s, and leave the account %s.",
			o.Side, describeTrade(fill), describeStance(fill.Leaves, o.Symbol.Coin()))
	case dryRun && filled:
		return summarize("Preview only, nothing was traded: this would %s %s.", o.Side, describeTrade(fill))
	case dryRun && !o.TradesAt.IsZero():
		return summarize("Preview only, nothing was placed: this would be an open order (%s) that %s.", o, tellWait(o))
	case dryRun:
		return summarize("Preview only, nothing was placed: this would wait as an open order (%s).", o)
	case status == account.StatusOpen && !o.TradesAt.IsZero():
		return summarize("No trade yet: nothing can fill now, so order %d (%s) is open and %s.",
			o.ID, o, tellWait(o))
	case status == account.StatusOpen:
		return summarize("No trade yet: order %d (%s) is open and waits for its price.", o.ID, o)
	case status == account.StatusCancelled:
		return summarize("Order %d (%s) is cancelled.", o.ID, o)
	case o.Symbol.Market() == account.Perps:
		return summarizePerpFill(fill)
	case o.Side == account.Buy:
		return summarize("Bought %s; cash is now %s %s.", describeTrade(fill), fill.Cash.Cents(), currency)
	}
	return summarize("Sold %s, a %s %s on this sale; cash is now %s %s.",
		describeTrade(fill), gainOrLoss(fill.Realized), currency, fill.Cash.Cents(), currency)
}

// rejectOrder is the result of an outcome that is a refusal.
func rejectOrder(outcome desk.Outcome, s account.State) *api.Rejection {
	rejection := api.Reject(outcome.Refusal)
	if outcome.Order != nil {
		rejection.Original = new(describeOrder(*outcome.Order, s))
	}
	return rejection
}

func describeTrade(fill account.Filled) string {
	symbol := fill.Order.Symbol
	return fmt.Sprintf("%s %s at %s %s (%s %s, fee %s)", fill.Quantity.Grouped(), symbol.Coin(),
		fill.Price.Price(), symbol.Currency(), visible(fill.Notional), symbol.Currency(), fill.Fee.Cents())
}

// visible shows a sum in cents, unless that would make it look like nothing.
func visible(sum money.Amount) string {
	if sum.RoundNearest(2).IsZero() {
		return sum.Price()
	}
	return sum.Cents()
}

func gainOrLoss(pnl money.Amount) string {
	if pnl.IsNegative() {
		return "loss of " + pnl.Abs().Cents()
	}
	return "gain of " + pnl.Cents()
}
