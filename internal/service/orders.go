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
	filter := readStatus(c.args)
	filter.Symbols, filter.Limit = readSymbols(c.args), limit+1
	filter.Before = c.args.Count("cursor", math.MaxInt64, math.MaxInt64)
	named, err := c.namedOrder(ctx)
	if err != nil {
		return reply{}, err
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	only := named.ID
	if only != 0 {
		filter = ledger.OrderFilter{Closed: filter.Closed, After: only - 1, Before: only + 1, Limit: 1}
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	entries, err := c.desk.Orders(ctx, filter)

	result := &api.Orders{Orders: describeOrders(entries[:min(limit, len(entries))], books.State)}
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

func readStatus(a *api.Arguments) (filter ledger.OrderFilter) {
	switch strings.ToLower(a.Text("status")) {
	case "all", "any":
	case "closed":
		filter.Closed = true
	case "canceled":
		filter.Status = account.StatusCancelled
	default:
		filter.Status = account.Status(a.Choice("status", "open", "filled", "cancelled", "closed"))
	}
	return filter
}

// namedOrder returns the order that the arguments name. Its ID is 0 if they name none,
// or if there is no such order, and then a refusal is left in the arguments.
func (c call) namedOrder(ctx context.Context) (account.Order, error) {
	text, clientID := c.args.Text("order_id"), c.args.ID("client_order_id", maxClientIDLength)
	if c.args.Refusal() != nil || text+clientID == "" {
		return account.Order{}, nil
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
		return account.Order{}, err
	}
	return order.Order, err
}

// requiredOrder is namedOrder for a call that acts on it, and so must not be about another coin.
func (c call) requiredOrder(ctx context.Context) (account.Order, error) {
	order, err := c.namedOrder(ctx)
	switch symbol := c.args.Symbol(); {
	case order.ID == 0:
		c.args.Fail("order_id is required. List the open orders to find it.")
	case symbol != "" && symbol != order.Symbol:
		c.args.Fail("Order %d (%s) is not for %s. List the open orders to find the right order_id.",
			order.ID, order, symbol.Coin())
	}
	return order, err
}
