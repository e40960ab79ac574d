package service

import (
	"context"
	"fmt"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
)

func amendOrder(ctx context.Context, c call) (reply, error) {
	order, err := c.requiredOrder(ctx)
	if err != nil {
		return reply{}, err
	}
	size := readQuantity(c.args, order.Symbol)
	change := account.Amendment{
		LimitPrice: c.args.Positive("limit_price"), StopPrice: c.args.Positive("stop_price"),
		Quantity: size.quantity, Percent: size.percent, All: size.all,
	}
	switch side := readSide(c.args); {
	case side != "" && side != order.Side:
		c.args.Fail("Order %d (%s) cannot become a %s. Cancel it, and place another.", order.ID, order, side)
	case c.args.Flag(api.OnlyIfClosing) && !order.OnlyCloses():
		c.args.Fail("Order %d (%s) is no exit. List the open orders to find the right order_id.", order.ID, order)
	case c.args.Has("quantity") && !size.isGiven():
		c.args.Fail("quantity must be above zero. Leave it out to keep it, or cancel the order.")
	case !size.isGiven() && change.LimitPrice.IsZero() && change.StopPrice.IsZero():
		c.args.Fail("Say what to change: limit_price, stop_price or quantity.")
	}
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}

	outcome, books, err := c.desk.Amend(ctx, order, change)
	if err != nil {
		return reply{}, err
	}
	if outcome.Refusal != nil {
		rejection := rejectOrder(outcome, books.State)
		if outcome.Refusal.Code != account.OrderNotOpen {
			rejection.Reason += fmt.Sprintf(" Order %d is as it was.", order.ID)
			rejection.Summary = api.Reject(&rejection.Refusal).Summary
		}
		return reply{result: rejection, books: books}, nil
	}
	result := orderResult(outcome, books.State, false)
	switch {
	case outcome.Retried:
		result.Common = summarize("Nothing changed: order %d is already as asked (%s).", order.ID, result.Request)
	case result.Status == account.StatusOpen && !result.TradesAt.IsZero():
		result.Common = summarize("No trade yet: order %d is changed (%s) and %s.",
			order.ID, result.Request, tellWait(outcome.Order.Order))
	case result.Status == account.StatusOpen:
		result.Common = summarize("No trade yet: order %d is changed (%s) and waits for its price.",
			order.ID, result.Request)
	}
	return reply{result, books, warnOfLateStop(*outcome.Order, books.State)}, nil
}

func setExits(ctx context.Context, c call) (reply, error) {
	symbol, exits := c.args.Symbol(), readExits(c.args)
	if exits.ExitCount() == 0 {
		c.args.Fail("Give stop_loss, take_profit or trail_pct. To remove a position's exits, cancel them.")
	}
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	change, books, err := c.desk.SetExits(ctx, symbol, exits)
	switch {
	case err != nil:
		return reply{}, err
	case change.Refusal != nil:
		return reply{result: api.Reject(change.Refusal), books: books}, nil
	}
	result := &api.Exits{
		Status: account.StatusOpen, Symbol: symbol, Quantity: books.State.Positions[symbol].Quantity,
		Exits: describeOrders(change.Placed, books.State), Replaced: describeOrders(change.Cancelled, books.State),
	}
	result.Common = summarize("No trade yet: the exits of the %s %s held are now %s.",
		result.Quantity.Grouped(), symbol.Coin(), nameOrders(result.Exits))
	if len(result.Replaced) > 0 {
		result.Summary += fmt.Sprintf(" That cancelled %s.", nameOrders(result.Replaced))
	}
	stance := books.State.Positions[symbol].Stance()
	if !stance.IsZero() {
		result.LiquidationPrice = &stance.LiquidationPrice
	}
	return reply{result, books, warnOfStopsBeyond(stance, books.State.StopsOf(symbol), c.desk.Settings.Terms)}, nil
}

// nameOrders lists the first few of some orders in words.
func nameOrders(orders []api.Order) string {
	var names []string
	for _, order := range orders[:min(len(orders), maxAnnounced)] {
		names = append(names, fmt.Sprintf("order %s (%s)", *order.OrderID, order.Request))
	}
	if more := len(orders) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, " and ")
}
