package report

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// latestChanges is how many changes of settings are listed. All are counted.
const latestChanges = 20

// Trading counts a period's fills. Each sell is a closed trade, as is a write-off.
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
	if effect.closes {
		t.ClosedTrades++
		if fill.Realized.IsPositive() {
			t.WonTrades++
		}
	}
}

// slippage is what a fill lost against the quote or the stop price that led to it.
func slippage(fill account.Filled, before *account.State) money.Amount {
	var price money.Amount
	waiting, rested := before.Resting(fill.Order.ID)
	amendedToFill := !fill.Order.LimitPrice.Equal(waiting.LimitPrice)
	switch order := fill.Order; {
	case rested && !order.IsStop() && !amendedToFill:
		return money.Zero // A resting limit gets the price that it asked for.
	case fill.Quote != nil:
		price = fill.Quote.Touch(order.Side)
	case order.Side == account.Buy:
		price = money.Max(order.StopPrice, waiting.PartOf(&fill.Candle.Candle).Open)
	default:
		price = money.Min(order.StopPrice, waiting.PartOf(&fill.Candle.Candle).Open)
	}
	return fill.Notional.Sub(fill.Quantity.Mul(price)).Abs()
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
			kept := c.LatestChanges[:min(len(c.LatestChanges), latestChanges-1)]
			c.LatestChanges = append([]Change{{at, setting, from, to}}, kept...)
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
	net money.Amount
	err error
}

func (s *stake) add(fill account.Filled, effect effect) {
	s.Trades++
	s.Fees, s.RealizedPnL, s.net = s.Fees.Add(fill.Fee), s.RealizedPnL.Add(fill.Realized), s.net.Add(effect.cashFlow)
}
