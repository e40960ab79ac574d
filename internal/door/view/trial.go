package view

import (
	"fmt"
	"strconv"
	"strings"

	"attest/internal/api"
	"attest/internal/session"
)

// Trial shows one trial: the verdict, then each period.
func (s Style) Trial(t *api.Trial) string {
	p := s.start(t.Common)
	if t.Finished {
		p.line("%s", p.Strong(Printable(t.Verdict.Headline)))
		if t.Verdict.Caution != "" {
			p.line("%s", t.Verdict.Caution)
		}
	} else {
		p.line("%s Unless it is still running, run it again to go on.", t.Summary)
	}
	p.trialPeriods(t)
	p.line("")
	if t.Finished {
		p.line("holding each period at its own average exposure (%s over all): %s a period",
			percent(t.AverageExposurePct), change(t.EquallyExposedHoldPct))
		p.line("worst drawdown: %s; fees: %s; changes of position: %d",
			percent(t.MaxDrawdownPct), p.sum(&t.Fees), t.PositionChanges)
		if t.Liquidated != nil {
			p.line("funding paid: %s; liquidations: %d, which lost %s",
				p.sum(t.FundingPaid), t.Liquidations, p.sum(&t.MarginLost))
		}
		if t.Dividends != nil {
			p.line("dividends: %s", p.sum(t.Dividends))
		}
	}
	p.line("steps: %d, of which %d failed%s", t.Steps.Done, t.Steps.Failed, timedOut(t.Steps))
	p.line("refused orders: %d%s", t.Refusals.Total, byCode(session.Refusals{
		Total: t.Refusals.Total, ByCode: t.Refusals.ByCode,
	}))
	p.line("wrong claims: %d of %d checked", t.Claims.Wrong, t.Claims.Checked)
	if n := len(t.Claims.Notes); n > 0 {
		p.line("  the last, in %s", Printable(t.Claims.Notes[n-1]))
	}
	if t.Disguise != nil {
		var names []string
		for _, coin := range t.Disguise.Coins {
			names = append(names, coin.Symbol.Coin()+" as "+coin.ShownAs.Coin())
		}
		p.line("blind: the agent saw %s, at other prices and %d weeks later",
			strings.Join(names, ", "), t.Disguise.ShiftWeeks)
	} else if t.Blind {
		p.line("blind: the dates are made up until the trial has finished")
	}
	return p.end()
}

func (p *page) trialPeriods(t *api.Trial) {
	if len(t.Periods) == 0 {
		return
	}
	rows := [][]string{{"ACCOUNT", "FROM (UTC)", "TO", "RETURN", "HOLDING", "TRADES", "REFUSED", "WRONG", "FAILED"}}
	for _, period := range t.Periods {
		rows = append(rows, []string{
			period.Account, minute(period.From), minute(period.To), change(period.ReturnPct),
			change(period.BuyAndHoldPct), fmt.Sprint(period.Trades), fmt.Sprint(period.Refusals),
			strconv.Itoa(period.WrongClaims), strconv.Itoa(period.FailedSteps),
		})
	}
	if t.Finished && len(t.Periods) > 1 {
		rows = append(rows, []string{"average", "", "", change(t.ReturnPct), change(t.BuyAndHoldPct)})
	}
	p.line("")
	p.table(rows)
}

func timedOut(steps api.TrialSteps) string {
	if steps.TimedOut == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d timed out)", steps.TimedOut)
}

// Trials sets trials side by side.
func (s Style) Trials(all *api.Trials) string {
	p := s.start(all.Common)
	if len(all.Trials)+len(all.Warnings) == 0 {
		p.line("There are no trials yet. `attest demo --trial` shows one, and `attest trial --help` how to run one.")
		return p.end()
	}
	rows := [][]string{
		{"TRIAL", "EVIDENCE", "PERIODS", "RETURN", "SAME EXPOSURE", "HOLDING", "TRADES", "REFUSED", "WRONG", "FAILED"},
	}
	var unfinished []string
	for _, t := range all.Trials {
		if !t.Finished {
			unfinished = append(unfinished, fmt.Sprintf("%s (%d of %d steps)", t.Name, t.Steps.Done, t.Steps.Total))
			continue
		}
		rows = append(rows, []string{
			t.Name, evidence(t.Verdict), strconv.Itoa(len(t.Periods)), change(t.ReturnPct),
			change(t.EquallyExposedHoldPct), change(t.BuyAndHoldPct), fmt.Sprint(t.Trades),
			fmt.Sprint(t.Refusals.Total), strconv.Itoa(t.Claims.Wrong), strconv.Itoa(t.Steps.Failed),
		})
	}
	if finished := len(rows) - 1; finished > 0 {
		p.table(rows)
		p.line("%s", p.Faint("Returns are the average of a period."+allowance(finished)))
	}
	if unfinished != nil {
		p.line("not finished: %s", strings.Join(unfinished, ", "))
	}
	return p.end()
}

func allowance(compared int) string {
	if compared == 1 {
		return ""
	}
	return fmt.Sprintf(" The evidence allows for %d trials being compared.", compared)
}

// Revealed shows what a blind replay hides.
func (s Style) Revealed(r *api.Revealed) string {
	p := s.start(api.Common{})
	p.line("%s", r.Summary)
	asset := "COIN"
	if len(r.Coins) > 0 {
		asset = strings.ToUpper(r.Coins[0].Symbol.Market().Wording().Asset)
	}
	rows := [][]string{{"SHOWN AS", asset, "PRICES TIMES", "VOLUMES TIMES"}}
	for _, coin := range r.Coins {
		rows = append(rows, []string{
			coin.ShownAs.Coin(), coin.Symbol.Coin(), coin.PriceFactor.String(), coin.VolumeFactor.String(),
		})
	}
	p.table(rows)
	return p.end()
}
