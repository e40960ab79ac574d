package service

import (
	"cmp"
	"slices"
	"time"

	"attest/internal/ledger"
	"attest/internal/market"
)

// A timeSpan is a stretch of time. A zero from is the start of a run, and a zero to is now.
type timeSpan struct{ from, to time.Time }

// covers reports whether a span goes on from a moment. One of no length covers only its own.
func (s timeSpan) covers(moment time.Time) bool {
	if s.from.Equal(s.to) {
		return moment.Equal(s.from)
	}
	return !moment.Before(s.from) && (s.to.IsZero() || moment.Before(s.to))
}

// sharedPeriods gives the period over which to compare each account that can be compared.
// Live accounts share one, and replays another.
func sharedPeriods(accounts []ledger.Snapshot, asked timeSpan) map[string]timeSpan {
	periods := map[string]timeSpan{}
	for _, replays := range []bool{false, true} {
		var runs []namedSpan
		for _, s := range accounts {
			// An account that has yet to trade has no say, or opening one would end every comparison.
			reachesBack := !asked.from.IsZero() && s.State.Number > 1
			if replays == (s.State.Replay != nil) && (len(s.State.Traded) > 0 || reachesBack) {
				runs = append(runs, namedSpan{s.Name, runWithin(s, asked, reachesBack)})
			}
		}
		group := largestOverlap(runs)
		if len(group) == 1 && countRunning(runs) > 1 {
			continue // No two have any time in common.
		}
		shared := intersection(group)
		shared = timeSpan{cmp.Or(asked.from, shared.from), cmp.Or(asked.to, shared.to)}
		for _, run := range group {
			periods[run.name] = shared
		}
	}
	return periods
}

type namedSpan struct {
	name string
	timeSpan
}

// runWithin is the part of the period asked for in which an account ran. It ends before it starts if there is none.
func runWithin(s ledger.Snapshot, asked timeSpan, reachesBack bool) timeSpan {
	run := timeSpan{market.Latest(s.State.Started, asked.from), earlierEnd(s.Notes.Clock, asked.to)}
	if reachesBack {
		run.from = asked.from
	}
	return run
}

func earlierEnd(a, b time.Time) time.Time { return market.Earliest(cmp.Or(a, b), cmp.Or(b, a)) }

func countRunning(runs []namedSpan) (running int) {
	for _, run := range runs {
		if run.covers(run.from) {
			running++
		}
	}
	return running
}

// largestOverlap returns the most runs that have time in common.
func largestOverlap(runs []namedSpan) (largest []namedSpan) {
	// A replay whose clock has not moved would cut the others' period to nothing.
	hasNoLength := func(run namedSpan) bool { return run.from.Equal(run.to) }
	if moved := slices.DeleteFunc(slices.Clone(runs), hasNoLength); countRunning(moved) > 0 {
		runs = moved
	}
	for _, latest := range runs {
		group := slices.DeleteFunc(slices.Clone(runs), func(run namedSpan) bool { return !run.covers(latest.from) })
		if len(group) > len(largest) {
			largest = group
		}
	}
	return largest
}

func intersection(runs []namedSpan) (shared timeSpan) {
	for _, run := range runs {
		shared = timeSpan{market.Latest(shared.from, run.from), earlierEnd(shared.to, run.to)}
	}
	return shared
}
