package trial

import (
	"context"
	"fmt"
	"slices"

	"attest/internal/api"
	"attest/internal/report"
)

// Compare sets trials side by side. Among many, one looks good by luck, so each verdict allows for the number.
func Compare(ctx context.Context, trials []*Trial) (*api.Trials, error) {
	compared := &api.Trials{Common: api.Common{Warnings: []string{}}}
	var finished, unfinished []api.Trial
	for _, t := range trials {
		switch result, err := t.Result(ctx); {
		case report.IsDamage(err):
			compared.Warnings = append(compared.Warnings, fmt.Sprintf("Trial %s is left out: %v.", t.Name(), err))
		case err != nil:
			return nil, err
		case result.Finished:
			finished = append(finished, *result)
		default:
			unfinished = append(unfinished, *result)
		}
	}
	for i := range finished {
		finished[i].Verdict = finished[i].Verdict.Among(len(finished))
		summarize(&finished[i])
	}
	if slices.ContainsFunc(finished, func(t api.Trial) bool { return !areAlike(t, finished[0]) }) {
		compared.Warnings = append(compared.Warnings,
			"These trials did not all have the same coins, periods and costs, "+
				"so they are listed by name, and their returns cannot be compared.")
	} else {
		slices.SortStableFunc(finished, byReturn)
	}
	compared.Trials = append(append([]api.Trial{}, finished...), unfinished...)
	compared.Summary = fmt.Sprintf("Trials: %d finished, %d not.", len(finished), len(unfinished))
	return compared, nil
}

func areAlike(a, b api.Trial) bool {
	sameTime := func(a, b api.TrialPeriod) bool { return a.From.Equal(b.From) && a.To.Equal(b.To) }
	return slices.Equal(a.Symbols, b.Symbols) && slices.EqualFunc(a.Periods, b.Periods, sameTime) &&
		a.FeeBps.Equal(b.FeeBps) && a.SlippageBps.Equal(b.SlippageBps) && slices.Equal(a.Unfunded, b.Unfunded)
}

func byReturn(a, b api.Trial) int { return report.BestFirst(a.ReturnPct, b.ReturnPct) }
