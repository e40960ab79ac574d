package selfcheck

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// minute lets one minute pass in which SOL trades through these prices and
// comes back to 100.
func minute(s *script, open, high, low int64) {
	for _, exchange := range s.Exchanges {
		exchange.AddCandles("SOL", account.Candle{
			Time: s.Now(),
			Open: money.Int(open), High: money.Int(high), Low: money.Int(low), Close: money.Int(100),
			Volume: money.Int(1),
		})
	}
	s.Wait(time.Minute)
}

func resting() []check {
	return []check{
		{"book: an order walks the levels and keeps to the lot", func(s *script) {
			s.Frictionless("fill_model: book")
			s.Exchanges["okx"].SetBook("SOL", [][2]string{{"99", "1"}}, [][2]string{{"100", "1"}, {"102", "3"}})
			s.Exchanges["okx"].SetRules("SOL", account.PairRules{Lot: money.New(1, -1)})
			s.Buy("SOL", `"quantity": 0.05`).Rejected("below_minimum")
			s.Buy("SOL", `"quantity": 5`).Rejected("insufficient_liquidity")
			s.Buy("SOL", `"quantity": 2.09`).Filled("quantity=2 notional=202 price=101 priced_from=book")
		}},
		{"resting: a limit buy reserves its cost until it is cancelled", func(s *script) {
			s.Buy("SOL", `"quantity": 10, "limit_price": 90, "time_in_force": "gtc"`).Has("status=open order_id=1")
			s.Portfolio().Has("cash=10000 reserved_cash=900.9 open_orders.#=1")
			s.Do("cancel_order", `"order_id": 1`).Has("status=cancelled")
			s.Do("cancel_order", `"order_id": 1`).Rejected("order_not_open")
			s.Portfolio().Has("reserved_cash=0")
		}},
		{"resting: a limit fills only from a candle that went through it", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "limit_price": 90, "time_in_force": "gtc"`)
			minute(s, 100, 100, 90)
			s.Do("get_orders", "").Has("orders.0.status=open")
			minute(s, 100, 100, 89)
			s.Do("get_orders", "").Has("orders.0.status=filled orders.0.price=90 orders.0.priced_from=candle")
		}},
		{"resting: a stop that the price jumps over fills at the worse price, after a restart", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95`).Filled("exits.0.status=open")
			s.Must(s.Restart())
			minute(s, 80, 100, 75)
			s.Portfolio().Has("positions.#=0 realized_pnl=-20")
		}},
		{"resting: when one candle reaches both exits the stop goes first", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95, "take_profit": 110`)
			minute(s, 100, 120, 90)
			s.Do("get_orders", "").Has("orders.0.status=cancelled orders.1.status=filled orders.1.price=95")
		}},
		{"resting: a coin that a stop has sold is not written off", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95`)
			minute(s, 100, 100, 90)
			s.Do("write_off", `"symbol": "SOL"`).Rejected("insufficient_position").
				Says("warnings.0", "Open order 2 (sell 1 SOL, stop 95) filled at 95.00")
			s.Portfolio().Has("realized_pnl=-5")
		}},
		{"resting: a coin with no candles holds up no other", func(s *script) {
			s.Buy("BTC", `"notional": 5, "limit_price": 40000, "time_in_force": "gtc"`)
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95`)
			minute(s, 100, 100, 90)
			s.Delist("BTC")
			s.Portfolio().Has("sells=1 settling.symbols.0=BTCUSDT")
		}},
		{"resting: an outage holds orders back and skips no candle", func(s *script) {
			s.Frictionless("sources: okx")
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95`)
			minute(s, 100, 100, 90)
			s.Exchanges["okx"].FailCandlesAfter(0)
			s.Sell("SOL", `"quantity": 1`).Rejected("settling")
			s.Exchanges["okx"].FailCandlesAfter(-1)
			s.Portfolio().Has("realized_pnl=-5 settling=absent")
		}},
	}
}
