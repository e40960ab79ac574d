package desk_test

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

func TestAnAmendmentThatFillsCountsInItsDay(t *testing.T) {
	for _, dayStart := range []string{"midnight", "first_order"} {
		t.Run(dayStart, func(t *testing.T) {
			err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
				s.Settings("day_start: "+dayStart, "fee_bps: 100", "slippage_bps: 0")
				s.Buy("SOL", `"quantity": 5, "limit_price": 90, "time_in_force": "gtc"`).Has("status=open")
				s.Wait(24 * time.Hour)
				s.Do("amend_order", `"order_id": 1, "limit_price": 100`).Filled("fee=5")
				s.Portfolio().Has("today.start_equity=10000 today.start_basis=midnight today.pnl=-5")
				s.Do("verify", "").Has("ok=true")
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAHaltedCoinKeepsItsMarkWhenThatReachesAnOrder(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		s.Buy("SOL", `"quantity": 1, "stop_loss": 95`).Filled("")
		for _, exchange := range s.Exchanges {
			exchange.Halt("SOL", true)
		}
		s.Wait(31 * time.Second)
		s.Price("SOL", "94", "94")
		s.Portfolio().Has("equity=9994 positions.0.mark=94 open_orders.#=1")
		s.Buy("BTC", `"notional": 100`).Filled("")
		s.Sell("SOL", `"quantity": 1`).Rejected("no_quote")
	})
	if err != nil {
		t.Error(err)
	}
}

func TestTheLargestOrderPassesAsASumToo(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Settings("fill_model: book", "max_order_notional: 10")
		s.Price("ETH", "3100.07", "3100.07")
		for _, exchange := range s.Exchanges {
			exchange.SetRules("ETH", account.PairRules{Lot: money.MustParse("0.0025")})
		}
		// In whole cents, 7.75 would buy less than the one lot.
		s.Buy("ETH", `"notional": 50`).Rejected("order_too_large").
			Has("largest_order.quantity=0.0025 largest_order.notional=7.750175").Says("reason", "7.750175 USDT")
		s.Buy("ETH", `"notional": 7.750175`).Filled("quantity=0.0025")
	})
	if err != nil {
		t.Error(err)
	}
}
