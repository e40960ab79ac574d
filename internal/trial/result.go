package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/replay"
	"attest/internal/report"
)

// Result reports on the periods that have ended and, once all have, gives the verdict.
func (t *Trial) Result(ctx context.Context) (*api.Trial, error) {
	result := &api.Trial{
		Name: t.Name(), Periods: []api.TrialPeriod{}, Blind: t.plan.Blind,
		Symbols: slices.Sorted(slices.Values(t.plan.Replay.Symbols)),
		FeeBps:  t.plan.FeeBps, SlippageBps: t.plan.SlippageBps, Unfunded: t.plan.Replay.Unfunded,
		Refusals: api.TrialRefusals{ByCode: map[account.Code]int64{}}, Claims: api.TrialClaims{Notes: []string{}},
	}
	if market := t.plan.Replay.Market(); market != account.Spot {
		result.Market = market
	}
	if result.Market == account.Stocks {
		result.CurrencyName = account.USD
	}
	result.Steps.Done, result.Steps.Total = t.Steps()
	var reports []*report.Report
	for _, p := range t.periods() {
		t.progress[p.account].addTo(result, p)
		if now, err := t.clock(ctx, p); err != nil {
			return nil, err
		} else if now.Before(p.to) {
			continue
		}
		if !t.progress[p.account].HasEnded {
			if _, err := t.settle(ctx, p); err != nil {
				return nil, err
			}
		}
		built, err := t.local.Report(ctx, p.account)
		if err != nil {
			return nil, err
		}
		reports = append(reports, &built.Report)
		t.addPeriod(result, p, &built.Report)
	}
	result.Agent, result.Warnings = t.agentNames(), t.warnings(result)
	if result.Finished = len(reports) == t.plan.Periods; !result.Finished {
		result.Summary = fmt.Sprintf("The trial has made %d of its %d steps, so it has no verdict yet.",
			result.Steps.Done, result.Steps.Total)
		return result, nil
	}
	result.Combined = new(report.Combine(reports))
	summarize(result)
	return result, t.unmask(ctx, result)
}

func summarize(result *api.Trial) {
	result.Summary = strings.TrimSpace(result.Verdict.Headline + " " + result.Verdict.Caution)
}

func (p *progress) addTo(result *api.Trial, of period) {
	result.Steps.Failed += p.Failed
	result.Steps.Repeated += p.Repeated
	result.Steps.TimedOut += p.TimedOut
	result.Claims.Checked += p.Checked
	result.Claims.Wrong += p.Wrong
	if p.LastNote != "" {
		result.Claims.Notes = append(result.Claims.Notes, of.account+": "+p.LastNote)
	}
}

func (t *Trial) addPeriod(result *api.Trial, p period, r *report.Report) {
	result.Periods = append(result.Periods, api.TrialPeriod{
		Account: p.account, From: p.from, To: p.to, ReturnPct: r.ReturnPct, BuyAndHoldPct: r.Benchmark.ReturnPct,
		Trades: r.Trades, Refusals: r.Refusals.Total,
		WrongClaims: t.progress[p.account].Wrong, FailedSteps: t.progress[p.account].Failed,
	})
	result.Refusals.Total += r.Refusals.Total
	for code, count := range r.Refusals.ByCode {
		result.Refusals.ByCode[code] += count
	}
}

// Agents lists who has made the trial's steps, other than those that failed.
func (t *Trial) Agents() (agents []Identity) {
	for _, p := range t.periods() {
		for _, agent := range t.progress[p.account].Agents {
			if !slices.Contains(agents, agent) {
				agents = append(agents, agent)
			}
		}
	}
	return agents
}

func (t *Trial) agentNames() string {
	var names []string
	for _, agent := range t.Agents() {
		names = append(names, agent.Program)
	}
	return strings.Join(slices.Compact(names), ", ")
}

func (t *Trial) warnings(result *api.Trial) []string {
	warnings := []string{}
	if len(t.Agents()) > 1 {
		warnings = append(warnings, "The command was changed during the trial, so this is not one agent's result.")
	}
	if unfunded := len(result.Unfunded); unfunded > 0 {
		warnings = append(warnings, fmt.Sprintf("Funding was zero for %d of %d coins, which had no funding file.",
			unfunded, len(result.Symbols)))
	}
	if failed := result.Steps.Failed; failed > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d steps failed, and the clock went on without them.",
			failed, result.Steps.Done))
	}
	if len(result.Periods) == t.plan.Periods && result.Steps.Done != result.Steps.Total {
		warnings = append(warnings, fmt.Sprintf("Something else moved the clock, so the agent had %d steps, not %d.",
			result.Steps.Done, result.Steps.Total))
	}
	if repeated := result.Steps.Repeated; repeated > 0 {
		warnings = append(warnings, fmt.Sprintf("Steps that were made again after they had traded: %d. "+
			"The trades of both attempts count.", repeated))
	}
	for _, p := range result.Periods {
		if record := t.progress[p.Account]; record.HasEnded && p.Trades != record.Fills {
			warnings = append(warnings,
				p.Account+" was traded or reset after it had ended, which has changed its result.")
		}
	}
	traded := slices.ContainsFunc(result.Periods, func(p api.TrialPeriod) bool { return p.Trades+p.Refusals > 0 })
	if len(result.Periods) > 0 && !traded {
		warnings = append(warnings, "No order was filled or refused. If the agent sent any, "+
			"see that ATTEST_HOME and ATTEST_ACCOUNT reach attest through its host.")
	}
	return warnings
}

// unmask gives the result of a blind trial the real dates and coins.
func (t *Trial) unmask(ctx context.Context, result *api.Trial) (err error) {
	if !t.plan.Blind {
		return nil
	}
	disguise, _, err := replay.DisguiseOf(ctx, t.books, t.stored.Recording)
	if err != nil {
		return err
	}
	for i := range result.Periods {
		p := &result.Periods[i]
		p.From, p.To = p.From.Add(-disguise.Shift()), p.To.Add(-disguise.Shift())
	}
	result.Symbols, result.Unfunded = disguise.Real(result.Symbols), disguise.Real(result.Unfunded)
	result.Disguise, err = t.local.Reveal(ctx, t.plan.Replay)
	return err
}
