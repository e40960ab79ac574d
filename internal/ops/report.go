package ops

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/market"
	"attest/internal/report"
)

const (
	// candleBudget is how long one account's report waits for an exchange's
	// candles in all. It leaves room for settling inside a host's deadline.
	candleBudget = 12 * time.Second
	// krakenDepth is a little under the 720 candles of any length that Kraken keeps.
	krakenDepth = 700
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

func (a *arguments) period() (from, to time.Time) {
	if from, to = a.moment("from"), a.moment("to"); !to.IsZero() && !from.Before(to) {
		a.fail("from must be before to.")
	}
	return from, to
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
		Ledger: b.Ledger, Snapshot: b.Seen, Now: b.Now, Marks: marks, Market: r.market(*b), Progress: c.request.Progress,
	}, from, to)
	if err != nil {
		return nil, err
	}
	return &Report{*built, Common{Summary: strings.TrimSpace(built.Verdict.Headline + " " + built.Verdict.Caution)}}, nil
}

// A candleOrigin is what decides whose candles a coin gets.
type candleOrigin struct {
	feed  *market.Feed
	venue string
}

// market works on a copy of the broker. A broker keeps to the venue of each coin
// that it holds, and this copy goes on holding every coin that was ever filled.
func (r *reporter) market(b broker.Broker) report.Market {
	if b.Seen.State.Replay != nil || b.Settings.Broken != nil {
		return report.Market{Quotes: b.Quotes, Candles: report.Uncached(b.EachPage)}
	}
	filled := maps.Clone(b.Seen.State.Positions)
	b.Seen.State.Positions, b.Seen.Notes.Marks = filled, nil
	m := report.Market{
		Quotes: b.Quotes,
		Candles: r.candles.Reader(within(candleBudget, b.EachPage), func(symbol account.Symbol) any {
			return candleOrigin{b.Feed, cmp.Or(filled[symbol].Source, b.Settings.Sources[0])}
		}),
		Filled: func(fill account.Filled) {
			filled[fill.Order.Symbol] = account.Position{Source: fill.Origin().Source, Price: fill.Price}
		},
	}
	if slices.Equal(b.Settings.Sources, []string{"kraken"}) {
		m.Depth = krakenDepth
	}
	return m
}

// within lets a pager use up a budget of time, over all its calls.
func within(budget time.Duration, pages report.Pager) report.Pager {
	return func(ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page)) error {
		ctx, cancel := context.WithTimeout(ctx, budget)
		defer cancel()
		began := time.Now()
		err := pages(ctx, symbol, interval, from, to, use)
		if budget -= time.Since(began); err != nil && budget <= 0 {
			return errors.New("the exchanges were too slow; try a shorter period")
		}
		return err
	}
}
