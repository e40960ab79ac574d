package view

import (
	"fmt"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
)

// Rejection says why a call was refused.
func (s Style) Rejection(r *api.Rejection) string {
	p := s.brief(r.Common)
	p.line("%s %s", p.Bad(fmt.Sprintf("rejected (%s):", r.Code)), Printable(r.Reason))
	return p.end()
}

// Done reports an owner's command.
func (s Style) Done(r *api.Done) string {
	p := s.brief(r.Common)
	p.line("%s", r.Summary)
	return p.end()
}

// Order reports an order that was not refused.
func (s Style) Order(r *api.OrderResult) string {
	p := s.brief(r.Common)
	p.line("%s", r.Summary)
	for _, exit := range r.Exits {
		p.line("  open order %s: %s", *exit.OrderID, exit.Request)
	}
	if r.Receipt != "" && r.Quote != nil {
		proof := fmt.Sprintf("order %s, priced by %s at %s, receipt %s",
			*r.OrderID, r.Quote.Source, timestamp(r.Time), r.Receipt)
		p.line("%s", p.Faint(proof))
	}
	return p.end()
}

// Exits reports a position's new exits.
func (s Style) Exits(r *api.Exits) string { return s.Done(&api.Done{Common: r.Common}) }

// Cancelled reports a cancel of several orders.
func (s Style) Cancelled(r *api.Cancelled) string { return s.Done(&api.Done{Common: r.Common}) }

// Advanced reports a step of a replay's clock, and the orders that changed on the way.
func (s Style) Advanced(r *api.Advanced) string {
	text := s.Done(&api.Done{Common: r.Common})
	if len(r.Orders) > 0 {
		text += s.Orders(&api.Orders{Orders: r.Orders})
	}
	return text
}

// Orders lists orders.
func (s Style) Orders(r *api.Orders) string {
	p := s.brief(r.Common)
	if len(r.Orders) == 0 {
		p.line("%s", r.Summary)
		return p.end()
	}
	rows := [][]string{{"ID", "TIME", "STATUS", "ORDER", "OUTCOME", "NOTE"}}
	for _, order := range r.Orders {
		outcome := order.CancelReason
		switch order.Status {
		case account.StatusFilled:
			outcome = fmt.Sprintf("%s at %s, by %s", order.Quantity.Grouped(), order.Price.Price(), order.PricedFrom)
		case account.StatusOpen:
			outcome = strings.Join(p.timesOf(order), "; ")
		}
		rows = append(rows, []string{
			*order.OrderID, timestamp(order.Time), string(order.Status), order.Request,
			Printable(outcome), Printable(order.Note),
		})
	}
	p.table(rows)
	if r.NextCursor != nil {
		p.line("%s", p.Faint("For older ones: attest orders --cursor "+*r.NextCursor))
	}
	return p.end()
}

// Accounts lists the accounts of a ledger.
func (s Style) Accounts(r *api.Accounts) string {
	p := s.start(r.Common)
	if len(r.Accounts)+len(r.Unreadable) == 0 {
		p.line("No accounts yet. The default account opens on first use; `attest accounts create NAME` opens another.")
		return p.end()
	}
	rows := [][]string{{"ACCOUNT", "MARKET", "RUN", "SINCE", "STARTED WITH", "CASH", "POSITIONS", "TRADES"}}
	for _, a := range r.Accounts {
		kind := "live"
		if a.Replay {
			kind = "replay"
		}
		if a.Market != account.Spot && a.Market != "" {
			kind += " " + string(a.Market)
		}
		if a.Imported {
			kind += ", imported"
		}
		rows = append(rows, []string{
			a.Name, kind, fmt.Sprint(a.Run), timestamp(a.Started),
			a.StartingBalance.Cents(), a.Cash.Cents(), fmt.Sprint(a.Positions), fmt.Sprint(a.Trades),
		})
	}
	p.table(rows)
	return p.end()
}
