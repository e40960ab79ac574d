package ops

import (
	"context"
	"errors"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/report"
)

// A Report is the answer of report.
type Report struct {
	report.Report
	Common
}

// A reporter runs the operations that share one process's candles.
type reporter struct{ candles report.CandleCache }

func reportOperations() []Operation {
	r := new(reporter)
	period := []Param{
		{Name: "from", Type: Text, Description: "The start of the period (RFC 3339). The default is the start of the run."},
		{Name: "to", Type: Text, Description: "The end of the period (RFC 3339), which is not part of it. The default is now."},
	}
	return []Operation{
		{
			Name: "report", Role: Viewer, Params: period, run: r.one,
			Description: "Judge a period of the account against simply holding: return, drawdown, costs and conduct.",
		},
		{
			Name: "report_all", Role: Owner, Params: period, run: r.all,
			Description: "Put the reports of all accounts side by side, over the period that they share.",
		},
		overview(),
	}
}

func (r *reporter) one(ctx context.Context, c *call) (Result, error) {
	from, to := c.args.period()
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	result, err := r.build(ctx, c, from, to)
	if empty, ok := errors.AsType[report.EmptyPeriod](err); ok {
		return Reject(account.Refuse(account.InvalidArgument, "%v", empty)), nil
	}
	return result, err
}

// build tells no session anything: a report is for people, so its figures must
// not excuse an agent's.
func (r *reporter) build(ctx context.Context, c *call, from, to time.Time) (*Report, error) {
	b := c.broker
	marks, err := b.Mark(ctx)
	if err != nil {
		return nil, err
	}
	built, err := report.Build(ctx, report.Subject{
		Ledger: b.Ledger, Snapshot: b.Seen, Now: b.Now, Marks: marks, Market: r.market(b), Progress: c.request.Progress,
	}, from, to)
	if err != nil {
		return nil, err
	}
	return &Report{*built, Common{Summary: strings.TrimSpace(built.Verdict.Headline + " " + built.Verdict.Caution)}}, nil
}
