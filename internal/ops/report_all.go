package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/ledger"
	"attest/internal/report"
)

// Reports is the answer of report_all. Each list is in order of return, best first.
type Reports struct {
	Live    []NamedReport `json:"live_accounts"`
	Replays []NamedReport `json:"replay_accounts"`
	Common
}

// A NamedReport is one account's report, without its curve.
type NamedReport struct {
	Name string `json:"name"`
	Report
}

func (r *reporter) all(ctx context.Context, c *call) (Result, error) {
	from, to := c.args.period()
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	accounts, err := c.broker.Ledger.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	result := &Reports{Live: []NamedReport{}, Replays: []NamedReport{}}
	for i, snapshot := range accounts {
		from, to := sharedPeriod(accounts, snapshot.State.Replay != nil, from, to)
		other := c.about(snapshot.Name, int64(i), int64(len(accounts)))
		built, err := r.build(ctx, other, from, to)
		if empty, ok := errors.AsType[report.EmptyPeriod](err); ok {
			c.warnings = append(c.warnings, fmt.Sprintf("Account %s is left out. %v", snapshot.Name, empty))
			continue
		} else if err != nil {
			return nil, err
		}
		other.annotate(ctx, built.Shared())
		built.Curve = nil
		if built.ReplayClock == nil {
			result.Live = append(result.Live, NamedReport{snapshot.Name, *built})
		} else {
			result.Replays = append(result.Replays, NamedReport{snapshot.Name, *built})
		}
	}
	slices.SortStableFunc(result.Live, byReturn)
	slices.SortStableFunc(result.Replays, byReturn)
	result.Common = summarize("Accounts compared: %d on live prices, %d on replays.", len(result.Live), len(result.Replays))
	return result, nil
}

// sharedPeriod fills in the ends of a period that were not given, with the time
// that the runs of all accounts of one kind cover. Replays may have none in common.
// An account that has yet to trade has no say, or opening one would end every comparison.
func sharedPeriod(accounts []ledger.Snapshot, replays bool, from, to time.Time) (time.Time, time.Time) {
	var start, end time.Time
	for _, s := range accounts {
		if replays != (s.State.Replay != nil) || len(s.State.Traded) == 0 {
			continue
		}
		if s.State.Started.After(start) {
			start = s.State.Started
		}
		if end.IsZero() || s.Notes.Clock.Before(end) {
			end = s.Notes.Clock
		}
	}
	start, end = cmp.Or(from, start), cmp.Or(to, end)
	if end.IsZero() || start.Before(end) {
		return start, end
	}
	return from, to
}

// about returns the same call for another account, which is one of several.
func (c *call) about(name string, index, count int64) *call {
	other := c.service.newCall(c.broker.Ledger, c.service.Settings(name), Request{Account: name, Session: c.request.Session})
	if show := c.request.Progress; show != nil {
		other.request.Progress = func(done, total int64) { show(index*total+done, count*total) }
	}
	return other
}

func byReturn(a, b NamedReport) int {
	switch {
	case a.ReturnPct != nil && b.ReturnPct != nil:
		return b.ReturnPct.Cmp(*a.ReturnPct)
	case a.ReturnPct != nil:
		return -1
	case b.ReturnPct != nil:
		return 1
	}
	return 0
}
