package selfcheck

func managing() []check {
	return []check{
		{"amend: a moved stop keeps its id and its target, and sells once", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 3`)
			s.Buy("SOL", `"quantity": 2, "stop_loss": 90, "take_profit": 110`)
			s.Do("amend_order", `"order_id": 3, "stop_price": 95`).Has("order_id=3 stop_price=95 linked_order_id=4")
			minute(s, 100, 100, 80)
			s.Portfolio().Has("positions.0.quantity=3 realized_pnl=-10 open_orders.#=0")
		}},
		{"amend: a refused change leaves the order as it was", func(s *script) {
			s.Buy("SOL", `"quantity": 10, "limit_price": 90, "time_in_force": "gtc"`)
			s.Do("amend_order", `"order_id": 1, "quantity": 12`).Rejected("order_too_large")
			s.Portfolio().Has("open_orders.0.quantity=10 reserved_cash=900.9")
		}},
		{"exits: set_exits replaces them with one pair for the whole position", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 2, "stop_loss": 90`)
			s.Buy("SOL", `"quantity": 3, "stop_loss": 80`).Says("warnings.0", "does not replace")
			s.Do("set_exits", `"symbol": "SOL", "stop_loss": "5%", "take_profit": 110`).
				Has("replaced.#=2 exits.0.stop_price=95 exits.1.quantity=5")
			minute(s, 100, 111, 100)
			s.Portfolio().Has("positions.#=0 realized_pnl=50 open_orders.#=0")
		}},
		{"exits: they show what is left after a partial sale", func(s *script) {
			s.Buy("SOL", `"quantity": 10, "stop_loss": 90, "take_profit": 120`)
			s.Sell("SOL", `"quantity": "60%"`).Filled("quantity=6")
			s.Portfolio().Has("open_orders.0.quantity=4 open_orders.1.quantity=4")
		}},
		{"exits: a trailing stop follows a high that nobody saw", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "trail_pct": 10`).Filled("exits.0.stop_price=90")
			s.Must(s.Restart())
			minute(s, 100, 120, 100)
			s.Portfolio().Has("positions.#=0 realized_pnl=8")
		}},
		{"cancel: all of one coin's orders, and no other's", func(s *script) {
			s.Buy("SOL", `"quantity": 1, "stop_loss": 90, "take_profit": 120`)
			s.Buy("BTC", `"notional": 50, "stop_loss": 40000`)
			s.Do("cancel_order", `"all": true, "symbol": "SOL"`).Has("status=cancelled orders.#=2")
			s.Portfolio().Has("open_orders.#=1 open_orders.0.symbol=BTCUSDT")
		}},
		{"candle: a falling price meets the higher stop first", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "stop_loss": 85`)
			s.Sell("SOL", `"quantity": 1, "stop_price": 95`)
			minute(s, 100, 100, 80)
			s.Portfolio().Has("realized_pnl=-5")
		}},
		{"candle: a stop-loss sees no price from before its buy", func(s *script) {
			s.Frictionless()
			s.Price("SOL", "90", "90")
			s.Buy("SOL", `"quantity": 1, "stop_price": 95, "stop_loss": 93`)
			minute(s, 90, 101, 90)
			s.Price("SOL", "100", "100")
			s.Portfolio().Has("positions.0.cost=95 open_orders.#=1")
		}},
		{"input: the words that models use mean what they say, or are refused", func(s *script) {
			s.Frictionless()
			s.Do("paper_order", `"ticker": "SOL", "action": "buy", "qty": 4, "type": "market", "note": "null"`).
				Filled("quantity=4 note=absent")
			s.Buy("SOL", `"quantity": 1, "type": "limit"`).Rejected("invalid_order")
		}},
		{"duplicate: an equal order under a new id fills, with a warning", func(s *script) {
			s.Buy("SOL", `"quantity": 1, "client_order_id": "a"`).Filled("warnings.#=0")
			s.Buy("SOL", `"quantity": 1, "client_order_id": "b"`).Filled("").Says("warnings.0", "as order 1")
		}},
	}
}
