package view

import (
	"cmp"
	"fmt"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
)

func roundingNote(currency account.Currency) string {
	return "Shown rounded (" + string(currency) + " to 2 decimals, quantities to 8); the ledger keeps every digit."
}

// Status is the page that describes an account.
func (s Style) Status(r *api.Portfolio) string {
	p := s.start(r.Common)
	p.heading(r.Performance)
	p.line("cash: %s", p.sum(&r.Cash))
	if !r.ReservedCash.IsZero() {
		p.line("  of which reserved for open orders: %s", p.sum(&r.ReservedCash))
	}
	p.positions(r.Positions)
	if len(r.OpenOrders) > 0 {
		p.line("open orders:")
	}
	for _, order := range r.OpenOrders {
		said := append([]string{order.Request}, p.timesOf(order)...)
		p.line("  order %s: %s", *order.OrderID, strings.Join(said, "; "))
	}
	p.line("total equity: %s (started with %s)", p.Strong(p.sum(r.Equity)), r.StartingBalance.Cents())
	p.performance(r.Performance)
	p.limits(r.Limits)
	p.today(r.Today)
	p.killSwitch(r.KillSwitch, r.Today)
	p.paperMode(r.PaperMode)
	if r.Equity == nil {
		p.line("marks: incomplete, so equity is unknown")
	} else {
		p.line("marks: %s", p.markedAt())
	}
	p.hours()
	return p.end() + s.Faint(roundingNote(r.Currency())) + "\n"
}

// PnL is the page that describes how an account has done.
func (s Style) PnL(r *api.PnL) string {
	p := s.start(r.Common)
	p.heading(r.Performance)
	p.performance(r.Performance)
	p.today(r.Today)
	return p.end() + s.Faint(roundingNote(r.Currency())) + "\n"
}

func (p *page) heading(r api.Performance) {
	title := "attest paper account"
	if p.common.Market != "" {
		title = "attest paper " + string(p.common.Market) + " account"
	}
	if p.common.Account != "" {
		title += fmt.Sprintf(" %q", p.common.Account)
	}
	if r.Run > 1 {
		title += fmt.Sprintf(", run %d", r.Run)
	}
	p.line("%s (source: attest ledger, as of %s)", p.Strong(title), timestamp(r.AsOf))
}

func (p *page) markedAt() string {
	if p.common.ReplayClock != nil {
		return "replay close"
	}
	if p.common.Market == account.Perps {
		return "live mark"
	}
	if hours := p.common.Hours; hours != nil && !hours.Open {
		return basisName(account.LastClose)
	}
	return "live bid"
}

func basisName(basis account.PriceBasis) string { return strings.ReplaceAll(string(basis), "_", " ") }

func (p *page) hours() {
	switch hours := p.common.Hours; {
	case hours == nil:
	case hours.Open:
		p.line("market: open until %s", timestamp(hours.NextClose))
	default:
		p.line("market: closed until %s", timestamp(hours.NextOpen))
	}
}

// timesOf says when a stock's open order can trade, if it has to wait for the market, and when it lapses.
func (p *page) timesOf(o api.Order) (times []string) {
	switch isClosed := p.common.Hours != nil && !p.common.Open; {
	case o.TradesAt.IsZero():
	case o.LimitPrice.IsZero() && o.StopPrice.IsZero():
		times = append(times, "trades at "+timestamp(o.TradesAt))
	case isClosed && !o.TradesAt.Before(p.common.NextOpen):
		times = append(times, "can trade from "+timestamp(o.TradesAt))
	}
	if !o.ExpiresAt.IsZero() {
		times = append(times, "lapses at "+timestamp(o.ExpiresAt))
	}
	return times
}

