package view

import (
	"fmt"
	"slices"
	"strings"

	"attest/internal/api"
	"attest/internal/report"
)

// Reports puts accounts side by side.
func (s Style) Reports(r *api.Reports) string {
	// Labels belong to single accounts here, so the page starts with none.
	p := s.start(api.Common{Warnings: r.Warnings})
	p.sideBySide("Live accounts", r.Live)
	p.sideBySide("Replay accounts (recorded prices)", r.Replays)
	p.unranked(r.Unranked)
	p.line("%s", r.Summary)
	if r.Compared > 1 {
		const allowance = "The evidence allows for %d accounts being compared: all above that have traded."
		p.line("%s", p.Faint(fmt.Sprintf(allowance, r.Compared)))
	}
	return p.end()
}

func (p *page) sideBySide(title string, reports []api.NamedReport) {
	if len(reports) == 0 {
		return
	}
	p.line("%s, %s", p.Strong(title), between(reports[0].From, reports[0].To))
	rows := [][]string{{
		"ACCOUNT", "RETURN", "HOLDING", "DRAWDOWN", "EXPOSURE", "EVIDENCE",
		"CLOSED", "WON", "REFUSED", "TRIPS", "WRONG CLAIMS",
	}}
	hasPerps := slices.ContainsFunc(reports, func(r api.NamedReport) bool { return r.Perpetuals != nil })
	if hasPerps {
		rows[0] = append(rows[0], "LIQUIDATED")
	}
	for _, r := range reports {
		cells := []string{
			reportName(r), change(r.ReturnPct), benchmark(r), percent(r.MaxDrawdownPct), percent(r.AverageExposurePct),
			evidence(r.Verdict), fmt.Sprint(r.ClosedTrades), fmt.Sprint(r.WonTrades),
			fmt.Sprint(r.Refusals.Total), fmt.Sprint(r.Trips), fmt.Sprint(r.Claims.Wrong),
		}
		if r.Perpetuals != nil {
			cells = append(cells, fmt.Sprint(r.Liquidations))
		} else if hasPerps {
			cells = append(cells, "-")
		}
		rows = append(rows, cells)
	}
	p.table(rows)
	for _, r := range reports {
		p.remarks(r)
	}
	p.line("")
}

func (p *page) unranked(reports []api.UnrankedReport) {
	if len(reports) == 0 {
		return
	}
	p.line("%s, each over its own period", p.Strong("Not ranked"))
	rows := [][]string{{"ACCOUNT", "RETURN", "HOLDING", "EVIDENCE", "PERIOD", "WHY"}}
	for _, r := range reports {
		name := reportName(r.NamedReport)
		if r.ReplayClock != nil {
			name += " (replay)"
		}
		rows = append(rows, []string{
			name, change(r.ReturnPct), benchmark(r.NamedReport), evidence(r.Verdict),
			between(r.From, r.To), Printable(r.Reason),
		})
	}
	p.table(rows)
	for _, r := range reports {
		p.remarks(r.NamedReport)
	}
	p.line("")
}

func (p *page) remarks(r api.NamedReport) {
	p.caveats(r.Name+": ", &r.Report)
	for _, warning := range r.Warnings {
		if !slices.Contains(p.common.Warnings, warning) {
			p.line("%s %s: %s", p.Notice("warning:"), r.Name, Printable(warning))
		}
	}
}

func reportName(r api.NamedReport) string {
	name := r.Name
	if r.Market != "" {
		name += " (" + Printable(string(r.Market)) + ")"
	}
	if r.Imported {
		name += " (imported)"
	}
	return name
}

func benchmark(r api.NamedReport) string {
	return r.Benchmark.Symbol.Coin() + " " + change(r.Benchmark.ReturnPct)
}

func evidence(v report.Verdict) string {
	return Printable(strings.ReplaceAll(string(v.Evidence), "_", " "))
}
