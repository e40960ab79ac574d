package desk_test

import (
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

func TestAnOrderWithItsQuoteAtHandMeetsEveryCheck(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Settings("quote_cache_seconds: 2", "fee_bps: 0", "slippage_bps: 0")
		s.Buy("SOL", `"quantity": 10`).Filled("")
		asked := s.Requests()
		s.Buy("SOL", `"quantity": 10`).Rejected("possible_duplicate")
		s.Buy("SOL", `"quantity": 11`).Rejected("order_too_large")
		s.Buy("SOL", `"quantity": 1, "client_order_id": "a"`).Filled("replayed=false")
		s.Buy("SOL", `"quantity": 1, "client_order_id": "a"`).Filled("replayed=true")
		s.Expect(s.Requests() == asked, "a cached quote was fetched again")

		// BTC is at hand, but the position in SOL has to be priced anew.
		s.Wait(3 * time.Second)
		s.Price("SOL", "50", "50")
		s.Do("get_quote", `"symbol": "BTC"`)
		s.Buy("BTC", `"notional": 5`).Rejected("kill_switch")
		s.Do("verify", "").Has("ok=true fills=2")
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOrderWithItsQuoteAtHandComesAfterTheWaitingOnes(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless("quote_cache_seconds: 2")
		s.Buy("SOL", `"quantity": 5, "stop_loss": 90`).Filled("")
		asked := s.Requests()
		s.Buy("SOL", `"quantity": 1`).Filled("order_id=3")
		s.Expect(s.Requests() == asked, "a cached quote was fetched again")

		s.Wait(3 * time.Second)
		s.Price("SOL", "80", "80")
		s.Do("get_quote", `"symbol": "SOL"`)
		s.Sell("SOL", `"quantity": "all"`).Filled("quantity=1")
		s.Do("get_orders", `"order_id": 2`).Has("orders.0.status=filled orders.0.quantity=5")
	})
	if err != nil {
		t.Fatal(err)
	}
}
