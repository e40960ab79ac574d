package report

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// mostListed is how many changes of settings, or liquidations, are listed. All are counted.
const mostListed = 20

// withLatest puts an item first in a new list, so that a copy of the old one stays as it was.
func withLatest[T any](list []T, latest T) []T {
	return append([]T{latest}, list[:min(len(list), mostListed-1)]...)
}

// Trading counts a period's fills. Each that reduces a position is a closed trade, as is a write-off.
type Trading struct {
	Trades       int64        `json:"trades"`
	ClosedTrades int64        `json:"closed_trades"`
	WonTrades    int64        `json:"won_trades"`
	Fees         money.Amount `json:"fees"`
	Slippage     money.Amount `json:"slippage"`
}

func (t *Trading) add(fill account.Filled, effect effect) {
	t.Trades++
	t.Fees, t.Slippage = t.Fees.Add(fill.Fee), t.Slippage.Add(effect.slippage)
}

func (t *Trading) close(result money.Amount) {
	t.ClosedTrades++
	if result.IsPositive() {
		t.WonTrades++
	}
}

// Conduct counts what the kill switch and the owner did in a period.
type Conduct struct {
	Trips           int64 `json:"trips"`
	Resumes         int64 `json:"resumes"`
	Resets          int64 `json:"resets"`
	WriteOffs       int64 `json:"write_offs"`
	SettingsChanges int64 `json:"settings_changes"`
	// LatestChanges are newest first.
	LatestChanges []Change `json:"latest_settings_changes"`
}

// A Change is a setting that differed from one order to the next. Its time is
// that of the second order.
type Change struct {
	Time    time.Time `json:"time"`
	Setting string    `json:"setting"`
	From    string    `json:"from"`
	To      string    `json:"to"`
}

func (c *Conduct) compare(was, is account.Terms, at time.Time) {
	changed := func(setting, from, to string) {
		if from != to {
			c.SettingsChanges++
			c.LatestChanges = withLatest(c.LatestChanges, Change{at, setting, from, to})
		}
	}
	amount := func(setting string, from, to money.Amount) {
		if !from.Equal(to) {
			changed(setting, from.String(), to.String())
		}
	}
	optional := func(setting string, from, to money.Amount) {
		if !from.Equal(to) {
			changed(setting, orOff(from), orOff(to))
		}
	}
	amount("fee_bps", was.FeeBps, is.FeeBps)
	amount("slippage_bps", was.SlippageBps, is.SlippageBps)
	amount("max_order_notional", was.MaxOrderNotional, is.MaxOrderNotional)
	amount("max_daily_loss", was.MaxDailyLoss, is.MaxDailyLoss)
	amount("max_quote_age_seconds", was.MaxQuoteAgeSeconds, is.MaxQuoteAgeSeconds)
	changed("fill_model", string(was.FillModel), string(is.FillModel))
	optional("max_position_notional", was.MaxPositionNotional, is.MaxPositionNotional)
	optional("max_orders_per_day", money.Int(was.MaxOrdersPerDay), money.Int(is.MaxOrdersPerDay))
	optional("max_drawdown_pct", was.MaxDrawdownPct, is.MaxDrawdownPct)
	changed("allowed_symbols", coinList(was.AllowedSymbols), coinList(is.AllowedSymbols))
	changed("max_order_exempts_sells",
		strconv.FormatBool(was.MaxOrderExemptsSells), strconv.FormatBool(is.MaxOrderExemptsSells))
}

func orOff(limit money.Amount) string {
	if limit.IsZero() {
		return "off"
	}
	return limit.String()
}

func coinList(symbols []account.Symbol) string {
	if symbols == nil {
		return "off"
	}
	return cmp.Or(strings.Join(account.Coins(symbols), ", "), "none")
}

// A stake is the money that went into one coin and came out of it. What is held
// when a period starts counts as bought then, and what is left as sold at its end.
type stake struct {
	Coin
	net, fundingPaid, dividends money.Amount
	err                         error
}

func (s *stake) add(fill account.Filled, effect effect) {
	s.Trades++
	s.Fees, s.RealizedPnL, s.net = s.Fees.Add(fill.Fee), s.RealizedPnL.Add(fill.Realized), s.net.Add(effect.cashFlow)
}

func (s *stake) earn(dividend money.Amount) {
	s.dividends, s.RealizedPnL, s.net = s.dividends.Add(dividend), s.RealizedPnL.Add(dividend), s.net.Add(dividend)
}

// lose realizes the cost of a position that is gone for nothing.
func (s *stake) lose(cost money.Amount) { s.RealizedPnL = s.RealizedPnL.Sub(cost) }

// pay leaves the net alone: funding comes out of the margin, and so out of what the position is sold for.
func (s *stake) pay(funding money.Amount) {
	s.fundingPaid, s.RealizedPnL = s.fundingPaid.Add(funding), s.RealizedPnL.Sub(funding)
}
