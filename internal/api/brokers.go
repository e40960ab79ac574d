package api

import (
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
	// OnlyIfClosing refuses to amend an order that could open a position, and so is no exit.
	OnlyIfClosing = "only_if_closing"
)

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
	}}
}

// Leverage is the answer of set_leverage and get_leverage.
type Leverage struct {
	Symbol   account.Symbol `json:"symbol"`
	Leverage money.Amount   `json:"leverage"`
	Common
}
