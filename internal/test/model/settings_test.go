package model_test

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"attest/internal/test/model"
)

func (s *simulation) changeSettings() {
	settings := model.Settings{
		StartingBalance:  model.Number(pick(s, "10000", "2500.5", "1e12")),
		FeeBps:           model.Number(pick(s, "10", "0", "7.5", "0.333", "1000")),
		SlippageBps:      model.Number(pick(s, "5", "0", "12.25", "1000")),
		MaxOrderNotional: model.Number(pick(s, "1000", "400", "2500.75", "1e13")),
		MaxDailyLoss:     model.Number(pick(s, "500", "80.5", "5000", "1e13")),
		DedupeWindow:     pick(s, 0, 10*time.Second, time.Hour),
		MaxQuoteAge:      pick(s, time.Second, 10*time.Second, 5*time.Minute),
		WalkBook:         s.chance(35),
		Perps:            s.perps,
		Stocks:           s.stocks,

		DayStartsAtFirstOrder: s.chance(20),
		MaxOrderExemptsSells:  s.chance(35),
		MaxPositionNotional:   model.Number(pick(s, "", "", "", "700", "2500.25")),
		MaxDrawdownPct:        model.Number(pick(s, "", "", "", "2.5", "10", "40")),
	}
	if s.perps {
		settings.MaxLeverage = model.Number(pick(s, "50", "50", "100", "10"))
		settings.SlippageBps = model.Number(pick(s, "5", "0", "12.25", "100"))
	}
	if s.chance(15) {
		settings.AllowedCoins = pick(s, s.coins[:2], s.coins[1:])
	}
	if account := s.account(); account != nil && s.chance(25) {
		settings.MaxOrdersPerDay = account.BuysToday() + pick(s, 1, 3, 10)
	}
	if account := s.account(); account != nil && s.chance(30) {
		if loss := account.LossToday(); loss != nil && loss.Cmp(big.NewRat(1, 1)) > 0 && len(model.Text(loss)) < 40 {
			settings.MaxDailyLoss = loss
		}
	}
	s.configure(settings)
}

func (s *simulation) configure(settings model.Settings) {
	lines := []string{
		"starting_balance: " + model.Text(settings.StartingBalance),
		"fee_bps: " + model.Text(settings.FeeBps),
		"slippage_bps: " + model.Text(settings.SlippageBps),
		"max_order_notional: " + model.Text(settings.MaxOrderNotional),
		"max_daily_loss: " + model.Text(settings.MaxDailyLoss),
		fmt.Sprint("dedupe_window_seconds: ", settings.DedupeWindow.Seconds()),
		fmt.Sprint("max_quote_age_seconds: ", settings.MaxQuoteAge.Seconds()),
		fmt.Sprint("max_order_exempts_sells: ", settings.MaxOrderExemptsSells),
	}
	if settings.Perps {
		lines = append(lines, "market: perps", "max_leverage: "+model.Text(settings.MaxLeverage))
	}
	if settings.Stocks {
		lines = append(lines, "market: stocks")
	}
	if settings.WalkBook {
		lines = append(lines, "fill_model: book")
	}
	if settings.DayStartsAtFirstOrder {
		lines = append(lines, "day_start: first_order")
	}
	if settings.MaxPositionNotional != nil {
		lines = append(lines, "max_position_notional: "+model.Text(settings.MaxPositionNotional))
	}
	if settings.MaxDrawdownPct != nil {
		lines = append(lines, "max_drawdown_pct: "+model.Text(settings.MaxDrawdownPct))
	}
	if settings.AllowedCoins != nil {
		lines = append(lines, "allowed_symbols: ["+strings.Join(settings.AllowedCoins, ", ")+"]")
	}
	if settings.MaxOrdersPerDay != 0 {
		lines = append(lines, fmt.Sprint("max_orders_per_day: ", settings.MaxOrdersPerDay))
	}
	s.note("settings %q", lines)
	s.world.Settings = settings
	s.Settings(lines...)
}
