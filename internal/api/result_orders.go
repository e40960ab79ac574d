package api

import (
	"time"

	"attest/internal/account"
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
	// Quantity is what an open order would trade now. It is null for an unfilled sell of all that is no exit.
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
	StopLossPct   money.Amount `json:"stop_loss_pct,omitzero"`
	TakeProfitPct money.Amount `json:"take_profit_pct,omitzero"`
	// TrailPct is that of a trailing stop, or of the one that a buy will place.
	TrailPct money.Amount `json:"trail_pct,omitzero"`
	// TradesAt is the first open after a stock's order was sent to a closed market.
	// ExpiresAt is the end of a day order.
	TradesAt   time.Time `json:"trades_at,omitzero"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	ReduceOnly bool      `json:"reduce_only,omitempty"`
	// Leverage and LiquidationPrice are those of the perpetual's position that the order leaves, or would.
	Leverage         money.Amount  `json:"leverage,omitzero"`
	LiquidationPrice *money.Amount `json:"liquidation_price,omitempty"`
	// Closed is the part of a perpetual's fill that closed a position. The rest opened one, or added to it.
	Closed money.Amount `json:"closed_quantity,omitzero"`
	// Liquidation is set if the fill is one, and no order of the agent's.
	Liquidation   bool         `json:"liquidation,omitempty"`
	ReservedCash  money.Amount `json:"reserved_cash,omitzero"`
	ParentOrderID string       `json:"parent_order_id,omitempty"`
	// LinkedOrderID is the other exit, which this one's fill would cancel.
	LinkedOrderID string `json:"linked_order_id,omitempty"`
	ClientOrderID string `json:"client_order_id,omitempty"`
	Note          string `json:"note,omitempty"`
	PricedFrom    string `json:"priced_from,omitempty"`
	Receipt       string `json:"receipt,omitempty"`
	CancelReason  string `json:"cancel_reason,omitempty"`
}

// An OrderResult is the answer to an order, an amendment or a cancel that was not refused.
type OrderResult struct {
	Order
	Replayed bool `json:"replayed"`
	// Exits are the stop-loss and take-profit that the fill placed.
	Exits []Order `json:"exits,omitempty"`
	Common
}

// Exits is the answer of set_exits.
type Exits struct {
	Status account.Status `json:"status"`
	Symbol account.Symbol `json:"symbol"`
	// Quantity is what is held now.
	Quantity money.Amount `json:"quantity"`
	// LiquidationPrice is that of a perpetual's position.
	LiquidationPrice *money.Amount `json:"liquidation_price,omitempty"`
	Exits            []Order       `json:"exits"`
	// Replaced are the orders that were cancelled for them.
	Replaced []Order `json:"replaced"`
	Common
}

// Cancelled is the answer to a cancel of several orders.
type Cancelled struct {
	// Status is "cancelled", or "unchanged" if no such order was open.
	Status account.Status `json:"status"`
	Orders []Order        `json:"orders"`
	Common
}

// Orders is the answer of get_orders.
type Orders struct {
	Orders []Order `json:"orders"`
	// NextCursor is null on the last page.
	NextCursor *string `json:"next_cursor"`
	Common
}

// Advanced is the answer of advance_time and advance.
type Advanced struct {
	// Status is "done", or "unchanged" if the replay had already finished.
	Status string `json:"status"`
	// Orders are those that filled, were cancelled or were placed as exits on the way.
	Orders []Order `json:"orders"`
	Common
}
