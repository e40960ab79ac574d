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

// An Order is an order as it stands. What it has no figure for is null.
type Order struct {
	Status        account.Status `json:"status"`
	OrderID       *string        `json:"order_id"`
	Symbol        account.Symbol `json:"symbol"`
	Side          account.Side   `json:"side"`
	Quantity      *money.Amount  `json:"quantity"`
	Price         *money.Amount  `json:"price"`
	Notional      *money.Amount  `json:"notional"`
	Fee           *money.Amount  `json:"fee"`
	RealizedPnL   *money.Amount  `json:"realized_pnl"`
	Cash          *money.Amount  `json:"cash"`
	Time          time.Time      `json:"time"`
	Quote         *Quote         `json:"quote"`
	LimitPrice    money.Amount   `json:"limit_price,omitzero"`
	ClientOrderID string         `json:"client_order_id,omitempty"`
	Note          string         `json:"note,omitempty"`
	Receipt       string         `json:"receipt,omitempty"`
}

// An OrderResult is the answer to an order that was not refused.
type OrderResult struct {
	Order
	Replayed bool `json:"replayed"`
	Common
}

func orderID(o account.Order) string { return strconv.FormatInt(o.ID, 10) }

func describeOrder(entry ledger.OrderEntry) Order {
	o := entry.Order
	order := Order{
		Status: entry.Status, OrderID: new(orderID(o)), Symbol: o.Symbol, Side: o.Side, Time: o.Placed,
		LimitPrice: o.LimitPrice, ClientOrderID: o.ClientOrderID, Note: o.Note,
	}
	if fill, filled := entry.Event.(account.Filled); filled {
		order.Quantity, order.Price, order.Notional = &fill.Quantity, &fill.Price, &fill.Notional
		order.Fee, order.RealizedPnL, order.Cash = &fill.Fee, &fill.Realized, &fill.Cash
		order.Time, order.Quote = fill.Time, new(describeQuote(o.Symbol, fill.Quote, fill.Time))
		if entry.Hash != "" {
			order.Receipt = entry.Receipt()
		}
	}
	return order
}

func orderResult(outcome broker.Outcome, dryRun bool) *OrderResult {
	entry := *outcome.Order
	result := &OrderResult{Order: describeOrder(entry), Replayed: outcome.Replayed}
	fill, _ := entry.Event.(account.Filled)
	switch {
	case outcome.Replayed:
		result.Summary = fmt.Sprintf("No new trade: this repeats order %d (%s), which is already %s.", entry.Order.ID, entry.Order, entry.Status)
	case dryRun:
		result.Status, result.OrderID = StatusPreview, nil
		result.Summary = fmt.Sprintf("Preview only, nothing was traded: this would %s %s.", fill.Order.Side, describeTrade(fill))
	case fill.Order.Side == account.Buy:
		result.Summary = fmt.Sprintf("Bought %s; cash is now %s USDT.", describeTrade(fill), fill.Cash.Cents())
	default:
		result.Summary = fmt.Sprintf("Sold %s, a %s on this sale; cash is now %s USDT.", describeTrade(fill), gainOrLoss(fill.Realized), fill.Cash.Cents())
	}
	return result
}

func describeTrade(fill account.Filled) string {
	return fmt.Sprintf("%s %s at %s USDT (%s USDT, fee %s)",
		fill.Quantity.Grouped(), fill.Order.Symbol.Coin(), fill.Price.Price(), fill.Notional.Cents(), fill.Fee.Cents())
}

func gainOrLoss(pnl money.Amount) string {
	if pnl.IsNegative() {
		return "loss of " + pnl.Abs().Cents() + " USDT"
	}
	return "gain of " + pnl.Cents() + " USDT"
}
