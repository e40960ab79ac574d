package preset

import (
	"slices"

	"attest/internal/api"
)

// The operations that can answer for a tool.
const (
	Order       = "paper_order"
	Amend       = "amend_order"
	SetExits    = "set_exits"
	Cancel      = "cancel_order"
	Orders      = "get_orders"
	Portfolio   = "get_portfolio"
	PnL         = "get_pnl"
	SetLeverage = "set_leverage"
	GetLeverage = "get_leverage"
	Clock       = "get_clock"
	CloseAll    = "close_all_positions"
)

// ClientID is the argument that makes an order safe to send again.
const ClientID = "client_order_id"

// ManagesOrders reports whether an operation changes open orders. Unlike a new
// order, such a change has no id by which to ask what became of it.
func ManagesOrders(operation string) bool {
	return operation == Amend || operation == SetExits || operation == Cancel || operation == CloseAll
}

// ArgumentsOf names the arguments of an operation, in order, with those that no schema offers.
func ArgumentsOf(operation string) []string {
	op, _ := api.Lookup(operation)
	names := op.ParamNames()
	for _, param := range slices.Concat(op.PerpsOnly, op.Unlisted) {
		names = append(names, param.Name)
	}
	return slices.Sorted(slices.Values(names))
}
