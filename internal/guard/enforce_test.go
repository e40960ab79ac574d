package guard_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
	"attest/internal/settings"
)

func TestOrdersArePickedByEitherID(t *testing.T) {
	config := settings.Parse([]byte("intercept_servers: {b: okx}"), "default")
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		okx := func(tool, arguments string) sandbox.Answer {
			call := guard.Call{Tool: "mcp__b__" + tool, Arguments: []byte("{" + arguments + "}")}
			decision := guard.Decide(config, call)
			return s.Read(guard.Enforce(s.Context, s, s.Who, tool, decision).JSON, nil)
		}
		s.Buy("SOL", `"quantity": 1, "client_order_id": "done"`)
		for _, id := range []string{"a", "b"} {
			s.Buy("SOL", `"quantity": 1, "limit_price": 5, "time_in_force": "gtc", "client_order_id": "`+id+`"`)
		}
		okx("spot_get_order", `"ordId": "2"`).Has("orders.#=1 orders.0.client_order_id=a").
			Says("label", "attest's ledger")
		okx("spot_get_order", `"clOrdId": "done"`).Has("orders.#=1 orders.0.status=filled")
		for _, unknown := range []string{`"ordId": "4"`, `"ordId": "0"`, `"ordId": "OABC-1"`, `"clOrdId": "c"`} {
			okx("spot_get_order", unknown).Rejected("unknown_order")
			s.Expect(okx("spot_cancel_order", unknown).Field("status") == "rejected", "%s was cancelled", unknown)
		}
		okx("spot_cancel_order", ``).Rejected("invalid_argument")
		okx("spot_cancel_order", `"clOrdId": "done"`).Rejected("order_not_open")
		okx("spot_cancel_order", `"ordId": 3, "clOrdId": "a"`).Has("status=cancelled order_id=3")
		okx("spot_cancel_order", `"clOrdId": "a"`).Has("status=cancelled order_id=2").
			Says("label", "this cancel was simulated")
		okx("spot_get_orders", ``).Has("orders.#=0")
		okx("spot_get_orders", `"begin": 1`).Says("read_as.0", "not filtered by: begin")
	})
	if err != nil {
		t.Error(err)
	}
}
