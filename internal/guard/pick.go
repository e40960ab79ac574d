package guard

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"attest/internal/account"
	"attest/internal/ops"
	"attest/internal/preset"
)

// searchedOrders is the most that get_orders lists at once, and more than can be open.
const searchedOrders = 500

// perform makes a request. A broker's tools pick an order by either of its ids,
// which the operations cannot, so for those it looks the order up first.
func perform(ctx context.Context, caller ops.Caller, request ops.Request) (json.RawMessage, error) {
	var arguments map[string]string
	if request.Operation == preset.Cancel || request.Operation == preset.Orders {
		if err := json.Unmarshal(request.Arguments, &arguments); err != nil {
			return nil, err
		}
	}
	id, clientID := arguments[preset.OrderID], arguments[preset.ClientOrderID]
	switch {
	case id == "" && clientID == "":
		return caller.Call(ctx, request)
	case id != "" && request.Operation == preset.Cancel:
		return caller.Call(ctx, request.With(preset.Cancel, ops.Args{preset.OrderID: id}))
	}
	found, rejection, err := pick(ctx, caller, request, id, clientID)
	switch {
	case err != nil:
		return nil, err
	case rejection != nil:
		return ops.Encode(rejection)
	case request.Operation == preset.Cancel:
		return caller.Call(ctx, request.With(preset.Cancel, ops.Args{preset.OrderID: found.Orders[0].OrderID}))
	}
	return ops.Encode(found)
}

// pick lists just the order with that id or, if there is no id, that client id.
func pick(ctx context.Context, caller ops.Caller, who ops.Request, id, clientID string) (*ops.Orders, *ops.Rejection, error) {
	searches := []ops.Args{{"status": account.StatusOpen, "limit": searchedOrders}, {"limit": searchedOrders}}
	wanted := func(order ops.Order) bool { return order.ClientOrderID == clientID }
	missing := account.Refuse(account.UnknownOrder, "No open paper order, and none of the last %d, has the client id %.40q.", searchedOrders, clientID)
	if id != "" {
		searches = nil
		if number, err := strconv.ParseUint(id, 10, 56); err == nil {
			searches = []ops.Args{{"cursor": number + 1, "limit": 1}}
		}
		wanted = func(order ops.Order) bool { return *order.OrderID == id }
		missing = account.Refuse(account.UnknownOrder, "The paper account has no order %.40q in this run. List the orders to find its order_id.", id)
	}
	for _, search := range searches {
		list, rejection, err := ops.Ask[ops.Orders](ctx, caller, who.With(preset.Orders, search))
		if rejection != nil || err != nil {
			return nil, rejection, err
		}
		if i := slices.IndexFunc(list.Orders, wanted); i >= 0 {
			order := list.Orders[i]
			list.Orders, list.NextCursor = []ops.Order{order}, nil
			list.Summary = "Order " + *order.OrderID + " (" + order.Request + ") is " + string(order.Status) + "."
			return list, nil, nil
		}
	}
	return nil, ops.Reject(missing), nil
}
