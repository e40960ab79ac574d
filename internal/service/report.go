package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/report"
	"attest/internal/settings"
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

type reportQuestion struct {
	ledger   *ledger.Ledger
	settings *settings.Settings
	account  string
	timeSpan
}

type builtReport struct {
	*report.Report
	books desk.Books
}

// buildReport notes nothing as told: a report is for people, so its figures must
// not excuse an agent's.
func (c call) buildReport(ctx context.Context, from, to time.Time) (*api.Report, desk.Books, error) {
	question := reportQuestion{c.desk.Ledger, c.desk.Settings, c.desk.Account, timeSpan{from.UTC(), to.UTC()}}
	built, err := c.service.reports.do(ctx, question, func() (builtReport, error) {
		priced, err := c.desk.SettleAndPrice(ctx)
		if err != nil {
			return builtReport{books: priced.Books}, err
		}
		r, err := report.Build(ctx, report.Subject{
			Ledger: c.desk.Ledger, Snapshot: priced.Snapshot, Now: priced.Now, Marks: priced.Prices,
			Market: c.reportMarket(ctx, priced.Books), Folds: c.service.folds, Progress: c.request.Progress,
		}, from, to)
		return builtReport{r, priced.Books}, err
	})
	if err != nil {
		return nil, built.books, err
	}
	summary := verdictSummary(built.Verdict)
	return &api.Report{Report: *built.Report, Common: api.Common{Summary: summary}}, built.books, nil
}

func verdictSummary(v report.Verdict) string { return strings.TrimSpace(v.Headline + " " + v.Caution) }
