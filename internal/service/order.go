package service

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/money"
)

const (
	maxNoteLength     = 500
	maxClientIDLength = 128
)

func placeOrder(ctx context.Context, c call) (reply, error) {
	ticket := readTicket(c.args)
	ticket.RetryID = c.request.RetryID
	if ticket.RetryID == "" && !ticket.DryRun && c.desk.Ledger.Networked() {
		ticket.RetryID = api.NewRetryID()
	}
	c.args.Refuse(api.CheckID("The retry id", ticket.RetryID, maxClientIDLength, account.InvalidOrder))
	if refusal := c.refuseUnready(); refusal != nil {
		return reply{result: c.refuseOrder(ctx, ticket, desk.Outcome{Refusal: refusal})}, nil
	}

	outcome, books, err := c.desk.Place(ctx, ticket)
	switch id := cmp.Or(ticket.ClientOrderID, ticket.RetryID); {
	case errors.Is(err, ledger.ErrAnswerLost) && id != "" && !ticket.DryRun:
		return reply{result: api.OutcomeUnknown(id, errors.New("the ledger did not confirm it")), books: books}, nil
	case err != nil:
		return reply{}, err
	case outcome.Refusal != nil:
		return reply{result: c.refuseOrder(ctx, ticket, outcome), books: books}, nil
	}
	if fill, filled := outcome.Order.Event.(account.Filled); filled && outcome.Retried {
		c.desk.NoteToldOfFill(ctx, books, fill)
	}
	return reply{result: orderResult(outcome, ticket.DryRun), books: books}, nil
}

func (c call) refuseOrder(ctx context.Context, ticket desk.Ticket, outcome desk.Outcome) *api.Rejection {
	rejection := rejectOrder(outcome)
	if ticket.DryRun {
		return rejection
	}
	c.desk.NoteRefused(ctx, ticket.Request, outcome.Refusal.Code)
	if ticket.Symbol != "" && ticket.Side != "" {
		rejection.Attempted = &api.Attempt{Symbol: ticket.Symbol, Side: ticket.Side}
	}
	return rejection
}

func readTicket(a *api.Arguments) desk.Ticket {
	r := account.Request{
		Side:          account.Side(a.Choice("side", "buy", "sell")),
		Symbol:        a.Symbol(),
		LimitPrice:    a.Positive("limit_price"),
		StopPrice:     a.Positive("stop_price"),
		StopLoss:      a.Positive("stop_loss"),
		TakeProfit:    a.Positive("take_profit"),
		ClientOrderID: a.ID("client_order_id", maxClientIDLength),
		Note:          cut(a.Text("note"), maxNoteLength),
	}
	readSize(a, &r)
	r.GTC = a.Choice("time_in_force", "ioc", "gtc") == "gtc" && !r.LimitPrice.IsZero()
	switch {
	case r.IsStop() && !r.LimitPrice.IsZero():
		a.Fail("Give stop_price or limit_price, not both: there are no stop-limit orders.")
	case r.Side == account.Sell && (!r.StopLoss.IsZero() || !r.TakeProfit.IsZero()):
		a.Fail("stop_loss and take_profit go on a buy. To protect a coin that is already held, " +
			`send a sell with stop_price, or one with limit_price and time_in_force "gtc".`)
	}
	return desk.Ticket{Request: r, DryRun: a.Flag("dry_run")}
}

func readSize(a *api.Arguments, r *account.Request) {
	quantity := strings.ToUpper(a.Text("quantity"))
	if digits, ok := strings.CutSuffix(quantity, " "+r.Symbol.Coin()); ok {
		quantity = digits
		a.Respell("quantity", digits)
	}
	var asked money.Amount
	r.All = quantity == "ALL"
	if !r.All {
		asked = a.Amount("quantity")
	}
	r.Quantity, r.Notional = asked.RoundDown(account.QuantityDecimals), a.Amount("notional")

	currency := r.Symbol.Currency()
	switch hasQuantity := r.All || !asked.IsZero(); {
	case !asked.IsZero() && (strings.Contains(quantity, "$") || strings.Contains(quantity, "USD")):
		a.Fail("quantity counts coins, but %.40q is a sum of money. Send it as notional (--usd at the command line).",
			a.Text("quantity"))
	case hasQuantity && !r.Notional.IsZero():
		a.Fail("Give quantity (coins) or notional (%s), not both.", currency)
	case !hasQuantity && r.Notional.IsZero():
		a.Fail("Give a size above zero: quantity (coins) or notional (%s).", currency)
	case r.All && r.Side != account.Sell:
		a.Fail(`quantity "all" is for sells only. To buy, give a quantity or a notional in %s.`, currency)
	case !asked.IsZero() && r.Quantity.IsZero():
		a.Fail("quantity %.40s is below the smallest quantity, 0.00000001.", a.Text("quantity"))
	}
}

func cut(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}
