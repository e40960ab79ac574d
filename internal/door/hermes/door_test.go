package hermes

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/version"
)

const buy = `{"symbol": "BTC", "side": "buy", "quantity": 0.01}`

func play(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), scenario); err != nil {
		t.Error(err)
	}
}

// serve returns the last reply to a request from a shim of this version, unless
// the request names another.
func serve(s *sandbox.Script, r request) (last reply) {
	if r.Release == "" {
		r.Protocol, r.Release = Protocol, version.Number
	}
	line, err := json.Marshal(r)
	s.Must(err)
	var out bytes.Buffer
	s.Must(Door{Caller: s, Home: s.Home, Settings: s.Service.Settings}.Serve(s.Context, bytes.NewReader(line), &out))
	for line := range bytes.Lines(out.Bytes()) {
		last = reply{}
		s.Must(json.Unmarshal(line, &last))
	}
	return last
}

func TestCommands(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1`)
		for _, c := range []struct{ typed, want string }{
			{"", "total equity:"},
			{" Status ", "total equity:"},
			{"resume", "nothing to resume"},
			{"write-off", "Usage:"},
			{"write_off  sol", "Wrote off 1 SOL"},
			{"reset 1,5", "rejected (invalid_argument)"},
			{"reset 2,500 USDT", "Run 2 starts with 2,500.00 USDT"},
			{"reset", "Run 3 starts with 10,000.00 USDT"},
			{"resume now", "Usage:"},
			{"help", "/attest reset [amount]"},
		} {
			got := serve(s, request{Kind: "command", Text: c.typed}).Text
			s.Expect(strings.Contains(got, c.want), "/attest %s gives %q", c.typed, got)
		}
	})
}

func TestAShimOfAnotherVersion(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		got := serve(s, request{
			Protocol: Protocol + 1, Release: "9", Kind: "tool", Tool: "paper_order", Arguments: []byte(buy),
		})
		s.Expect(strings.Contains(got.Fault, "another version"), "another protocol gives %+v", got)
		got = serve(s, request{Protocol: Protocol, Release: "0.9.0", Kind: "command"})
		s.Expect(strings.Contains(got.Text, "the plugin is from attest 0.9.0"), "another release gives %+v", got)
		s.Portfolio().Has("trades=0")
	})
}

func TestAToolCallCannotReachTheOwnersOperations(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		got := serve(s, request{Kind: "tool", Tool: "reset"})
		s.Expect(got.Fault != "", "reset gives %+v", got)
		s.Portfolio().Has("run=1")
	})
}

func TestTheBinaryNeverOverrulesTheShimsGuard(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		got := serve(s, request{Kind: "guard", Tool: "send", Arguments: []byte(buy)})
		s.Expect(!got.Pass, "the call passed")
		s.Read([]byte(got.Text), nil).Rejected("blocked")
	})
}

func TestAnySessionIDIsTaken(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for _, session := range []string{"", "a\nb", strings.Repeat("x", 1000)} {
			got := serve(s, request{Kind: "tool", Tool: "paper_order", Session: session, Arguments: []byte(buy)})
			s.Read([]byte(got.Text), nil).Filled("")
		}
	})
}

func TestTheHookMessageSaysWhatWasDone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	const text = `answer:
  protect: {operation: set_exits, take: {symbol: coin, stop_loss: stop}}
  move: {operation: amend_order, take: {order_id: id, stop_price: stop}}
  clear: {operation: cancel_order, set: {all: true}}`
	play(t, func(s *sandbox.Script) {
		s.Must(os.WriteFile(path, []byte(text), 0o600))
		s.Settings("intercept_servers: {b: '" + path + "'}")
		s.Buy("SOL", `"quantity": 1`)
		for _, c := range []struct{ tool, arguments, lead, label string }{
			{"protect", `{"coin": "SOL", "stop": 90}`, "The exits are set", "this change of exits was simulated"},
			{"move", `{"id": 2, "stop": 95}`, "The order now stands as asked", "this amendment was simulated"},
			{"move", `{"id": 2, "stop": 500}`, "The paper account rejected this.", "this amendment was simulated"},
			{"clear", `{}`, "The cancel is done", "this cancel was simulated"},
			{"clear", `{}`, "This is the answer, not an error", "this cancel was simulated"},
		} {
			got := serve(s, request{Kind: "guard", Tool: "mcp__b__" + c.tool, Arguments: []byte(c.arguments)}).Message
			s.Expect(strings.HasPrefix(got, c.lead) && strings.Contains(got, c.label), "%v gives %s", c, got)
		}
	})
}

func TestALongHookMessageKeepsWhatMatters(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("intercept_tool: send")
		order := strings.Replace(buy, "{", `{"note": "`+strings.Repeat(`\u0001`, 500)+`", `, 1)
		got := serve(s, request{Kind: "guard", Tool: "send", Arguments: []byte(order)}).Message
		want := "The order filled and must not be retried. " +
			"attest paper mode: this order was simulated, nothing was sent to send. " +
			"Bought 0.01 BTC"
		s.Expect(strings.HasPrefix(got, want) && len(got) <= maxHookMessage, "the message is %q", got)
	})
}
