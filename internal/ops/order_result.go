package ops

import (
	"fmt"
	"strconv"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/ledger"
	"attest/internal/money"
)

// StatusPreview is the status of a dry run.
const StatusPreview account.Status = "preview"

// An Order is an order as it stands. Until it fills, the figures of a fill are null.
type Order struct {
	Status  account.Status `json:"status"`
	OrderID *string        `json:"order_id"`
	Symbol  account.Symbol `json:"symbol"`
	Side    account.Side   `json:"side"`
	// Quantity is null for an unfilled sell of all.
	Quantity    *money.Amount `json:"quantity"`
	Price       *money.Amount `json:"price"`
	Notional    *money.Amount `json:"notional"`
	Fee         *money.Amount `json:"fee"`
	RealizedPnL *money.Amount `json:"realized_pnl"`
	Cash        *money.Amount `json:"cash"`
	// Time is when the order came to its status.
	Time  time.Time `json:"time"`
	Quote *Quote    `json:"quote"`
	// Request says in words what was asked for.
	Request       string       `json:"request"`
	LimitPrice    money.Amount `json:"limit_price,omitzero"`
	StopPrice     money.Amount `json:"stop_price,omitzero"`
	StopLoss      money.Amount `json:"stop_loss,omitzero"`
	TakeProfit    money.Amount `json:"take_profit,omitzero"`
	ReservedCash  money.Amount `json:"reserved_cash,omitzero"`
	ParentOrderID string       `json:"parent_order_id,omitempty"`
	ClientOrderID string       `json:"client_order_id,omitempty"`
	Note          string       `json:"note,omitempty"`
	PricedFrom    string       `json:"priced_from,omitempty"`
	Receipt       string       `json:"receipt,omitempty"`
	CancelReason  string       `json:"cancel_reason,omitempty"`
}

// An OrderResult is the answer to an order or a cancel that was not refused.
type OrderResult struct {
	Order
	Replayed bool `json:"replayed"`
	// Exits are the stop-loss and take-profit that the fill placed.
	Exits []Order `json:"exits,omitempty"`
	Common
}

func orderID(id int64) string { return strconv.FormatInt(id, 10) }

func describeOrder(entry ledger.OrderEntry) Order {
	o := entry.Order
	order := Order{
		Status: entry.Status, OrderID: new(orderID(o.ID)), Symbol: o.Symbol, Side: o.Side, Time: o.Placed, Request: o.String(),
		LimitPrice: o.LimitPrice, StopPrice: o.StopPrice, StopLoss: o.StopLoss, TakeProfit: o.TakeProfit,
		ClientOrderID: o.ClientOrderID, Note: o.Note,
	}
	if o.Parent != 0 {
		order.ParentOrderID = orderID(o.Parent)
	}
	switch e := entry.Event.(type) {
	case account.Placed:
		order.Quantity, order.ReservedCash = restingSize(e.Resting), e.Reserved
	case account.Cancelled:
		order.Quantity, order.Time, order.CancelReason = restingSize(e.Resting), e.Time, e.Reason
	case account.Filled:
		order.Quantity, order.Price, order.Notional = &e.Quantity, &e.Price, &e.Notional
		order.Fee, order.RealizedPnL, order.Cash = &e.Fee, &e.Realized, &e.Cash
		order.Time, order.PricedFrom = e.Time, e.PricedFrom()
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

func orderResult(outcome broker.Outcome, dryRun bool) *OrderResult {
	entry := *outcome.Order
	o := entry.Order
	result := &OrderResult{Order: describeOrder(entry), Replayed: outcome.Replayed}
	for _, exit := range outcome.Exits {
		result.Exits = append(result.Exits, describeOrder(exit))
	}
	if dryRun && !outcome.Replayed {
		result.Status, result.OrderID = StatusPreview, nil
	}
	fill, filled := entry.Event.(account.Filled)
	switch {
	case outcome.Replayed:
		result.Common = summarize("No new trade: this repeats order %d (%s), which is already %s.", o.ID, o, entry.Status)
	case dryRun && filled:
		result.Common = summarize("Preview only, nothing was traded: this would %s %s.", o.Side, describeTrade(fill))
	case dryRun:
		result.Common = summarize("Preview only, nothing was placed: this would wait as an open order (%s).", o)
	case entry.Status == account.StatusOpen:
		result.Common = summarize("No trade yet: order %d (%s) is open and waits for its price.", o.ID, o)
	case entry.Status == account.StatusCancelled:
		result.Common = summarize("Order %d (%s) is cancelled.", o.ID, o)
	case o.Side == account.Buy:
		result.Common = summarize("Bought %s; cash is now %s USDT.", describeTrade(fill), fill.Cash.Cents())
	default:
		result.Common = summarize("Sold %s, a %s on this sale; cash is now %s USDT.", describeTrade(fill), gainOrLoss(fill.Realized), fill.Cash.Cents())
	}
	return result
}

// rejectOrder is the result of an outcome that is a refusal.
func rejectOrder(outcome broker.Outcome) *Rejection {
	rejection := Reject(outcome.Refusal)
	if outcome.Order != nil {
		rejection.Original = new(describeOrder(*outcome.Order))
	}
	return rejection
}

func describeTrade(fill account.Filled) string {
	return fmt.Sprintf("%s %s at %s USDT (%s USDT, fee %s)",
		fill.Quantity.Grouped(), fill.Order.Symbol.Coin(), fill.Price.Price(), visible(fill.Notional), fill.Fee.Cents())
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
		return "loss of " + pnl.Abs().Cents() + " USDT"
	}
	return "gain of " + pnl.Cents() + " USDT"
}
