package selfcheck

import (
	"encoding/json"
	"os"
	"slices"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
)

const (
	guardedTool   = "intercept_tool: place_order"
	guardedServer = "intercept_servers: {broker: okx}"
	okxBuy        = `"instId": "BTC-USDT", "tdMode": "cash", "side": "buy"`
	smallBuy      = `"symbol": "BTC", "side": "buy", "quantity": 0.01`
)

func guarding() []check { return slices.Concat(guardedOrders(), guardedChanges()) }

func guardedOrders() []check {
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

func guardedChanges() []check {
	return []check{
		{"guard: a broker's amendment moves the order, and is labelled as one", func(s *script) {
			okx := broker(s, "okx")
			okx("spot_place_order", okxBuy+`, "ordType": "limit", "sz": "0.01", "px": "40000"`)
			okx("spot_amend_order", `"ordId": "1", "newPx": "41000"`).Has("status=open order_id=1 limit_price=41000").
				Says("label", "this amendment was simulated")
		}},
		{"guard: a broker's attached stop is placed, and a stop-limit is blocked", func(s *script) {
			okx := broker(s, "okx")
			const order = okxBuy + `, "ordType": "market", "sz": "500", "slTriggerPx": "45000", "slOrdPx": `
			okx("spot_place_order", order+`"44000"`).Rejected("blocked")
			okx("spot_place_order", order+`"-1"`).Filled("order_id=1 exits.0.stop_price=45000")
		}},
		{"guard: a broker's cancel-all cancels, and its closed orders are closed", func(s *script) {
			alpaca := broker(s, "alpaca")
			s.Buy("SOL", `"quantity": 1, "stop_loss": 90`)
			alpaca("get_orders", `"status": "closed"`).Has("orders.#=1 orders.0.status=filled")
			alpaca("cancel_all_orders", "").Has("status=cancelled orders.#=1 orders.0.order_id=2")
		}},
		{"guard: closing a position sells the coin, but not for a stock's ticker", func(s *script) {
			alpaca := broker(s, "alpaca")
			s.Buy("BTC", `"quantity": 0.01`)
			alpaca("close_position", `"symbol_or_asset_id": "BTC"`).Rejected("blocked")
			alpaca("close_position", `"symbol_or_asset_id": "BTCUSD", "percentage": 40`).
				Filled("side=sell quantity=0.004")
		}},
		{"guard: a reference that is also an order's id cancels neither", func(s *script) {
			kraken := broker(s, "kraken")
			kraken("kraken_order_buy", `"pair": "SOLUSD", "volume": "1", "price": "90", "userref": "2"`)
			kraken("kraken_order_buy", `"pair": "SOLUSD", "volume": "1", "price": "80"`)
			kraken("kraken_order_cancel", `"txids": ["2"]`).Rejected("invalid_argument")
			s.Portfolio().Has("open_orders.#=2")
		}},
	}
}

// broker guards a server with a preset, and returns the way to call its tools.
func broker(s *script, preset string) func(tool, arguments string) sandbox.Answer {
	s.Settings("intercept_servers: {broker: " + preset + "}")
	return func(tool, arguments string) sandbox.Answer { return callGuarded(s, "mcp__broker__"+tool, arguments) }
}

func decide(s *script, tool, arguments string) guard.Decision {
	call := guard.Call{Tool: tool, Arguments: json.RawMessage("{" + arguments + "}")}
	return guard.Decide(s.Service.Settings(s.Who.Account), call).For(s.Context, s, s.Who)
}

// callGuarded calls a tool that the guard is expected to stop.
func callGuarded(s *script, tool, arguments string) sandbox.Answer {
	decision := decide(s, tool, arguments)
	s.Expect(!decision.Pass, "%s would have run for real", tool)
	return s.Read(guard.Enforce(s.Context, s, s.Who, tool, decision).JSON, nil)
}
