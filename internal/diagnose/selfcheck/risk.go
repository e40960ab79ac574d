package selfcheck

import "time"

// trip loses exactly the default daily limit on ten SOL.
func trip(s *script) {
	s.Frictionless()
	s.Buy("SOL", `"quantity": 10`)
	s.Price("SOL", "50", "50")
	s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
}

func killSwitch() []check {
	return []check{
		{"kill switch: stays off one cent short of the limit", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 10`)
			s.Price("SOL", "50.001", "50.001")
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}},
		{"kill switch: trips at the limit and outlasts a restart and a recovery", func(s *script) {
			trip(s)
			s.Must(s.Restart())
			s.Price("SOL", "200", "200")
			asked := s.Requests()
			s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
			s.Expect(s.Requests() == asked, "a price was fetched for a buy that could not pass")
		}},
		{"kill switch: a read trips it too", func(s *script) {
			s.Buy("SOL", `"quantity": 10`)
			s.Price("SOL", "40", "40")
			s.Do("get_pnl", "")
			s.Price("SOL", "100", "100")
			s.Portfolio().Has("kill_switch.tripped=true")
		}},
		{"kill switch: sells still go through", func(s *script) {
			trip(s)
			s.Sell("SOL", `"quantity": "all"`).Filled("realized_pnl=-500")
		}},
		{"kill switch: lifts on the next UTC day, not before", func(s *script) {
			trip(s)
			s.Wait(12*time.Hour - time.Second)
			s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
			s.Wait(time.Second)
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}},
		{"kill switch: after the owner's resume the day starts anew", func(s *script) {
			trip(s)
			s.Do("resume", "").Has("status=done")
			s.Buy("SOL", `"quantity": 1`).Filled("")
			s.Portfolio().Has("today.start_equity=9500 today.resumes=1")
		}},
		{"kill switch: risk_unknown while a position has no price, until it is written off", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 1`)
			s.Delist("SOL")
			s.Buy("BTC", `"notional": 5`).Rejected("risk_unknown")
			s.Portfolio().Has("equity=null total_pnl=null positions.0.mark=null")
			s.Do("write_off", `"symbol": "SOL"`)
			s.Buy("BTC", `"notional": 5`).Filled("cash=9895")
		}},
	}
}

func books() []check {
	return []check{
		{"ledger: fills and notes survive a restart", func(s *script) {
			s.Buy("BTC", `"notional": 500, "note": "breakout"`)
			s.Must(s.Restart())
			s.Portfolio().Has("cash=9499.24975 positions.0.quantity=0.01 recent_fills.0.note=breakout")
		}},
		{"ledger: a reset starts a fresh run and never reuses an order id", func(s *script) {
			s.Buy("BTC", `"notional": 500, "client_order_id": "a"`)
			s.Do("reset", `"amount": 2000`)
			s.Portfolio().Has("run=2 cash=2000 trades=0 positions.#=0 recent_fills.#=0")
			s.Buy("BTC", `"notional": 500, "client_order_id": "a"`).Filled("replayed=false order_id=2")
		}},
		{"ledger: accounts are apart, and a typo opens none", func(s *script) {
			s.Do("create_account", `"name": "second", "balance": 2000`)
			s.Buy("BTC", `"notional": 500`)
			s.Who.Account = "second"
			s.Portfolio().Has("cash=2000 account=second")
			s.Who.Account = "secnod"
			s.Portfolio().Rejected("unknown_account")
		}},
		{"settings: a change applies to the next order, and a bad value warns", func(s *script) {
			s.Buy("BTC", `"notional": 500`).Filled("")
			s.Settings("max_order_notional: 100", "fee_bps: -3")
			s.Buy("BTC", `"notional": 400`).Rejected("order_too_large").Says("warnings.0", "fee_bps")
		}},
	}
}
