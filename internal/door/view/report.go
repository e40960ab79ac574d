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
		p.coins(r)
		p.line("")
		p.line("equity: %s at the start, %s at the end", p.sum(r.StartEquity), p.sum(r.EndEquity))
		p.exposure(r)
		p.ratios(r)
		p.trading(r)
		p.closedTrades(r)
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
		{"holding at the same exposure", change(r.EquallyExposedHoldPct)},
		{"holding the " + p.asset() + "s traded", change(r.BasketPct)},
	})
	if r.Perpetuals != nil {
		p.line("%s", p.Faint("Holding pays no funding, and only that at the same exposure can be short or leveraged."))
	}
	if r.Stocks != nil {
		p.line("%s", p.Faint("Holding includes splits and dividends."))
	}
}

func (p *page) exposure(r *api.Report) {
	sides := ""
	if r.Perpetuals != nil && r.AverageExposurePct != nil && r.AverageShortPct != nil {
		long := r.AverageExposurePct.Sub(*r.AverageShortPct)
		sides = fmt.Sprintf(" (%s long, %s short)", long.Percent(), r.AverageShortPct.Percent())
	}
	p.line("average exposure: %s%s", percent(r.AverageExposurePct), sides)
}

func (p *page) coins(r *api.Report) {
	rows := [][]string{{strings.ToUpper(p.asset()), "TRADES", "P&L", "REALIZED", "FEES", "ITS PRICE"}}
	if r.Perpetuals != nil {
		rows[0] = slices.Insert(rows[0], len(rows[0])-1, "FUNDING PAID")
	}
	if r.Stocks != nil {
		rows[0] = append(rows[0][:len(rows[0])-1], "DIVIDENDS", "HOLDING IT")
	}
	for _, c := range r.Coins {
		pnl := unknown
		if c.PnL != nil {
			pnl = c.PnL.Cents()
		}
		cells := []string{
			Printable(c.Symbol.Coin()), fmt.Sprint(c.Trades), pnl, c.RealizedPnL.Cents(), c.Fees.Cents(),
		}
		if c.FundingPaid != nil {
			cells = append(cells, c.FundingPaid.Cents())
		}
		if c.Dividends != nil {
			cells = append(cells, c.Dividends.Cents())
		}
		rows = append(rows, append(cells, change(c.HoldPct)))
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
	if r.Stocks != nil {
		p.line("dividends: %s; splits: %d", p.sum(&r.Dividends), r.Splits)
	}
	if r.Perpetuals == nil {
		return
	}
	direction := "paid"
	if r.FundingPaid.IsNegative() {
		direction = "received"
	}
	p.line("funding: %s %s", p.sum(new(r.FundingPaid.Abs())), direction)
}

func (p *page) liquidations(perps *report.Perpetuals) {
	p.line("liquidations: %d", perps.Liquidations)
	for _, l := range perps.LatestLiquidations {
		p.line("  %s: a %sx %s of %s %s at %s, which lost %s", minute(l.Time), l.Leverage, Printable(string(l.Side)),
			l.Quantity.Grouped(), Printable(l.Symbol.Coin()), l.Price.Price(), p.sum(&l.MarginLost))
	}
}

func (p *page) closedTrades(r *api.Report) {
	if r.ClosedTrades == 0 {
		return
	}
	average := func(sum *money.Amount) string {
		if sum == nil {
			return "none"
		}
		return p.sum(sum)
	}
	p.line("average win: %s; average loss: %s; profit factor: %s",
		average(r.AverageWin), average(r.AverageLoss), figureOrWhy(r, "profit_factor", r.ProfitFactor))
}

func (p *page) ratios(r *api.Report) {
	if r.SharpeRatio == nil && r.Unknown["sharpe_ratio"] == r.Unknown["sortino_ratio"] {
		p.line("Sharpe and Sortino ratios: %s", figureOrWhy(r, "sharpe_ratio", nil))
		return
	}
	p.line("Sharpe ratio: %s; Sortino ratio: %s",
		figureOrWhy(r, "sharpe_ratio", r.SharpeRatio), figureOrWhy(r, "sortino_ratio", r.SortinoRatio))
}

func figureOrWhy(r *api.Report, name string, ratio *money.Amount) string {
	if ratio == nil {
		return unknown + " (" + Printable(r.Unknown[name]) + ")"
	}
	return ratio.Fixed(2)
}

func (p *page) conduct(r *api.Report) {
	if r.Perpetuals != nil {
		p.liquidations(r.Perpetuals)
	}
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
	// These are never shown as unknown, or have their reason beside them.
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
