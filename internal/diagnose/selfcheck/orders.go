package selfcheck

import "time"

func arithmetic() []check {
	return []check{
		{"arithmetic: a dollar buy pays the ask, slippage and the fee", func(s *script) {
			s.Buy("BTC", `"notional": 500`).
				Filled("quantity=0.01 price=50025 notional=500.25 fee=0.50025 cash=9499.24975")
		}},
		{"arithmetic: a partial sell realizes its share of the cost", func(s *script) {
			s.Buy("BTC", `"notional": 500`)
			s.Price("BTC", "60000", "60010")
			s.Sell("BTC", `"quantity": 0.004`).Filled("price=59970 fee=0.23988 realized_pnl=39.34002")
			s.Portfolio().Has("positions.0.quantity=0.006 positions.0.cost=300.45015 positions.0.avg_cost=50075.025")
		}},
		{"arithmetic: equity less the start is realized plus unrealized", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 5`)
			s.Price("SOL", "120", "121")
			s.Sell("SOL", `"quantity": 2`)
			s.Portfolio().Has("equity=10100 realized_pnl=40 unrealized_pnl=60 total_pnl=100 return_pct=1")
		}},
		{"arithmetic: a dollar order's quantity rounds down", func(s *script) {
			s.Price("ETH", "2999", "3000")
			s.Buy("ETH", `"notional": 200`).Filled("quantity=0.06666666")
		}},
		{"arithmetic: 0.1 and 0.2 make exactly 0.3", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 0.1`)
			s.Buy("SOL", `"quantity": 0.2`)
			s.Sell("SOL", `"quantity": 0.3`).Filled("cash=10000")
			s.Portfolio().Has("positions.#=0")
		}},
		{"arithmetic: a tiny price keeps every digit", func(s *script) {
			s.Frictionless()
			s.Price("PEPE", "0.000000000123", "0.000000000123")
			s.Buy("PEPE", `"quantity": 1000000000000.00000001`).Filled("notional=123.00000000000000000123")
		}},
		{"arithmetic: slippage stops at the limit price", func(s *script) {
			s.Buy("BTC", `"quantity": 0.001, "limit_price": 50010`).Filled("price=50010")
			s.Sell("BTC", `"quantity": 0.001, "limit_price": 49980`).Filled("price=49980")
		}},
		{"input: amounts and symbols are read as models write them", func(s *script) {
			s.Frictionless()
			s.Buy("btc/usdt", `"notional": "$1,000.00"`).Filled("symbol=BTCUSDT quantity=0.02")
			s.Buy("XBT", `"notional": "500 USDT", "quantity": 0, "limit_price": null`).
				Filled("symbol=BTCUSDT quantity=0.01")
		}},
		{"input: a dry run stores nothing", func(s *script) {
			s.Buy("BTC", `"notional": 500, "dry_run": true`).Has("status=preview quantity=0.01 order_id=null")
			s.Do("verify", "").Has("entries=1")
		}},
	}
}

func refusals() []check {
	return []check{
		{"refusal: invalid_order for a decimal comma", func(s *script) {
			s.Buy("BTC", `"quantity": "0,001"`).Rejected("invalid_order").Says("reason", "quantity")
		}},
		{"refusal: invalid_order for an unknown argument", func(s *script) {
			s.Buy("BTC", `"notional": 5, "leverage": 10`).Rejected("invalid_order").Says("reason", "leverage")
		}},
		{"refusal: unsupported_symbol for other pairs and derivatives", func(s *script) {
			s.Buy("ETH/BTC", `"notional": 5`).Rejected("unsupported_symbol")
			s.Buy("BTC-USDT-SWAP", `"notional": 5`).Rejected("unsupported_symbol")
		}},
		{"refusal: limit_not_marketable", func(s *script) {
			s.Buy("BTC", `"quantity": 0.001, "limit_price": 49999.99`).Rejected("limit_not_marketable")
		}},
		{"refusal: order_too_large above the limit, and not at it", func(s *script) {
			s.Buy("BTC", `"notional": 1000.01`).Rejected("order_too_large")
			s.Buy("BTC", `"notional": 1000`).Filled("quantity=0.02")
		}},
		{"refusal: a sell of everything is never too large", func(s *script) {
			s.Buy("SOL", `"quantity": 10`)
			s.Price("SOL", "300", "300")
			s.Sell("SOL", `"quantity": 9`).Rejected("order_too_large").Says("reason", `"all"`)
			s.Sell("SOL", `"quantity": "all", "dry_run": true`).Has("status=preview")
			s.Sell("SOL", `"quantity": 10`).Filled("")
		}},
		{"refusal: insufficient_cash counts the fee", func(s *script) {
			s.Settings("starting_balance: 500", "slippage_bps: 0")
			s.Buy("BTC", `"notional": 500`).Rejected("insufficient_cash")
		}},
		{"refusal: insufficient_position, so no shorting", func(s *script) {
			s.Buy("SOL", `"quantity": 1`)
			s.Sell("SOL", `"quantity": 1.00000001`).Rejected("insufficient_position")
			s.Sell("BTC", `"quantity": "all"`).Rejected("insufficient_position")
		}},
		{"refusal: bad_config while the settings do not parse", func(s *script) {
			s.Settings("max_order_notional: [")
			s.Buy("BTC", `"notional": 5`).Rejected("bad_config").Says("reason", "line")
		}},
	}
}

func retries() []check {
	const order = `"notional": 100, "client_order_id": "first"`
	return []check{
		{"retry: the same id returns its fill, after a restart and offline", func(s *script) {
			receipt := s.Buy("BTC", order).Field("receipt")
			s.Must(s.Restart())
			s.Delist("BTC")
			s.Buy("BTC", order).Filled("replayed=true receipt="+receipt).Says("summary", "No new trade")
			s.Portfolio().Has("trades=1")
		}},
		{"retry: order_id_reused for the same id on another order", func(s *script) {
			s.Buy("BTC", order)
			s.Buy("SOL", order).Rejected("order_id_reused").Has("original.symbol=BTCUSDT")
		}},
		{"retry: possible_duplicate for an equal order, until the window ends", func(s *script) {
			s.Buy("BTC", `"notional": 100`)
			s.Wait(9 * time.Second)
			s.Buy("BTCUSDT", `"notional": "100.00"`).Rejected("possible_duplicate")
			s.Wait(time.Second)
			s.Buy("BTC", `"notional": 100`).Filled("")
		}},
		{"retry: a fresh id or another session sends a second order", func(s *script) {
			s.Buy("BTC", `"notional": 100`)
			s.Buy("BTC", order).Filled("replayed=false")
			s.Who.Session = "another"
			s.Buy("BTC", `"notional": 100`).Filled("order_id=3")
		}},
	}
}
