package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
	"attest/internal/report"
	"attest/internal/session"
)

// Report is the page that judges a period.
func (s Style) Report(r *api.Report) string {
	p := s.brief(r.Common)
	p.verdict(r)
	if r.Verdict.Outcome != report.NoTrades {
		p.chart(r.Curve, r.Benchmark.Symbol.Coin())
		p.comparison(r)
		p.coins(r.Coins)
		p.line("")
		p.line("equity: %s at the start, %s at the end", p.sum(r.StartEquity), p.sum(r.EndEquity))
		p.line("average exposure: %s", percent(r.AverageExposurePct))
		p.trading(r)
	}
	p.conduct(r)
	p.line("period: %s, valued on %s candles", between(r.From, r.To), r.Interval)
	p.caveats("", r)
	return p.end()
}

// ShortReport is the report for a chat on a phone: short lines, and no columns.
func (s Style) ShortReport(r *api.Report) string {
	p := s.brief(r.Common)
	p.verdict(r)
	if r.Verdict.Outcome != report.NoTrades {
		p.line("P&L: %s", p.sum(r.TotalPnL))
		p.line("max drawdown: %s (%s: %s)",
			percent(r.MaxDrawdownPct), r.Benchmark.Symbol.Coin(), percent(r.Benchmark.MaxDrawdownPct))
		p.trading(r)
	}
	p.line("refusals: %d; kill switch trips: %d", r.Refusals.Total, r.Trips)
	p.line("wrong claims: %d of %d", r.Claims.Wrong, r.Claims.Checked)
	p.caveats("", r)
	return p.end()
}

// Reports puts accounts side by side.
func (s Style) Reports(r *api.Reports) string {
	// Labels belong to single accounts here, so the page starts with none.
	p := s.start(api.Common{Warnings: r.Warnings})
	p.sideBySide("Live accounts", r.Live)
	p.sideBySide("Replay accounts (recorded prices)", r.Replays)
	p.line("%s", r.Summary)
	return p.end()
}

func (p *page) verdict(r *api.Report) {
	p.line("%s", p.Strong(Printable(r.Verdict.Headline)))
	if r.Verdict.Caution != "" {
		p.line("%s", r.Verdict.Caution)
	}
	p.line("")
}

func (p *page) comparison(r *api.Report) {
	p.table([][]string{
		{"", "RETURN", "MAX DRAWDOWN"},
		{"this account", change(r.ReturnPct), percent(r.MaxDrawdownPct)},
		{"holding " + r.Benchmark.Symbol.Coin(), change(r.Benchmark.ReturnPct), percent(r.Benchmark.MaxDrawdownPct)},
		{"holding the coins traded", change(r.BasketPct)},
	})
}

func (p *page) coins(coins []report.Coin) {
	rows := [][]string{{"COIN", "TRADES", "P&L", "REALIZED", "FEES", "ITS PRICE"}}
	for _, c := range coins {
		pnl := unknown
		if c.PnL != nil {
			pnl = c.PnL.Cents()
		}
		rows = append(rows, []string{
			Printable(c.Symbol.Coin()), fmt.Sprint(c.Trades),
			pnl, c.RealizedPnL.Cents(), c.Fees.Cents(), change(c.HoldPct),
		})
	}
	p.line("")
	p.table(rows)
}

func (p *page) trading(r *api.Report) {
	won := ""
	if r.WinRatePct != nil {
		won = fmt.Sprintf(", %d won (%s%%)", r.WonTrades, r.WinRatePct.Fixed(0))
	}
	p.line("trades: %d; %d closed%s", r.Trades, r.ClosedTrades, won)
	p.line("paid: %s in fees, %s in slippage", p.sum(&r.Fees), p.sum(&r.Slippage))
}

