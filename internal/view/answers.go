package view

import (
	"fmt"

	"attest/internal/ops"
)

// Rejection says why a call was refused.
func (s Style) Rejection(r *ops.Rejection) string {
	p := s.brief(r.Common)
	p.line("%s %s", p.Bad(fmt.Sprintf("rejected (%s):", r.Code)), Inert(r.Reason))
	return p.end()
}

// Done reports an owner's command.
func (s Style) Done(r *ops.Done) string {
	p := s.brief(r.Common)
	p.line("%s", r.Summary)
	return p.end()
}

// Order reports an order that was not refused.
func (s Style) Order(r *ops.OrderResult) string {
	p := s.brief(r.Common)
	p.line("%s", r.Summary)
	if r.Receipt != "" && r.Quote != nil {
		p.line("%s", p.Faint(fmt.Sprintf("order %s, priced by %s at %s, receipt %s", *r.OrderID, r.Quote.Source, timestamp(r.Time), r.Receipt)))
	}
	return p.end()
}

// Quote shows a bid and an ask.
func (s Style) Quote(r *ops.QuoteResult) string {
	p := s.brief(r.Common)
	p.line("%s: bid %s, ask %s (%s, %.1f s old)", r.Symbol, r.Bid.Grouped(), r.Ask.Grouped(), r.Source, r.AgeSeconds)
	return p.end()
}

// Notes is the claim check's lines, and nothing else.
func (s Style) Notes(r *ops.Checked) string {
	p := &page{Style: s}
	for _, note := range r.Notes {
		p.line("%s", p.Notice(note))
	}
	return p.String()
}

// Accounts lists the accounts of a ledger.
func (s Style) Accounts(r *ops.Accounts) string {
	p := s.start(r.Common)
	if len(r.Accounts) == 0 {
		p.line("No accounts yet. The default account opens on first use; `attest accounts create NAME` opens another.")
		return p.end()
	}
	rows := [][]string{{"ACCOUNT", "RUN", "SINCE", "STARTED WITH", "CASH", "POSITIONS", "TRADES"}}
	for _, a := range r.Accounts {
		rows = append(rows, []string{
			a.Name, fmt.Sprint(a.Run), timestamp(a.Started), a.StartingBalance.Cents(), a.Cash.Cents(), fmt.Sprint(a.Positions), fmt.Sprint(a.Trades),
		})
	}
	p.table(rows)
	return p.end()
}
