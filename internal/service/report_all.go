package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/report"
)

func reportAll(ctx context.Context, c call) (reply, error) {
	from, to := c.args.Period()
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	accounts, err := c.desk.Ledger.Accounts(ctx)
	if err != nil {
		return reply{}, err
	}
	result := &api.Reports{Live: []api.NamedReport{}, Replays: []api.NamedReport{}}
	var warnings []string
	for i, snapshot := range accounts {
		from, to := sharedPeriod(accounts, snapshot.State.Replay != nil, from, to)
		other := c.about(snapshot.Name, int64(i), int64(len(accounts)))
		built, books, err := other.buildReport(ctx, from, to)
		if empty, ok := errors.AsType[report.EmptyPeriod](err); ok {
			warnings = append(warnings, fmt.Sprintf("Account %s is left out. %v", snapshot.Name, empty))
			continue
		} else if err != nil {
			return reply{}, err
		}
		other.annotate(ctx, reply{result: built, books: books})
		built.Shrink()
		if named := (api.NamedReport{Name: snapshot.Name, Report: *built}); built.ReplayClock == nil {
			result.Live = append(result.Live, named)
		} else {
			result.Replays = append(result.Replays, named)
		}
	}
	slices.SortStableFunc(result.Live, byReturn)
	slices.SortStableFunc(result.Replays, byReturn)
	result.Common = summarize("Accounts compared: %d on live prices, %d on replays.",
		len(result.Live), len(result.Replays))
	return reply{result: result, warnings: warnings}, nil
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
func (c call) about(name string, index, count int64) call {
	request := api.Request{Account: name, Session: c.request.Session}
	other := c.service.newCall(c.desk.Ledger, c.service.Settings(name), request)
	if show := c.request.Progress; show != nil {
		other.request.Progress = func(done, total int64) { show(index*total+done, count*total) }
	}
	return other
}

func byReturn(a, b api.NamedReport) int {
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