func (p *page) positions(positions []api.Position) {
	if len(positions) == 0 {
		p.line("positions: none")
		return
	}
	p.line("positions:")
	for _, held := range positions {
		marked := "no live price"
		if held.Mark != nil {
			unrealized := p.signed(held.UnrealizedPnL, held.UnrealizedPnL.Cents())
			marked = fmt.Sprintf("mark %s (%s), value %s, unrealized %s",
				held.Mark.Price(), cmp.Or(basisName(held.PriceBasis), p.markedAt()), held.Value.Cents(), unrealized)
		}
		if held.Perpetual == nil {
			p.line("  %s: %s @ avg %s, %s", held.Symbol, held.Quantity.Quantity(), held.AvgCost.Price(), marked)
			continue
		}
		p.line("  %s: %s %s @ avg %s, %s",
			held.Symbol, held.Side, held.Quantity.Quantity(), held.AvgCost.Price(), marked)
		p.margin(held.Perpetual)
	}
}

func (p *page) margin(held *api.Perpetual) {
	liquidation := "none"
	if !held.LiquidationPrice.IsZero() {
		liquidation = held.LiquidationPrice.Price()
	}
	p.line("    leverage %sx, margin %s, liquidation price %s, funding paid %s",
		held.Leverage, held.Margin.Cents(), liquidation, held.FundingPaid.Cents())
}

func (p *page) performance(r api.Performance) {
	total := p.sum(r.TotalPnL)
	if r.ReturnPct != nil {
		total += " (" + r.ReturnPct.Percent() + ")"
	}
	p.line("realized P&L: %s", p.signed(&r.RealizedPnL, p.sum(&r.RealizedPnL)))
	p.line("unrealized P&L: %s", p.signed(r.UnrealizedPnL, p.sum(r.UnrealizedPnL)))
	p.line("total P&L: %s", p.signed(r.TotalPnL, total))
	p.line("fees paid: %s", p.sum(&r.Fees))
	if r.FundingPaid != nil {
		p.line("funding paid: %s", p.sum(r.FundingPaid))
	}
	if r.Dividends != nil {
		p.line("dividends: %s", p.sum(r.Dividends))
	}
	p.line("trades: %d (%s, %s)", r.Trades, counted(r.Buys, "buy"), counted(r.Sells, "sell"))
}

func (p *page) limits(l api.Limits) {
	p.line("limits: max order %s, max daily loss %s", p.sum(&l.MaxOrderNotional), p.sum(&l.MaxDailyLoss))
	if !l.MaxLeverage.IsZero() {
		p.line("  max leverage: %sx", l.MaxLeverage)
	} else if l.MaxOrderExemptsSells {
		p.line("  sells of any size pass")
	}
	if l.MaxPositionNotional != nil {
		p.line("  max in one %s: %s", p.asset(), p.sum(l.MaxPositionNotional))
	}
	if l.AllowedSymbols != nil {
		p.line("  %ss allowed: %s", p.asset(), cmp.Or(strings.Join(account.Coins(l.AllowedSymbols), ", "), "none"))
	}
	if l.MaxOrdersPerDay != nil {
		p.line("  max %s a day: %d (%d so far)", p.common.Market.Wording().Counted, *l.MaxOrdersPerDay, *l.OrdersToday)
	}
	if l.MaxDrawdownPct != nil {
		p.line("  max drawdown: %s%% from the peak (%s)", l.MaxDrawdownPct, p.sum(l.PeakEquity))
	}
}

func (p *page) today(t api.Today) {
	switch {
	case t.StartEquity != nil:
		p.line("today (%s): started at %s, change %s", t.Date, p.sum(t.StartEquity), p.signed(t.PnL, p.sum(t.PnL)))
	case t.Resumes > 0:
		p.line("today (%s): no order since the resume, so no starting equity recorded", t.Date)
	default:
		p.line("today (%s): no starting equity recorded yet", t.Date)
	}
}

func (p *page) paperMode(mode api.PaperMode) {
	state := "on"
	if !mode.On {
		state = p.Bad("OFF")
	}
	p.line("paper mode: %s; %s", state, Printable(mode.Guarding))
}

func (p *page) killSwitch(k api.KillSwitch, t api.Today) {
	state := "off"
	if k.Tripped {
		state = p.Bad("TRIPPED") + ", so " + p.common.Market.Wording().Adding + " are refused: " + *k.Reason
	}
	if t.Resumes > 0 {
		state += fmt.Sprintf(" (%s by the owner today)", counted(int64(t.Resumes), "resume"))
	}
	p.line("kill switch: %s", state)
}
