package api

// These unlisted arguments are for presets. A broker fills in parts of a perpetual's order, and with these attest does.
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

// TrailsByPct is for presets too. It makes a sell of stocks a trailing stop itself,
// where trail_pct attaches one to a buy.
const TrailsByPct = "trails_by_pct"

// brokerOperations stand in for brokers' tools that have no match among attest's own.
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
