package hook_test

import (
	"context"
	"encoding/json"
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

func serveAs(s *sandbox.Script, caller api.Caller, hostName string, event object) *hook.Answer {
	door := hook.Door{
		Host: host(hostName), Home: s.Home, Settings: s.Service.Settings, Who: s.Who,
		Caller: func() (api.Caller, error) { return caller, nil },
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
				answer := serveAs(s, s, hostName, before(hostName, prefix+tool, input))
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

// A recorder is a Caller that keeps the arguments of its last call.
type recorder struct {
	api.Caller
	last string
}

func (r *recorder) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	r.last = string(request.Arguments)
	return r.Caller.Call(ctx, request)
}

func TestTheClaimCheckIsToldOfEachSellOfClosingAll(t *testing.T) {
	onStocks(t, func(s *sandbox.Script) {
		s.PriceStock("AAPL", "200", "200")
		s.Buy("AAPL", `"quantity": 1`)
		s.Buy("BRK.B", `"quantity": 1`)
		s.Stocks.SetLastTrade("AAPL", "200")
		c, check := chat{s, "s", "one"}, &recorder{Caller: s}
		c.show("mcp__alpaca__close_all_positions", c.proxied("close_all_positions", "close_all_positions", ""))
		stop := object{"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Sold."}
		serveAs(s, check, "claude", stop)
		for _, part := range []string{"BRK.B", "AAPL", "no_quote"} {
			s.Expect(strings.Contains(check.last, part), "%s is missing from %s", part, check.last)
		}
	})
}

func TestOpenClawIsGivenAStocksAccountsInstructions(t *testing.T) {
	onStocks(t, func(s *sandbox.Script) {
		answer := serveAs(s, s, "openclaw", object{"hook_event_name": "UserPromptSubmit", "session_id": "s"})
		s.Expect(answer != nil && strings.Contains(answer.Instructions, "US stocks"), "the answer is %+v", answer)
	})
}
