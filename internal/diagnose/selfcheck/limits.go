package selfcheck

import "time"

// overnight holds ten SOL from noon, past a midnight at which SOL closed at 100, until 03:00.
func overnight(s *script, settings ...string) {
	s.Frictionless(settings...)
	s.Buy("SOL", `"quantity": 10`).Filled("")
	s.Wait(12*time.Hour - time.Minute)
	minute(s, 100, 100, 100)
	s.Wait(3 * time.Hour)
}

func limits() []check {
	return []check{
		{"day: a loss since midnight trips the switch though nothing ran then", func(s *script) {
			overnight(s)
			s.Price("SOL", "50", "50")
			s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
			s.Do("get_pnl", "").Has("today.start_equity=10000 today.start_basis=midnight today.pnl=-500")
		}},
		{"day: without midnight's prices it starts at the first measurement, and says so", func(s *script) {
			overnight(s, "sources: okx")
			s.Exchanges["okx"].FailCandlesAfter(0)
			s.Price("SOL", "90", "90")
			s.Do("get_pnl", "").Has("today.start_equity=9900 today.start_basis=first_measurement").
				Says("warnings.0", "midnight")
		}},
		{"day: day_start first_order waits for the day's first order", func(s *script) {
			overnight(s, "day_start: first_order")
			s.Price("SOL", "50", "50")
			s.Do("get_pnl", "").Has("today.start_equity=null")
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}},
		{"limits: a drawdown from the peak trips the switch, and no new day lifts it", func(s *script) {
			s.Frictionless("max_drawdown_pct: 10", "max_daily_loss: 1e6")
			s.Buy("SOL", `"quantity": 100`)
			s.Price("SOL", "120", "120")
			s.Portfolio().Has("limits.peak_equity=12000")
			s.Price("SOL", "108", "108")
			s.Portfolio().Has("kill_switch.tripped=true")
			s.Wait(48 * time.Hour)
			s.Sell("SOL", `"quantity": 1`).Filled("")
			s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
			s.Do("resume", "").Has("status=done")
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}},
		{"limits: one coin is capped, its waiting buys included", func(s *script) {
			s.Frictionless("max_position_notional: 1000")
			s.Buy("SOL", `"quantity": 6`).Filled("")
			s.Buy("SOL", `"quantity": 3, "limit_price": 90, "time_in_force": "gtc"`).Has("status=open")
			s.Buy("SOL", `"quantity": 2`).Rejected("position_too_large").Has("largest_order.quantity=1.3")
			s.Buy("SOL", `"quantity": 1.3`).Filled("")
		}},
		{"limits: a coin that is not allowed can be sold but not bought", func(s *script) {
			s.Buy("SOL", `"quantity": 2`)
			s.Settings("allowed_symbols: [BTC]")
			s.Buy("SOL", `"quantity": 1`).Rejected("symbol_not_allowed")
			s.Sell("SOL", `"quantity": 1`).Filled("")
		}},
		{"limits: the day's buys are counted, and its sells are not", func(s *script) {
			s.Frictionless("max_orders_per_day: 1")
			s.Buy("SOL", `"quantity": 2`).Filled("")
			s.Buy("SOL", `"quantity": 1`).Rejected("too_many_orders_today")
			s.Sell("SOL", `"quantity": 1`).Filled("")
			s.Wait(12 * time.Hour)
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}},
		{"limits: max_order_exempts_sells lets a large sell through", func(s *script) {
			s.Settings("max_order_exempts_sells: true")
			s.Buy("SOL", `"quantity": 10`)
			s.Price("SOL", "115", "115")
			s.Sell("SOL", `"quantity": 9`).Filled("")
			s.Buy("SOL", `"quantity": 9`).Rejected("order_too_large")
		}},
		{"limits: a refusal for cash names the order that spends it all", func(s *script) {
			s.Settings("starting_balance: 1000")
			s.Buy("BTC", `"notional": 1000`).Rejected("insufficient_cash").Has("largest_order.quantity=0.01997003")
			s.Buy("BTC", `"notional": "all"`).Filled("quantity=0.01997003")
		}},
	}
}
