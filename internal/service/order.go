package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
)

func placeOrder(ctx context.Context, c call) (reply, error) {
	ticket := readTicket(c.args)
	ticket.RetryID = c.request.RetryID
	cancelsLeftovers := c.args.Flag(api.CancelLeftovers) && !ticket.DryRun
	if ticket.RetryID == "" && !ticket.DryRun && c.desk.Ledger.Networked() {
		ticket.RetryID = api.NewRetryID()
	}
	c.args.Refuse(api.CheckID("The retry id", ticket.RetryID, maxClientIDLength, account.InvalidOrder))
	if refusal := c.refuseUnready(); refusal != nil {
		return reply{result: c.refuseOrder(ctx, ticket, desk.Outcome{Refusal: refusal}, account.State{})}, nil
	}

	outcome, books, err := c.desk.Place(ctx, ticket)
	switch id := cmp.Or(ticket.ClientOrderID, ticket.RetryID); {
	case errors.Is(err, ledger.ErrAnswerLost) && id != "" && !ticket.DryRun:
		return reply{result: api.OutcomeUnknown(id, errors.New("the ledger did not confirm it")), books: books}, nil
	case err != nil:
		return reply{}, err
	case outcome.Refusal != nil:
		return reply{result: c.refuseOrder(ctx, ticket, outcome, books.State), books: books}, nil
	}
	if fill, filled := outcome.Order.Event.(account.Filled); filled && outcome.Retried {
		c.desk.NoteToldOfFill(ctx, books, fill)
	}
	warnings := slices.Concat(
		warnOfEqual(outcome.Equals, ticket.DryRun), warnOfOtherStops(outcome, books.State), warnLateStart(books))
	if books.ReplayHasEnded() && outcome.Order.Status == account.StatusOpen {
		warnings = append(warnings, "The replay has ended, so this order will never fill.")
	}
	if cancelsLeftovers {
		// The order has filled whatever happens here, and a leftover that stays gets its warning.
		if after, notes, err := c.cancelLeftovers(ctx, *outcome.Order, books); err == nil {
			books, warnings = after, append(warnings, notes...)
		}
	}
	if books.State.Market == account.Perps && !outcome.Retried {
		warnings = slices.Concat(warnings,
			warnOfLateStop(*outcome.Order, books.State), warnOfLeftovers(*outcome.Order, books.State))
	}
	return reply{orderResult(outcome, books.State, ticket.DryRun), books, warnings}, nil
}

func warnOfEqual(equal *account.Duplicate, dryRun bool) []string {
	if equal == nil {
		return nil
	}
	consequence := "this is a second one. If it was meant as a retry, say that the order was doubled"
	if dryRun {
		consequence = "this would be a second one"
	}
	return []string{fmt.Sprintf("An equal order was accepted %.0f s ago as order %d, under another id or in another "+
		"session, and %s. A retry that keeps its client_order_id never trades twice.",
		equal.Age.Seconds(), equal.OrderID, consequence)}
}

// warnOfOtherStops keeps an agent from taking a second stop for a moved one.
func warnOfOtherStops(outcome desk.Outcome, s account.State) []string {
	for _, placed := range append([]ledger.OrderEntry{*outcome.Order}, outcome.Exits...) {
		others := s.OtherStops(placed.Order)
		if others != nil && placed.Status == account.StatusOpen && !outcome.Retried {
			return []string{fmt.Sprintf("This adds a stop on %s, and does not replace the one that stands: %s. "+
				"Each can fill. To move a stop, use amend_order or set_exits.",
				placed.Order.Symbol.Coin(), nameOrders(describeResting(others, s)))}
		}
	}
	return nil
}

func (c call) refuseOrder(
	ctx context.Context, ticket desk.Ticket, outcome desk.Outcome, s account.State,
) *api.Rejection {
	rejection := rejectOrder(outcome, s)
	if ticket.DryRun {
		return rejection
	}
	c.desk.NoteRefused(ctx, ticket.Request, outcome.Refusal)
	if ticket.Symbol != "" && ticket.Side != "" {
		rejection.Attempted = &api.Attempt{Symbol: ticket.Symbol, Side: ticket.Side}
	}
	return rejection
}