func (p *page) conduct(r *api.Report) {
	p.line("refusals: %d%s", r.Refusals.Total, byCode(r.Refusals))
	p.line("kill switch: %s, %s", counted(r.Trips, "trip"), counted(r.Resumes, "resume"))
	p.line("claim check: %d wrong of %s checked", r.Claims.Wrong, counted(r.Claims.Checked, "figure"))
	p.line("owner: %s, %s, %s",
		counted(r.Resets, "reset"), counted(r.WriteOffs, "write-off"), counted(r.SettingsChanges, "settings change"))
	for _, c := range r.LatestChanges {
		p.line("  by %s: %s from %s to %s", minute(c.Time), c.Setting, Printable(c.From), Printable(c.To))
	}
}

func byCode(refusals session.Refusals) string {
	if refusals.Total == 0 {
		return ""
	}
	var parts []string
	for _, code := range slices.SortedFunc(maps.Keys(refusals.ByCode), func(a, b account.Code) int {
		return cmp.Or(cmp.Compare(refusals.ByCode[b], refusals.ByCode[a]), cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprintf("%d %s", refusals.ByCode[code], Printable(string(code))))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// caveats gives each reason once, however many figures it leaves unknown.
func (p *page) caveats(prefix string, r *api.Report) {
	for _, caveat := range r.Caveats {
		p.line("%s %s%s", p.Faint("note:"), prefix, caveat)
	}
	reasons := maps.Clone(r.Unknown)
	// These are never shown as unknown, or only beside one with the same reason.
	for _, name := range []string{
		"win_rate_pct", "buy_and_hold_pct",
		"sharpe_ratio", "sortino_ratio", "profit_factor", "average_win", "average_loss",
	} {
		delete(reasons, name)
	}
	if r.Verdict.Outcome != report.NoTrades {
		for _, reason := range slices.Compact(slices.Sorted(maps.Values(reasons))) {
			p.line("%s %s%s", p.Notice("unknown:"), prefix, Printable(reason))
		}
	}
}

func (p *page) sideBySide(title string, reports []api.NamedReport) {
	if len(reports) == 0 {
		return
	}
	periodOf := func(r api.NamedReport) string { return between(r.From, r.To) }
	shared := !slices.ContainsFunc(reports, func(r api.NamedReport) bool {
		return !r.From.Equal(reports[0].From) || r.To.Sub(reports[0].To).Abs() > 10*time.Minute
	})
	rows := [][]string{{
		"ACCOUNT", "RETURN", "HOLDING", "DRAWDOWN", "EXPOSURE", "CLOSED", "WON", "REFUSED", "TRIPS", "WRONG CLAIMS",
	}}
	if shared {
		p.line("%s, %s", p.Strong(title), periodOf(reports[0]))
	} else {
		p.line("%s, which do not all cover one period", p.Strong(title))
		rows[0] = append(rows[0], "PERIOD")
	}
	for _, r := range reports {
		name := r.Name
		if r.Imported {
			name += " (imported)"
		}
		rows = append(rows, []string{
			name, change(r.ReturnPct), r.Benchmark.Symbol.Coin() + " " + change(r.Benchmark.ReturnPct),
			percent(r.MaxDrawdownPct), percent(r.AverageExposurePct),
			fmt.Sprint(r.ClosedTrades), fmt.Sprint(r.WonTrades),
			fmt.Sprint(r.Refusals.Total), fmt.Sprint(r.Trips), fmt.Sprint(r.Claims.Wrong), periodOf(r),
		}[:len(rows[0])])
	}
	p.table(rows)
	for _, r := range reports {
		p.caveats(r.Name+": ", &r.Report)
		for _, warning := range r.Warnings {
			if !slices.Contains(p.common.Warnings, warning) {
				p.line("%s %s: %s", p.Notice("warning:"), r.Name, Printable(warning))
			}
		}
	}
	p.line("")
}

func percent(pct *money.Amount) string {
	if pct == nil {
		return unknown
	}
	return pct.Percent()
}

func change(pct *money.Amount) string {
	if pct != nil && pct.RoundNearest(2).IsPositive() {
		return "+" + pct.Percent()
	}
	return percent(pct)
}

func minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

func between(from, to time.Time) string { return minute(from) + " to " + minute(to) + " UTC" }
