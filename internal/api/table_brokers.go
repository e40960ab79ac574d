package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// These arguments are for presets. With them an order for a perpetual leaves to attest what it would leave to a broker.
const (
	// OKXContracts is a size in OKX's contracts, in place of quantity.
	OKXContracts = "okx_contracts"
	// LeverageAsSet takes the leverage from set_leverage, unless the order names one.
	LeverageAsSet = "leverage_as_set"
	// ClosePosition stands for the side and the quantity that close the position.
	ClosePosition = "close_position"
	// CancelLeftovers has an order that closes a position cancel the older orders that would have closed it.
	CancelLeftovers = "cancel_leftovers"
	// OnlyIfClosing refuses to amend an order that could open a position, and so is no exit.
	OnlyIfClosing = "only_if_closing"
)

// TrailsByPct is for presets too. It makes a sell of stocks a trailing stop that stands by itself, as no exit does.
const TrailsByPct = "trails_by_pct"

// brokerOperations answer for those tools of brokers that attest's own have no need of.
func brokerOperations() []Operation {
	return []Operation{{
		Name: "set_leverage", Role: Agent, Writes: true,
		Description: "Keep a leverage for the orders that a broker's tools place on one perpetual.",
		Params: []Param{
			symbolParam(), {Name: "leverage", Type: Amount, Required: true, Description: "Such as 5."},
		},
	}, {
		Name: "get_leverage", Role: Viewer,
		Description: "Get the leverage of the position in a perpetual or, with none, the one that was set.",
		Params:      []Param{symbolParam()},
	}, {
		Name: "get_clock", Role: Viewer,
		Description: "Get a stocks account's time, and when the market next opens and closes.",
	}, {
		Name: "close_all_positions", Role: Agent, Writes: true,
		Description: "Sell every position of a stocks account at the market.",
		Params:      []Param{{Name: "cancel_orders", Type: Flag, Description: "Cancel the open orders first."}},
	}}
}

// Leverage is the answer of set_leverage and get_leverage.
type Leverage struct {
	Symbol   account.Symbol `json:"symbol"`
	Leverage money.Amount   `json:"leverage"`
	Common
}

// Clock is the answer of get_clock. Unlike other results, it has both the next open and the next close.
type Clock struct {
	Timestamp time.Time `json:"timestamp"`
	IsOpen    bool      `json:"is_open"`
	NextOpen  time.Time `json:"next_open"`
	NextClose time.Time `json:"next_close"`
	Common
}

// StatusIncomplete is the status of a call for several orders that left some of its work undone.
const StatusIncomplete account.Status = "incomplete"

// ClosedAll is the answer of close_all_positions.
type ClosedAll struct {
	// Status is the first of these that any part has: incomplete, open, filled, cancelled. Otherwise it is "unchanged".
	Status account.Status `json:"status"`
	// Sells has an order for each position that is not among the Refused.
	Sells     []Order        `json:"sells"`
	Refused   []RefusedOrder `json:"refused,omitempty"`
	Cancelled []Order        `json:"cancelled,omitempty"`
	Common
}

// A RefusedOrder is one of several that a call sent.
type RefusedOrder struct {
	account.Refusal
	Attempted Attempt `json:"attempted"`
}
