package guard

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/diagnose/sandbox"
)

func TestServers(t *testing.T) {
	own := filepath.Join(t.TempDir(), "my preset.yaml")
	if err := os.WriteFile(own, []byte("pass: [spot.ticker, a.b]\nanswer: {a-b: {operation: get_pnl}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ settings, tool, blocked string }{
		{"{My-Broker: OKX}", "mcp__My_Broker__market_get_ticker", ""},
		{"{b: " + own + "}", "mcp__b__spot_ticker", ""},
		{"{b: " + own + "}", "mcp__b__a_b", "alike"},
		{"{b: okx}", "mcp__b__Market_Get_Ticker", "neither simulates"},
		{"{b: okx}", "mcp__b__x__market_get_ticker", "neither simulates"},
		{"{b: okx}", "mcp__b__", "neither simulates"},
		{"{b: okx}", "mcp__b__spot_place_order", "cannot be simulated"},
		{"{b: ~/no such preset.yaml}", "mcp__b__spot_ticker", "there is no preset"},
		{"{b: okx}\nintercept_tool: market_get_ticker", "mcp__b__market_get_ticker", "JSON object"},
		{"{b: okex}", "mcp__b__market_get_ticker", "one of alpaca, ccxt, kraken, okx"},
		{"{b: }", "mcp__b__market_get_ticker", "one of alpaca"},
		{"{b: ../preset/builtin/okx.yaml}", "mcp__b__market_get_ticker", "full path"},
		{"{b: " + own + ".gone}", "mcp__b__spot_ticker", "there is no preset"},
		{"{a_broker_with_a_remarkably_long_server_name_and_then_some: okx}", "mcp__a_broker_with_a_remarkably_long_server_name_and_th_b2f9ba0f", "shorter name"},
	} {
		got := Decide(configure("intercept_servers: "+c.settings), Call{Tool: c.tool})
		if got.Pass != (c.blocked == "") || !strings.Contains(got.Reason, c.blocked) {
			t.Errorf("%s with %s gives %+v", c.tool, c.settings, got)
		}
	}
}

func TestOrdersArePickedByEitherID(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		okx := func(tool, arguments string) sandbox.Answer {
			decision := Decide(configure("intercept_servers: {b: okx}"), Call{"mcp__b__" + tool, json.RawMessage("{" + arguments + "}")})
			return s.Read(Carry(s.Context, s, s.Who, tool, decision).JSON, nil)
		}
		s.Buy("SOL", `"quantity": 1, "client_order_id": "done"`)
		for _, id := range []string{"a", "b"} {
			s.Buy("SOL", `"quantity": 1, "limit_price": 5, "time_in_force": "gtc", "client_order_id": "`+id+`"`)
		}
		okx("spot_get_order", `"ordId": "2"`).Has("orders.#=1 orders.0.client_order_id=a").Says("label", "attest's ledger")
		okx("spot_get_order", `"clOrdId": "done"`).Has("orders.#=1 orders.0.status=filled")
		for _, unknown := range []string{`"ordId": "4"`, `"ordId": "0"`, `"ordId": "OABC-1"`, `"clOrdId": "c"`} {
			okx("spot_get_order", unknown).Rejected("unknown_order")
			s.Expect(okx("spot_cancel_order", unknown).Field("status") == "rejected", "%s was cancelled", unknown)
		}
		okx("spot_cancel_order", ``).Rejected("invalid_argument")
		okx("spot_cancel_order", `"clOrdId": "done"`).Rejected("order_not_open")
		okx("spot_cancel_order", `"ordId": 3, "clOrdId": "a"`).Has("status=cancelled order_id=3")
		okx("spot_cancel_order", `"clOrdId": "a"`).Has("status=cancelled order_id=2").Says("label", "this cancel was simulated")
		okx("spot_get_orders", ``).Has("orders.#=0")
		okx("spot_get_orders", `"begin": 1`).Says("read_as.0", "not filtered by: begin")
	})
	if err != nil {
		t.Error(err)
	}
}
