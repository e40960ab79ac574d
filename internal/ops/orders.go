package ops

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"attest/internal/account"
	"attest/internal/ledger"
)

const (
	defaultOrders = 20
	maxOrders     = 500
)

// Orders is the answer of get_orders.
type Orders struct {
	Orders []Order `json:"orders"`
	// NextCursor is null on the last page.
	NextCursor *string `json:"next_cursor"`
	Common
}

func getOrders() Operation {
	return Operation{
		Name: "get_orders", Role: Viewer, Tool: true, run: listOrders,
		Description: "List paper orders and trade history: open, filled, cancelled. Newest first, each with its price, fee and note. " +
			"Use it to see whether a limit order, stop-loss or take-profit is still pending or has filled.",
		Params: append([]Param{
			{Name: "status", Type: Text, Choices: []string{"open", "filled", "cancelled"}, Description: "Only orders with this status. The default is any."},
			{Name: "symbol", Type: Text, Description: "Only orders for this coin."},
			{Name: "limit", Type: Integer, Description: "How many to return: 20 by default, 500 at most."},
			{Name: "cursor", Type: Text, Description: "The next_cursor of the page before, to get older orders."},
		}, orderParams()...),
	}
}

func listOrders(ctx context.Context, c *call) (Result, error) {
	c.args.alias("status", map[string]string{"canceled": "cancelled", "all": "", "any": ""})
	limit := int(c.args.count("limit", defaultOrders, maxOrders))
	filter := ledger.OrderFilter{
		Status: account.Status(c.args.choice("status", "open", "filled", "cancelled")), Symbol: c.args.symbol(),
		Before: c.args.count("cursor", math.MaxInt64, math.MaxInt64), Limit: limit + 1,
	}
	only, err := c.namedOrder(ctx)
	if err != nil {
		return nil, err
	}
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	if only != 0 {
		filter = ledger.OrderFilter{After: only - 1, Before: only + 1, Limit: 1}
	}
	if err := c.broker.Settle(ctx); err != nil {
		return nil, err
	}
	result := &Orders{Orders: []Order{}}
	err = c.broker.View(ctx, func(tx *ledger.Tx) error {
		entries, err := tx.Orders(filter)
		if err != nil {
			return err
		}
		for _, entry := range entries[:min(limit, len(entries))] {
			result.Orders = append(result.Orders, describeOrder(entry))
		}
		if len(entries) > limit {
			result.NextCursor = result.Orders[limit-1].OrderID
		}
		return nil
	})
	switch {
	case len(result.Orders) == 0:
		result.Common = summarize("There are no such orders in this run.")
	case only != 0:
		result.Common = summarize("Order %d (%s) is %s.", only, result.Orders[0].Request, result.Orders[0].Status)
	default:
		result.Common = summarize("Orders listed, newest first: %d.", len(result.Orders))
	}
	return result, err
}

func cancelOrder() Operation {
	return Operation{
		Name: "cancel_order", Role: Agent, Tool: true, Writes: true, run: cancel(false), Params: orderParams(),
		Description: "Cancel an open paper order (limit, stop or take-profit). Any cash that it reserved is freed. " +
			"An order that has filled cannot be cancelled.",
	}
}

func forceCancel() Operation {
	return Operation{
		Name: "force_cancel", Role: Owner, Writes: true, run: cancel(true), Params: orderParams(),
		Description: "Cancel an open order even while settling is behind. The minutes not yet settled never reach it.",
	}
}

func orderParams() []Param {
	return []Param{
		{Name: "order_id", Type: Text, Description: "The order_id that paper_order or get_orders gave."},
		{Name: "client_order_id", Type: Text, Description: "Your own id for the order, instead of order_id."},
	}
}

// namedOrder returns the id of the order that the arguments name, or 0 if they
// name none. It leaves a refusal in the arguments if there is no such order.
func (c *call) namedOrder(ctx context.Context) (id int64, err error) {
	text, clientID := c.args.text("order_id"), c.args.text("client_order_id")
	c.args.refuse(checkID("client_order_id", clientID, maxClientIDLength, c.args.invalid))
	if c.args.refusal != nil || text+clientID == "" {
		return 0, nil
	}
	err = c.broker.View(ctx, func(tx *ledger.Tx) (err error) {
		var order *ledger.OrderEntry
		if text == "" {
			order, err = tx.OrderByClientID(clientID)
		} else if n, notNumber := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64); notNumber == nil {
			order, err = tx.OrderByID(n)
		}
		if order != nil {
			id = order.Order.ID
		}
		return err
	})
	if id == 0 {
		c.args.refuse(account.Refuse(account.UnknownOrder, "This account has no order %.40q. List the orders to find the right order_id.", cmp.Or(text, clientID)))
	}
	return id, err
}

func cancel(byOwner bool) func(context.Context, *call) (Result, error) {
	return func(ctx context.Context, c *call) (Result, error) {
		id, err := c.namedOrder(ctx)
		if err != nil {
			return nil, err
		}
		if id == 0 {
			c.args.fail("order_id is required. List the open orders to find it.")
			return Reject(c.args.refusal), nil
		}
		outcome, err := c.broker.Cancel(ctx, id, byOwner)
		if err != nil {
			return nil, err
		}
		if outcome.Refusal != nil {
			return rejectOrder(outcome), nil
		}
		return orderResult(outcome, false), nil
	}
}
