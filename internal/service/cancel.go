package service

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
)

func cancelOrder(ctx context.Context, c call) (reply, error) {
	all, symbol := c.args.Flag("all"), c.args.Symbol()
	if strings.EqualFold(c.args.Text("order_id"), "all") {
		all = true
		c.args.Respell("order_id", "")
	}
	group, err := c.namedGroup(ctx)
	switch {
	case err != nil:
		return reply{}, err
	case all && (c.args.Has("order_id") || c.args.Has("client_order_id") || group != ""):
		c.args.Fail("Give one order's id or all: true, not both.")
	case all || group != "":
	case symbol != "" && !c.args.Has("order_id") && !c.args.Has("client_order_id"):
		c.args.Fail("To cancel every open order for %s, add all: true. To cancel one, give its order_id.",
			symbol.Coin())
	default:
		return c.cancelOne(ctx)
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	return c.cancelMany(ctx, func(r account.Resting) bool {
		return (symbol == "" || r.Symbol == symbol) && (group == "" || r.Group == group)
	})
}

func (c call) cancelOne(ctx context.Context) (reply, error) {
	order, err := c.requiredOrder(ctx)
	if err != nil {
		return reply{}, err
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	outcome, books, err := c.desk.Cancel(ctx, order.ID, c.byOwner)
	switch {
	case err != nil:
		return reply{}, err
	case outcome.Refusal != nil:
		return reply{result: rejectOrder(outcome, books.State), books: books}, nil
	}
	return reply{result: orderResult(outcome, books.State, false), books: books}, nil
}

func (c call) cancelMany(ctx context.Context, which func(account.Resting) bool) (reply, error) {
	change, books, err := c.desk.CancelAll(ctx, which, c.byOwner)
	switch {
	case err != nil:
		return reply{}, err
	case change.Refusal != nil:
		return reply{result: api.Reject(change.Refusal), books: books}, nil
	}
	result := &api.Cancelled{Status: account.StatusCancelled, Orders: describeOrders(change.Cancelled, books.State)}
	result.Common = summarize("Cancelled %s; open now: %d.", nameOrders(result.Orders), len(books.State.Open))
	if i := slices.IndexFunc(books.State.Open, which); i >= 0 {
		result.Summary += fmt.Sprintf(" %s not cancelled, since that %s's settling is behind.",
			desk.NameOrders(books.State, books.State.Open[i].Symbol), books.State.Market.Wording().Asset)
	}
	if len(result.Orders) == 0 {
		result.Status, result.Common = "unchanged", summarize("No such order is open, so there is nothing to cancel.")
	}
	return reply{result: result, books: books}, nil
}

// namedGroup reads an argument that a broker lets mean an order's id or a label of several
// orders. It returns the label if the run has used it, and otherwise makes it the order_id.
func (c call) namedGroup(ctx context.Context) (string, error) {
	name := c.args.ID("order_id_or_group", maxClientIDLength)
	if name == "" || c.args.Refusal() != nil {
		return "", nil
	}
	latest, err := c.desk.Orders(ctx, ledger.OrderFilter{Before: math.MaxInt64, Limit: maxOrders})
	if err != nil {
		return "", err
	}
	open, err := c.desk.Orders(ctx, ledger.OrderFilter{
		Status: account.StatusOpen, Before: math.MaxInt64, Limit: account.MaxOpenOrders,
	})
	orders := slices.Concat(open, latest)
	if !slices.ContainsFunc(orders, func(o ledger.OrderEntry) bool { return o.Order.Group == name }) {
		c.args.Respell("order_id", name)
		return "", err
	}
	hasItAsID := func(o ledger.OrderEntry) bool { return orderID(o.Order.ID) == name }
	readingsDiffer := func(o ledger.OrderEntry) bool { return hasItAsID(o) != (o.Order.Group == name) }
	if i := slices.IndexFunc(orders, hasItAsID); i >= 0 && slices.ContainsFunc(open, readingsDiffer) {
		c.args.Fail("%s is both the id of an order (%s) and a reference that orders were given, so nothing was "+
			"cancelled. Use attest's own cancel_order with the order_id that is meant.", name, orders[i].Order)
	}
	return name, err
}
