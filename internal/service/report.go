package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/report"
)

func reportOne(ctx context.Context, c call) (reply, error) {
	from, to := c.args.Period()
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	result, books, err := c.buildReport(ctx, from, to)
	if empty, ok := errors.AsType[report.EmptyPeriod](err); ok {
		return reply{result: api.Reject(account.Refuse(account.InvalidArgument, "%v", empty)), books: books}, nil
	}
	return reply{result: result, books: books}, err
}

// buildReport notes nothing as told: a report is for people, so its figures must
// not excuse an agent's.
func (c call) buildReport(ctx context.Context, from, to time.Time) (*api.Report, desk.Books, error) {
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return nil, priced.Books, err
	}
	built, err := report.Build(ctx, report.Subject{
		Ledger: c.desk.Ledger, Snapshot: priced.Snapshot, Now: priced.Now, Marks: priced.Prices,
		Market: c.reportMarket(priced.Books), Progress: c.request.Progress,
	}, from, to)
	if err != nil {
		return nil, priced.Books, err
	}
	summary := verdictSummary(built.Verdict)
	return &api.Report{Report: *built, Common: api.Common{Summary: summary}}, priced.Books, nil
}

func verdictSummary(v report.Verdict) string { return strings.TrimSpace(v.Headline + " " + v.Caution) }
