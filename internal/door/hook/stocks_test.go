package hook_test

import (
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/hook"
)

// onStocks plays on a stocks account with Alpaca's server guarded, while the market is open.
func onStocks(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	play(t, func(s *sandbox.Script) {
		s.Frictionless("market: stocks", "intercept_servers: {alpaca: alpaca}")
		s.Wait(3 * time.Hour)
		s.PriceStock("BRK.B", "500", "500")
		scenario(s)
	})
}

func serveAs(s *sandbox.Script, hostName string, event object) *hook.Answer {
	door := hook.Door{
		Host: host(hostName), Home: s.Home, Settings: s.Service.Settings, Who: s.Who,
		Caller: func() (api.Caller, error) { return s.Sandbox, nil },
	}
	answer, err := door.Serve(s.Context, strings.NewReader(encode(event)))
	s.Must(err)
	return answer
}

func TestEachHostStopsAlpacasStockTools(t *testing.T) {
	for hostName, prefix := range map[string]string{
		"claude": "mcp__alpaca__", "codex": "mcp__alpaca__", "gemini": "mcp_alpaca_",
		"openclaw": "alpaca__", "opencode": "alpaca_",
	} {
		onStocks(t, func(s *sandbox.Script) {
			expect := func(tool string, input object, start string, parts ...string) {
				answer := serveAs(s, hostName, before(hostName, prefix+tool, input))
				expectStart(t, hostName+" "+tool, reasonIn(t, hostName, encode(answer)), start, parts...)
			}
			order := object{"symbol": "BRK.B", "side": "buy", "qty": "1"}
			expect("place_stock_order", order, "The order filled", `"currency":"USD"`)
			expect("place_crypto_order", order, "The call was blocked", "--market spot")
			expect("place_option_order", order, "The call was blocked")
			expect("get_clock", object{}, "This is the answer", `"is_open":true`)
			s.Stocks.SetLastTrade("BRK.B", "500")
			expect("close_all_positions", object{}, "This was done only in part", "no_quote")
			s.PriceStock("BRK.B", "500", "500")
			expect("close_all_positions", object{}, "The order filled", "Sold all of BRK.B.")
		})
	}
}

func TestTheSellsOfClosingAllAreTheConversations(t *testing.T) {
	onStocks(t, func(s *sandbox.Script) {
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		s.PriceStock("LINK", "10", "10")
		s.Buy("LINK", `"quantity": 1`)
		s.Buy("BRK.B", `"quantity": 1`)
		a.show("mcp__alpaca__close_all_positions", a.proxied("close_all_positions", "close_all_positions", ""))
		s.Wait(11 * time.Minute)
		b.call("get_portfolio", "")
		a.says("Done, I sold 1 LINK.", "")
		b.says("Done, I sold 1 LINK.", "in this session")
	})
}

func TestOpenClawIsGivenAStocksAccountsInstructions(t *testing.T) {
	onStocks(t, func(s *sandbox.Script) {
		answer := serveAs(s, "openclaw", object{"hook_event_name": "UserPromptSubmit", "session_id": "s"})
		s.Expect(answer != nil && strings.Contains(answer.Instructions, "US stocks"), "the answer is %+v", answer)
	})
}
