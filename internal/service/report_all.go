package service

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/report"
)

func reportAll(ctx context.Context, c call) (reply, error) {
	var asked timeSpan
	asked.from, asked.to = c.args.Period()
	pattern := c.args.Text("match")
	if _, err := path.Match(pattern, ""); err != nil {
		c.args.Fail("match must be a pattern of account names, such as grid-*.")
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	accounts, unreadable, err := c.desk.Ledger.ReadableAccounts(ctx)
	if err != nil {
		return reply{}, err
	}
	if pattern != "" {
		matches := func(name string) bool {
			matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
			return matched
		}
		accounts = slices.DeleteFunc(accounts, func(s ledger.Snapshot) bool { return !matches(s.Name) })
		unreadable = slices.DeleteFunc(unreadable, func(u ledger.Unreadable) bool { return !matches(u.Name) })
		if len(accounts)+len(unreadable) == 0 {
			return rejected(account.Refuse(account.InvalidArgument, "No account's name matches %q.", pattern)), nil
		}
	}

	var entrants []entrant
	warnings := warnOfUnreadable(unreadable)
	periods := sharedPeriods(accounts, asked)
	for i, snapshot := range accounts {
		e, err := c.about(snapshot.Name, int64(i), int64(len(accounts))).enter(ctx, snapshot, periods, asked)
		if empty, ok := errors.AsType[report.EmptyPeriod](err); ok {
			warnings = append(warnings, fmt.Sprintf("Account %s is left out. %v", snapshot.Name, empty))
			continue
		} else if report.IsDamage(err) {
			warnings = append(warnings, warnOfUnreadable([]ledger.Unreadable{{Name: snapshot.Name, Cause: err}})...)
			continue
		} else if err != nil {
			return reply{}, err
		}
		entrants = append(entrants, e)
	}
	return reply{result: compareAccounts(entrants), warnings: warnings}, nil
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

// An entrant is an account in a comparison.
type entrant struct {
	api.NamedReport
	// traded is set if it has traded in its run, or held a coin in the period.
	traded bool
	// shares is set if its report was made for the period that its kind shares.
	shares bool
}

// enter reports on an account over the period that it shares with others, or else over its own.
func (c call) enter(
	ctx context.Context, s ledger.Snapshot, periods map[string]timeSpan, asked timeSpan,
) (entrant, error) {
	period, shares := periods[s.Name]
	if !shares {
		period = asked
	}
	built, books, err := c.buildReport(ctx, period.from, period.to)
	if err != nil {
		return entrant{}, err
	}
	c.annotate(ctx, reply{result: built, books: books})
	built.Shrink()
	return entrant{
		NamedReport: api.NamedReport{Name: s.Name, Report: *built},
		traded:      len(s.State.Traded) > 0 || len(built.Coins) > 0,
		shares:      shares,
	}, nil
}

func compareAccounts(entrants []entrant) *api.Reports {
	// Any account that traded could have been the lucky one, ranked or not.
	var compared int
	for _, e := range entrants {
		if e.traded {
			compared++
		}
	}
	result := &api.Reports{
		Live: []api.NamedReport{}, Replays: []api.NamedReport{}, Unranked: []api.UnrankedReport{}, Compared: compared,
	}
	for _, e := range entrants {
		e.Verdict = e.Verdict.Among(compared)
		e.Summary = verdictSummary(e.Verdict)
		switch reason := whyUnranked(e, entrants); {
		case reason != "":
			result.Unranked = append(result.Unranked, api.UnrankedReport{NamedReport: e.NamedReport, Reason: reason})
		case e.ReplayClock == nil:
			result.Live = append(result.Live, e.NamedReport)
		default:
			result.Replays = append(result.Replays, e.NamedReport)
		}
	}
	slices.SortStableFunc(result.Live, byReturn)
	slices.SortStableFunc(result.Replays, byReturn)
	result.Common = summarize("%s", comparisonSummary(result))
	return result
}

// whyUnranked is empty for an account that traded, and ran for all of the period that its rivals cover.
func whyUnranked(e entrant, all []entrant) string {
	isReplay := e.ReplayClock != nil
	ranLonger := func(rival entrant) bool {
		// Live accounts all run until now, which moves on while the reports are made.
		return rival.traded && rival.shares && (rival.ReplayClock != nil) == isReplay &&
			(rival.From.Before(e.From) || isReplay && rival.To.After(e.To))
	}
	switch {
	case !e.traded:
		return "it has not traded"
	case !e.shares && e.From.Equal(e.To):
		return "its clock has not moved"
	case !e.shares:
		return "it ran at another time"
	case slices.ContainsFunc(all, ranLonger):
		return "it ran for only part of the period"
	}
	return ""
}

func byReturn(a, b api.NamedReport) int { return report.BestFirst(a.ReturnPct, b.ReturnPct) }

func comparisonSummary(r *api.Reports) string {
	text := fmt.Sprintf("Accounts compared: %d on live prices, %d on replays.", len(r.Live), len(r.Replays))
	if len(r.Unranked) > 0 {
		text += fmt.Sprintf(" Not ranked: %d.", len(r.Unranked))
	}
	return text + aboutTheBest("live prices", r.Live, r.Compared) + aboutTheBest("replays", r.Replays, r.Compared)
}

func aboutTheBest(kind string, ranked []api.NamedReport, compared int) string {
	if len(ranked) < 2 || ranked[0].ReturnPct == nil {
		return ""
	}
	allowing := fmt.Sprintf(", allowing for the %d accounts that traded", compared)
	finding := map[report.Evidence]string{
		report.Edge:      "and it shows evidence of skill" + allowing,
		report.NoEdge:    "but it shows no edge" + allowing,
		report.TooLittle: "but there is too little to tell skill from luck",
	}[ranked[0].Verdict.Evidence]
	return fmt.Sprintf(" The best return on %s is that of %s, %s.", kind, ranked[0].Name, finding)
}
