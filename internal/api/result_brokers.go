package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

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
