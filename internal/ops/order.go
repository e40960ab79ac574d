package ops

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/session"
)

const (
	maxNoteLength     = 500
	maxClientIDLength = 128
)

func symbolParam() Param {
	return Param{Name: "symbol", Type: Text, Required: true, Description: "The coin's ticker, such as BTC or ETH/USDT."}
}

func paperOrder() Operation {
	return Operation{
		Name: "paper_order", Role: Agent, Tool: true, Writes: true, run: placeOrder, invalid: account.InvalidOrder,
		Description: "Buy or sell crypto on the paper trading account. The order is priced from a live exchange, checked against " +
			"the owner's risk limits and written to the ledger; no real money moves. Spot only, against USDT. Give exactly one of " +
			`quantity and notional. Use it to trade, purchase, invest, close a position, or set a limit order, stop-loss or take-profit. ` +
			`Only status "filled" is a trade: an "open" order is waiting, and a "rejected" one did nothing.`,
		Params: []Param{
			symbolParam(),
			{Name: "side", Type: Text, Required: true, Choices: []string{"buy", "sell"}, Description: "Either buy or sell."},
			{Name: "quantity", Type: Amount, Description: `Size in coins, such as 0.01. A sell may use "all".`},
			{Name: "notional", Type: Amount, Description: `Size in USDT (dollars): 500 for "$500 of BTC".`},
			{Name: "limit_price", Type: Amount, Description: "The worst price to accept, in USDT."},
			{Name: "time_in_force", Type: Text, Choices: []string{"ioc", "gtc"},
				Description: "gtc lets a limit order wait until it fills or is cancelled. With ioc, the default, it fills now or is rejected."},
			{Name: "stop_price", Type: Amount, Description: "Makes a stop-market order that waits for this price: below the market for a sell, above it for a buy."},
			{Name: "stop_loss", Type: Amount, Description: "On a buy: once it fills, sell it again if the price falls to this."},
			{Name: "take_profit", Type: Amount, Description: "On a buy: once it fills, sell it again if the price rises to this."},
			{Name: "note", Type: Text, Description: "Why you are trading, kept with the order. Cut at 500 characters."},
			{Name: "client_order_id", Type: Text, Description: "Your own id for this order, up to 128 characters. Sending it again never trades twice."},
			{Name: "dry_run", Type: Flag, Description: "True previews the order and stores nothing."},
		},
	}
}

func placeOrder(ctx context.Context, c *call) (Result, error) {
	ticket := readTicket(c.args)
	ticket.RetryID = c.request.RetryID
	if ticket.RetryID == "" && !ticket.DryRun && c.broker.Ledger.Networked() {
		ticket.RetryID = NewRetryID()
	}
	outcome := broker.Outcome{Refusal: cmp.Or(c.refuseBrokenConfig(), c.args.refusal,
		checkID("The retry id", ticket.RetryID, maxClientIDLength, account.InvalidOrder))}
	if outcome.Refusal == nil {
		var err error
		outcome, err = c.broker.Place(ctx, ticket)
		if id := cmp.Or(ticket.ClientOrderID, ticket.RetryID); errors.Is(err, ledger.ErrAnswerLost) && id != "" && !ticket.DryRun {
			return OutcomeUnknown(id, errors.New("the ledger did not confirm it")), nil
		} else if err != nil {
			return nil, err
		}
	}
	if outcome.Refusal == nil {
		result := orderResult(outcome, ticket.DryRun)
		if result.Replayed && result.Cash != nil {
			c.tell(ctx, []claims.Figure{{Field: claims.Cash, Value: *result.Cash}, {Field: claims.RealizedPnL, Value: *result.RealizedPnL}}, nil)
		}
		return result, nil
	}

	if !ticket.DryRun {
		c.broker.Remember(ctx, func(tx *ledger.Tx) error {
			return session.In(tx, c.broker.Session).NoteRefused(ticket.Request, outcome.Refusal.Code)
		})
	}
	return rejectOrder(outcome), nil
}

func readTicket(a *arguments) broker.Ticket {
	r := account.Request{
		Side:          account.Side(a.choice("side", "buy", "sell")),
		Symbol:        a.symbol(),
		LimitPrice:    a.positive("limit_price"),
		StopPrice:     a.positive("stop_price"),
		StopLoss:      a.positive("stop_loss"),
		TakeProfit:    a.positive("take_profit"),
		ClientOrderID: a.text("client_order_id"),
		Note:          cut(a.text("note"), maxNoteLength),
	}
	a.refuse(checkID("client_order_id", r.ClientOrderID, maxClientIDLength, a.invalid))
	readSize(a, &r)
	r.GTC = a.choice("time_in_force", "ioc", "gtc") == "gtc" && !r.LimitPrice.IsZero()
	switch {
	case r.IsStop() && !r.LimitPrice.IsZero():
		a.fail("Give stop_price or limit_price, not both: there are no stop-limit orders.")
	case r.Side == account.Sell && (!r.StopLoss.IsZero() || !r.TakeProfit.IsZero()):
		a.fail("stop_loss and take_profit go on a buy. To protect a coin that is already held, send a sell with stop_price, " +
			`or one with limit_price and time_in_force "gtc".`)
	}
	return broker.Ticket{Request: r, DryRun: a.flag("dry_run")}
}

func readSize(a *arguments, r *account.Request) {
	quantity := strings.ToUpper(a.text("quantity"))
	if digits, ok := strings.CutSuffix(quantity, " "+r.Symbol.Coin()); ok {
		quantity, a.values["quantity"] = digits, digits
	}
	var asked money.Amount
	r.All = quantity == "ALL"
	if !r.All {
		asked = a.amount("quantity")
	}
	r.Quantity, r.Notional = asked.RoundDown(account.QuantityDecimals), a.amount("notional")

	switch hasQuantity := r.All || !asked.IsZero(); {
	case !asked.IsZero() && (strings.Contains(quantity, "$") || strings.Contains(quantity, "USD")):
		a.fail("quantity counts coins, but %.40q is a sum of money. Send it as notional (--usd at the command line).", a.text("quantity"))
	case hasQuantity && !r.Notional.IsZero():
		a.fail("Give quantity (coins) or notional (USDT), not both.")
	case !hasQuantity && r.Notional.IsZero():
		a.fail("Give a size above zero: quantity (coins) or notional (USDT).")
	case r.All && r.Side != account.Sell:
		a.fail(`quantity "all" is for sells only. To buy, give a quantity or a notional in USDT.`)
	case !asked.IsZero() && r.Quantity.IsZero():
		a.fail("quantity %.40s is below the smallest quantity, 0.00000001.", a.text("quantity"))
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
