package hook_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/hook"
	"attest/internal/home"
	"attest/internal/settings"
	"attest/internal/test/testkit"
)

var okxOrder = object{"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": "500"}

func before(hostName, tool string, input any) object {
	return object{
		"hook_event_name": host(hostName).BeforeTool, "session_id": "s", "tool_name": tool, "tool_input": input,
	}
}

// reasonIn returns why an answer stops a call, and nothing if it lets the call run.
// It fails for any shape but the host's own, which would let the call run.
func reasonIn(t *testing.T, hostName, printed string) string {
	t.Helper()
	var a struct {
		Reason string
		Inner  struct{ PermissionDecisionReason string } `json:"hookSpecificOutput"`
	}
	var got any
	_, _ = json.Unmarshal([]byte(printed), &a), json.Unmarshal([]byte(printed), &got)
	reason := a.Reason + a.Inner.PermissionDecisionReason
	var want any
	switch isShim := strings.HasPrefix(hostName, "open"); {
	case reason == "" && isShim:
		want = object{"decision": "pass"}
	case reason == "":
	case isShim, hostName == "gemini":
		want = object{"decision": "deny", "reason": reason}
	default:
		want = object{"hookSpecificOutput": object{
			"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
		}}
	}
	if encode(got) != encode(want) || want == nil && printed != "" {
		t.Fatalf("%s was answered %s", hostName, printed)
	}
	return reason
}

func ask(t *testing.T, h *testkit.Home, hostName string, event object) string {
	t.Helper()
	return reasonIn(t, hostName, run(t, h, encode(event), "hook", hostName))
}

func expectStart(t *testing.T, what, reason, start string, parts ...string) {
	t.Helper()
	if !strings.HasPrefix(reason, start) || (reason == "") != (start == "") {
		t.Errorf("%s: the reason is %q, and should begin %q", what, reason, start)
	}
	for _, part := range parts {
		if !strings.Contains(reason, part) {
			t.Errorf("%s: %q lacks %q", what, reason, part)
		}
	}
}

const filled, blocked = "The order filled and must not be retried.", "The call was blocked."

func TestEveryHostsCallsAreGuarded(t *testing.T) {
	for name, c := range map[string]struct{ join, shell string }{
		"claude": {"mcp__S__T", "Bash"}, "codex": {"mcp__S__T", "Bash"}, "gemini": {"mcp_S_T", "run_shell_command"},
		"openclaw": {"S__T", "exec"}, "opencode": {"S_T", "bash"},
	} {
		h := testkit.NewHome(t, "intercept_servers: {my-okx: okx, hosted: block, attest: block}",
			"intercept_tool: send_it", "intercept_commands: [kraken]")
		call := func(server, tool string, input any) string {
			return ask(t, h, name, before(name, strings.NewReplacer("S", server, "T", tool).Replace(c.join), input))
		}
		shell := func(line any) string { return ask(t, h, name, before(name, c.shell, object{"command": line})) }

		expectStart(t, name, call("my-okx", "spot_place_order", okxOrder), filled, "cash is now 9,499.25", "simulated")
		expectStart(t, name, call("my_okx", "account_get_balance", nil), "This is the answer", `"cash":"9499.24975"`)
		expectStart(t, name, call("my-okx", "account_transfer", object{}), blocked)
		expectStart(t, name, call("hosted", "get_quotes", object{}), blocked, "paper_order")
		tooLarge := object{"symbol": "SOL", "side": "buy", "quantity": 50}
		expectStart(t, name, call("other", "send_it", tooLarge), "The paper account rejected", "order_too_large")
		for _, line := range []any{"cd /tmp && kraken order buy BTCUSD 1", []string{"sh", "-c", "kraken order buy"}} {
			expectStart(t, name, shell(line), blocked, "nothing was sent to kraken", "paper_order")
		}
		passed := call("my-okx", "market_get_ticker", object{}) + call("docs", "search", object{"q": "kraken order"}) +
			call("attest", "paper_order", nil) + call("my-okx", "attest_get_pnl", nil) + shell("kraken ticker BTCUSD")
		expectStart(t, name, passed, "")

		end := object{"hook_event_name": host(name).EndOfTurn, "session_id": "s"}
		end["last_assistant_message"] = "Done, I bought $500 of BTC. I bought 50 SOL too."
		if shown := run(t, h, encode(end), "hook", name); strings.Count(shown, "attest check") != 1 ||
			!strings.Contains(shown, "to buy SOL was refused") {
			t.Errorf("%s: the reply drew %s", name, shown)
		}
		status := h.Run("status").Stdout
		if !strings.Contains(status, "the server my-okx (preset: okx), the program kraken") {
			t.Errorf("%s: the status is %s", name, status)
		}
	}
}

