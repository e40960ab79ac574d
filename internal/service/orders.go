package service

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
)

const (
	defaultOrders = 20
	maxOrders     = 500
)

func listOrders(ctx context.Context, c call) (reply, error) {
	limit := int(c.args.Count("limit", defaultOrders, maxOrders))
	filter := ledger.OrderFilter{
		Status: readStatus(c.args), Symbol: c.args.Symbol(),
		Before: c.args.Count("cursor", math.MaxInt64, math.MaxInt64), Limit: limit + 1,
	}
	only, err := c.namedOrder(ctx)
	if err != nil {
		return reply{}, err
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	if only != 0 {
		filter = ledger.OrderFilter{After: only - 1, Before: only + 1, Limit: 1}
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	entries, err := c.desk.Orders(ctx, filter)

	result := &api.Orders{Orders: describeOrders(entries[:min(limit, len(entries))])}
	if len(entries) > limit {
		result.NextCursor = result.Orders[limit-1].OrderID
	}
	switch {
	case len(result.Orders) == 0:
		result.Common = summarize("There are no such orders in this run.")
	case only != 0:
		result.Common = summarize("Order %d (%s) is %s.", only, result.Orders[0].Request, result.Orders[0].Status)
	default:
		result.Common = summarize("Orders listed, newest first: %d.", len(result.Orders))
	}
	return reply{result: result, books: books}, err
}

// readStatus returns "" for any status.
func readStatus(a *api.Arguments) account.Status {
	switch strings.ToLower(a.Text("status")) {
	case "all", "any":
		return ""
	case "canceled":
		return account.StatusCancelled
	}
	return account.Status(a.Choice("status", "open", "filled", "cancelled"))
}

// namedOrder returns the id of the order that the arguments name, or 0 if they
// name none. It leaves a refusal in the arguments if there is no such order.
func (c call) namedOrder(ctx context.Context) (int64, error) {
	text, clientID := c.args.Text("order_id"), c.args.ID("client_order_id", maxClientIDLength)
	if c.args.Refusal() != nil || text+clientID == "" {
		return 0, nil
	}
	var id int64
	if text != "" {
		id, _ = strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64) // What is no number finds no order.
		clientID = ""
	}
	order, err := c.desk.FindOrder(ctx, id, clientID)
	if order == nil {
		c.args.Refuse(account.Refuse(account.UnknownOrder,
			"This account has no order %.40q. List the orders to find the right order_id.", cmp.Or(text, clientID)))
		return 0, err
	}
	return order.Order.ID, err
}

func cancelOrder(ctx context.Context, c call) (reply, error) {
	id, err := c.namedOrder(ctx)
	if err != nil {
		return reply{}, err
	}
	if id == 0 {
		c.args.Fail("order_id is required. List the open orders to find it.")
		return rejected(c.args.Refusal()), nil
	}
	outcome, books, err := c.desk.Cancel(ctx, id, c.byOwner)
	switch {
	case err != nil:
		return reply{}, err
	case outcome.Refusal != nil:
		return reply{result: rejectOrder(outcome), books: books}, nil
	}
	return reply{result: orderResult(outcome, false), books: books}, nil
}
