package selfcheck

import "time"

func prices() []check {
	return []check{
		{"prices: the next source answers when one is down", func(s *script) {
			s.Buy("BTC", `"notional": 1`).Filled("quote.source=okx")
			s.Exchanges["okx"].Fail(true)
			s.Buy("BTC", `"notional": 2`).Filled("quote.source=kraken")
			s.Exchanges["kraken"].Fail(true)
			s.Buy("BTC", `"notional": 3`).Filled("quote.source=binance")
		}},
		{"prices: a source that was down is left alone for 30 s", func(s *script) {
			s.Exchanges["okx"].Fail(true)
			s.Buy("BTC", `"notional": 1`)
			s.Exchanges["okx"].Fail(false)
			s.Buy("BTC", `"notional": 2`).Filled("quote.source=kraken")
			s.Wait(31 * time.Second)
			s.Buy("BTC", `"notional": 3`).Filled("quote.source=okx")
		}},
		{"prices: no_quote when every source is down", func(s *script) {
			for _, exchange := range s.Exchanges {
				exchange.Fail(true)
			}
			s.Buy("BTC", `"notional": 5`).Rejected("no_quote").Says("reason", "binance")
		}},
		{"prices: a stale quote fills nothing", func(s *script) {
			s.Settings("sources: okx")
			s.Exchanges["okx"].SetAge(11 * time.Second)
			s.Buy("BTC", `"notional": 5`).Rejected("no_quote")
		}},
		{"prices: a crossed or very wide quote fills nothing", func(s *script) {
			s.Price("BTC", "50001", "50000")
			s.Buy("BTC", `"notional": 5`).Rejected("no_quote")
			s.Price("BTC", "50000", "55001")
			s.Buy("BTC", `"notional": 5`).Rejected("no_quote")
		}},
		{"prices: one absurd tick neither fills, marks nor triggers a stop", func(s *script) {
			s.Frictionless()
			s.Buy("SOL", `"quantity": 10, "stop_loss": 90`)
			s.Exchanges["okx"].Set("SOL", "1", "1")
			s.Portfolio().Has("equity=10000 open_orders.#=1")
			s.Exchanges["okx"].Set("SOL", "100000000", "100000000")
			s.Sell("SOL", `"quantity": "all"`).Filled("price=100")
		}},
		{"prices: a crash that no other source can confirm stands, with a warning", func(s *script) {
			s.Frictionless("sources: okx")
			s.Buy("SOL", `"quantity": 1`)
			s.Price("SOL", "60", "60")
			s.Sell("SOL", `"quantity": "all"`).Filled("price=60 warnings.#=1")
		}},
		{"prices: a halted pair fills neither an order nor a stop", func(s *script) {
			s.Frictionless("sources: okx")
			s.Buy("SOL", `"quantity": 2, "stop_loss": 95`)
			s.Exchanges["okx"].Halt("SOL", true)
			s.Wait(31 * time.Second)
			s.Sell("SOL", `"quantity": 1`).Rejected("no_quote").Says("reason", "not trading")
			s.Price("SOL", "90", "90")
			s.Portfolio().Has("trades=1")
		}},
		{"prices: a quiet coin's old ticker blocks no buy", func(s *script) {
			s.Settings("sources: okx")
			s.Buy("SOL", `"quantity": 1`)
			s.Exchanges["okx"].SetQuiet("SOL", 15*time.Second)
			s.Buy("BTC", `"notional": 5`).Filled("")
		}},
		{"prices: another coin with the same ticker marks nothing", func(s *script) {
			s.Exchanges["okx"].Set("TWIN", "2", "2")
			s.Exchanges["binance"].Set("TWIN", "0.01", "0.01")
			s.Buy("TWIN", `"notional": 900`).Filled("")
			s.Exchanges["okx"].Fail(true)
			s.Portfolio().Has("equity=null kill_switch.tripped=false")
		}},
	}
}