func TestAServerIsKnownUnderTheNamesThatHostsGiveIt(t *testing.T) {
	const long = "a broker with a remarkably long name"
	h := testkit.NewHome(t, "intercept_servers: {okx: block, 1inch: block, binance: binance, "+long+": block}")
	for _, c := range []struct{ host, tool, start string }{
		{"claude", "mcp__plugin_trade-kit_okx__spot_place_order", blocked},
		{"claude", "mcp__claude_ai_Binance__spot_orderListOco", blocked},
		{"claude", "mcp__not_okx__spot_place_order", ""},
		{"openclaw", "mcp-1inch__swap", blocked},
		{"openclaw", "a-broker-with-a-remarkably-lon__buy", blocked},
		{"openclaw", "OKX-2__buy", blocked},
		{"codex", "mcp__codex_apps__okx_place_order", blocked},
		{"opencode", "okx2_buy", ""},
	} {
		expectStart(t, c.tool, ask(t, h, c.host, before(c.host, c.tool, object{})), c.start)
	}
	event := before("gemini", "mcp_a_broker_wi...ng_name_buy", object{})
	event["mcp_context"] = object{"server_name": long, "tool_name": "buy"}
	expectStart(t, "a cut name", ask(t, h, "gemini", event), blocked)
}

func TestOneCallFillsOnceAndAReusedIDFillsAgain(t *testing.T) {
	h := testkit.NewHome(t, "intercept_servers: {okx: okx}", "dedupe_window_seconds: 0")
	send := func(turn, size string) string {
		event := before("codex", "mcp__okx__spot_place_order", object{
			"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": size,
		})
		event["tool_use_id"], event["turn_id"] = "call_0", turn
		reason := ask(t, h, "codex", event)
		expectStart(t, turn, reason, filled)
		return reason
	}
	var twice sync.WaitGroup
	twice.Go(func() { send("one", "100") })
	twice.Go(func() { send("one", "100") })
	twice.Wait()
	expectStart(t, "a repeat", send("one", "100"), filled, "this repeat traded nothing")
	send("one", "200")
	send("two", "100")
	if pnl := h.Run("pnl", "--json").Stdout; !strings.Contains(pnl, `"trades": 3`) {
		t.Errorf("the P&L is %s", pnl)
	}
}

func TestWhateverGoesWrongTheCallIsStopped(t *testing.T) {
	h := testkit.NewHome(t, "intercept_servers: {okx: okx}")
	order := encode(before("claude", "mcp__okx__spot_place_order", okxOrder))
	stopped := func(what, input string, args ...string) {
		t.Helper()
		printed := run(t, h, input, append([]string{"hook", "claude"}, args...)...)
		expectStart(t, what, reasonIn(t, "claude", printed), blocked)
	}
	tooLarge := order[:len(order)-1] + strings.Repeat(" ", hook.MaxEventBytes) + "}"
	for _, input := range []string{"", "null", "{}", order[:40], tooLarge} {
		stopped("unreadable input", input, "--guard")
	}
	stopped("a field of another type", strings.Replace(order, `"s"`, "7", 1))
	stopped("no tool", `{"hook_event_name": "PreToolUse"}`)
	stopped("a bad flag", order, "--bogus")
	stopped("an empty account", order, "--account=")
	for _, line := range []string{"hook --guard", "hook cursor --guard", "hook --bogus claude --guard"} {
		if exit := h.Run(strings.Fields(line)...); exit.Code != 2 || exit.Stdout != "" || exit.Stderr == "" {
			t.Errorf("%s: %+v", line, exit)
		}
	}

	if err := os.WriteFile(home.Folder(h.Path).Ledger(), []byte("not a ledger"), 0o600); err != nil {
		t.Fatal(err)
	}
	stopped("a damaged ledger", order)
	h.Configure("intercept_servers: {okx")
	stopped("broken settings", order)
	stopped("broken settings", encode(before("claude", "Bash", object{"command": "kraken order buy"})))
	h.Configure("intercept_servers: {okx: okx}", "paper_mode: false")
	expectStart(t, "paper mode off", reasonIn(t, "claude", run(t, h, order, "hook", "claude", "--guard")), "")
}

type stalled chan struct{}

func (s stalled) Call(context.Context, api.Request) (json.RawMessage, error) {
	<-s
	return nil, context.Canceled
}

func TestALateOrderIsStoppedWithAnIDToRetryBy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger := make(stalled)
		defer close(ledger)
		config := settings.Parse([]byte("intercept_servers: {okx: okx}"), "")
		door := hook.Door{
			Host: host("gemini"), Home: home.Folder(t.TempDir()), Close: func() {},
			Settings: func(string) *settings.Settings { return config },
			Caller:   func() (api.Caller, error) { return ledger, nil },
		}
		start, event := time.Now(), encode(before("gemini", "mcp_okx_spot_place_order", okxOrder))
		open := func() (hook.Door, error) { return door, nil }
		answer := door.Host.Run(t.Context(), strings.NewReader(event), true, open)
		expectStart(t, "late", answer.Reason, "The outcome on the paper account is unknown", `"client_order_id":"auto-`)
		if took := time.Since(start); took >= hook.GuardDeadline {
			t.Errorf("it took %v", took)
		}
	})
}

func TestAStoppedCallCarriesTheCorrection(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("intercept_commands: kraken")
		a := chat{s, "a", "one"}
		shell := func() string {
			answer, err := a.send("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "kraken"}})
			s.Must(err)
			return answer.ForModel.Reason
		}
		shell()
		a.says(boughtSOL, "no buy of SOL")
		first, second := shell(), shell()
		toldOnce := strings.Contains(first, "no buy of SOL") && !strings.Contains(second, "no buy")
		s.Expect(toldOnce, "%s\n%s", first, second)
	})
}
