package selfcheck

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// openPerps makes the account a perps account without costs, with SOL at 100, and adds the given settings.
func openPerps(s *script, settings ...string) {
	s.Frictionless(append(settings, "market: perps")...)
	s.PricePerp("SOL", "100", "100", "")
}

// perpMinute lets one minute pass in which SOL's perpetual dips to a low, and comes back to 100.
func perpMinute(s *script, low int64) {
	hundred := money.Int(100)
	s.AddPerpCandles("SOL", account.Candle{
		Time: s.Now(), Open: hundred, High: hundred, Low: money.Int(low), Close: hundred, Volume: money.Int(1),
	})
	s.Wait(time.Minute)
}

func perpetuals() []check {
	return []check{
		{"perps: a short ties up its margin, and gains as the price falls", func(s *script) {
			openPerps(s)
			s.Sell("SOL", `"notional": 1000, "leverage": 5`).Filled("quantity=10 cash=9800")
			s.PricePerp("SOL", "90", "90", "")
			s.Portfolio().Has("positions.0.side=short positions.0.margin=200 equity=10100")
			s.Buy("SOL", `"quantity": "all"`).Filled("realized_pnl=100 cash=10100")
		}},
		{"perps: an order past zero flips the position, unless it may only reduce", func(s *script) {
			openPerps(s)
			s.Buy("SOL", `"quantity": 2`)
			s.Sell("SOL", `"quantity": 5`).Filled("quantity=5 cash=9700")
			s.Portfolio().Has("positions.0.side=short positions.0.quantity=3")
			s.Buy("SOL", `"quantity": 5, "reduce_only": true`).Filled("quantity=3 cash=10000")
		}},
		{"perps: a long pays funding from its margin, once", func(s *script) {
			openPerps(s)
			s.AddFunding("SOL", account.FundingRate{Time: s.Now().Add(time.Minute), Rate: money.New(1, -3)})
			s.Buy("SOL", `"quantity": 10, "leverage": 5`)
			for range 2 {
				perpMinute(s, 100)
				perpMinute(s, 100)
				s.Portfolio().Has("positions.0.funding_paid=1 positions.0.margin=199 equity=9999")
			}
		}},
		{"perps: a crash that recovered while nothing ran costs the margin, and no more", func(s *script) {
			openPerps(s)
			s.Buy("SOL", `"quantity": 10, "leverage": 10`).Filled("cash=9900")
			s.Must(s.Restart())
			perpMinute(s, 50)
			perpMinute(s, 100)
			s.Portfolio().Has("positions.#=0 equity=9900 realized_pnl=-100")
			s.Do("get_orders", "").Has("orders.0.liquidation=true orders.0.priced_from=mark_candle")
			s.Do("verify", "").Has("ok=true")
		}},
		{"perps: a nearer stop saves the position from the same crash", func(s *script) {
			openPerps(s)
			s.Buy("SOL", `"quantity": 10, "leverage": 10, "stop_loss": 95`)
			perpMinute(s, 50)
			s.Portfolio().Has("positions.#=0 equity=9950")
		}},
		{"perps: the owner caps the leverage, and a spot account has none", func(s *script) {
			s.Sell("SOL", `"quantity": 1, "leverage": 2`).Rejected("invalid_order").Says("reason", "--market perps")
			s.Do("create_account", `"name": "desk", "market": "perps"`)
			s.Who.Account = "desk"
			openPerps(s, "max_leverage: 3")
			s.Sell("SOL", `"quantity": 1, "leverage": 4`).Rejected("leverage_too_high")
			s.Sell("SOL", `"quantity": 1, "leverage": 3`).Filled("leverage=3")
		}},
		{"guard: a swap counts contracts and keeps its leverage, and a spot sell opens no short", func(s *script) {
			openPerps(s, guardedServer)
			s.Venues["okx"].SetContractSize("SOL", money.New(1, -1))
			const swap, sell = `"instId": "SOL-USDT-SWAP", `, `"side": "sell", "ordType": "market", "sz": "20", `
			callGuarded(s, "mcp__broker__swap_set_leverage", swap+`"mgnMode": "isolated", "lever": "5"`)
			callGuarded(s, "mcp__broker__swap_place_order", swap+sell+`"tdMode": "cross"`).Rejected("blocked")
			callGuarded(s, "mcp__broker__swap_place_order", swap+sell+`"tdMode": "isolated"`).
				Filled("quantity=2 leverage=5")
			callGuarded(s, "mcp__broker__spot_place_order", sell+`"instId": "SOL-USDT", "tdMode": "cash"`).
				Rejected("blocked")
		}},
	}
}
