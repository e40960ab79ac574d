package selfcheck

import (
	"encoding/json"
	"os"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
)

const (
	guardedTool   = "intercept_tool: place_order"
	guardedServer = "intercept_servers: {broker: okx}"
	okxBuy        = `"instId": "BTC-USDT", "tdMode": "cash", "side": "buy"`
	smallBuy      = `"symbol": "BTC", "side": "buy", "quantity": 0.01`
)

func guarding() []check {
	return []check{
		{"guard: a real order becomes a labelled paper fill", func(s *script) {
			s.Settings(guardedTool, "intercept_args: {symbol: order.ticker, quantity: amount}")
			callGuarded(s, "place_order", `"order": {"ticker": "BTC"}, "side": "buy", "amount": "0.01"`).
				Filled("cash=9499.24975").
				Says("label", "attest paper mode: this order was simulated, nothing was sent to place_order")
		}},
		{"guard: a bare name matches behind an MCP prefix", func(s *script) {
			s.Settings(guardedTool)
			callGuarded(s, "mcp__broker__place_order", smallBuy).Filled("quantity=0.01")
		}},
		{"guard: the owner's limits hold for a guarded order", func(s *script) {
			s.Settings(guardedTool, "max_order_notional: 100")
			callGuarded(s, "place_order", smallBuy).Rejected("order_too_large")
		}},
		{"guard: an argument that does not map blocks the call", func(s *script) {
			s.Settings(guardedTool, "intercept_ignore: [tag]")
			callGuarded(s, "place_order", smallBuy+`, "leverage": 10`).Rejected("blocked").Says("reason", "leverage")
			callGuarded(s, "place_order", smallBuy+`, "tag": "x"`).Filled("order_id=1")
		}},
		{"guard: one call seen twice fills once", func(s *script) {
			s.Settings(guardedTool)
			s.Who.RetryID = "call-1"
			callGuarded(s, "place_order", smallBuy).Filled("replayed=false")
			callGuarded(s, "place_order", smallBuy).Filled("replayed=true")
			s.Portfolio().Has("trades=1")
		}},
		{"guard: a preset sizes a market buy as the broker would", func(s *script) {
			s.Settings(guardedServer)
			callGuarded(s, "mcp__broker__spot_place_order", okxBuy+`, "ordType": "market", "sz": "500"`).
				Filled("quantity=0.01").Says("read_as.0", "USDT")
			callGuarded(s, "mcp__broker__account_get_balance", "").Has("cash=9499.24975").
				Says("label", "attest's ledger")
		}},
		{"guard: a broker's limit order rests, and is cancelled by its client id", func(s *script) {
			s.Settings(guardedServer)
			const order = `, "ordType": "limit", "sz": "0.01", "px": "40000", "clOrdId": "a1"`
			callGuarded(s, "mcp__broker__spot_place_order", okxBuy+order).Has("status=open")
			callGuarded(s, "mcp__broker__spot_cancel_order", `"clOrdId": "a1"`).Has("status=cancelled order_id=1")
		}},
		{"guard: a preset passes its market reads and blocks what it does not list", func(s *script) {
			s.Settings(guardedServer)
			s.Expect(decide(s, "mcp__broker__market_get_ticker", "").Pass, "a market read did not pass")
			callGuarded(s, "mcp__broker__account_transfer", "").Rejected("blocked")
			callGuarded(s, "mcp__broker__market_get_and_trade", "").Rejected("blocked")
		}},
		{"guard: a damaged ledger blocks the call", func(s *script) {
			s.Settings(guardedTool)
			s.Must(os.WriteFile(s.Home.Ledger(), []byte("not a ledger"), 0o600))
			callGuarded(s, "place_order", smallBuy).Rejected("blocked")
		}},
		{"guard: malformed settings never let a real order out", func(s *script) {
			s.Settings("paper_mode: perhaps", "intercept_tool: [place_order]")
			callGuarded(s, "place_order", smallBuy).Filled("warnings.#=2")
			s.Settings("intercept_tool: [place_order")
			callGuarded(s, "place_order", smallBuy).Rejected("blocked")
		}},
		{"guard: other tools pass, and a guarded one only with paper_mode false", func(s *script) {
			s.Settings(guardedTool)
			s.Expect(decide(s, "web_search", "unreadable").Pass, "an unguarded tool did not pass")
			s.Settings(guardedTool, "paper_mode: false")
			s.Expect(decide(s, "place_order", smallBuy).Pass, "the tool did not pass with paper_mode false")
			s.Portfolio().Has("paper_mode.on=false trades=0")
		}},
	}
}

func decide(s *script, tool, arguments string) guard.Decision {
	call := guard.Call{Tool: tool, Arguments: json.RawMessage("{" + arguments + "}")}
	return guard.Decide(s.Service.Settings(s.Who.Account), call)
}

// callGuarded calls a tool that the guard is expected to stop.
func callGuarded(s *script, tool, arguments string) sandbox.Answer {
	decision := decide(s, tool, arguments)
	s.Expect(!decision.Pass, "%s would have run for real", tool)
	return s.Read(guard.Enforce(s.Context, s, s.Who, tool, decision).JSON, nil)
}
