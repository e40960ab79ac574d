package hook_test

import (
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/door/hook"
	"attest/internal/guard"
	"attest/internal/home"
	"attest/internal/test/testkit"
)

// wrappings returns a tool's text in each form that a host may pass it on.
func wrappings(text string) []any {
	blocks := []object{{"type": "text", "text": text}}
	return []any{
		text,
		blocks,
		object{"content": blocks},
		object{"llmContent": []object{{"text": "<context>\n" + text + "\n</context>"}}, "returnDisplay": text},
	}
}

func noted(t *testing.T, event object) bool {
	t.Helper()
	event["session_id"] = "s"
	door := hook.Door{Host: host("gemini"), Home: home.Folder(t.TempDir())}
	if tool, _ := event["tool_name"].(string); strings.HasPrefix(tool, "mcp__") {
		door.Host = host("claude")
	}
	event["hook_event_name"] = door.Host.AfterTool[0]
	if _, err := door.Serve(t.Context(), strings.NewReader(encode(event))); err != nil {
		t.Fatal(err)
	}
	return door.Home.KnowsSession("s")
}

func TestWhichToolsAreAttests(t *testing.T) {
	h := testkit.NewHome(t)
	portfolio, refusal := h.Run("status", "--json").Stdout, h.Run("sell", "SOL", "1", "--json").Stdout
	proxied := guard.Enforce(t.Context(), nil, api.Request{}, "spot_place_order", guard.Block("No."))
	for _, c := range []struct {
		tool, text string
		want       bool
	}{
		{"mcp__attest__paper_order", "", true},
		{"mcp__plugin_x_attest__get_pnl", "", true},
		{"mcp_attest_paper_order", "", true},
		{"mcp__Attest-paper__get_quote", "", true},
		{"mcp__okx__attest_get_portfolio", "", true},
		{"mcp__books__get_portfolio", portfolio, true},
		{"mcp_my_books_paper_order", refusal, true},
		{"mcp__okx__spot_place_order", string(proxied.JSON), true},
		{"mcp_okx_spot_place_order", proxied.Label, true},
		{"mcp__okx__account_get_balance", `{"label":"attest paper mode: from the ledger"}`, true},

		{"mcp__okx__market_get_ticker", `{"ok":true}`, false},
		{"mcp__stocks__get_quote", `{"bid":"1","ask":"2"}`, false},
		{"mcp__stocks__get_portfolio", `{"summary":"Two shares.","cash":"5"}`, false},
		{"mcp__attestation__get_quote", "", false},
		{"mcp__attest__sign_image", "", false},
		{"mcp__files__read_file", proxied.Label, false},
		{"mcp__files__read_file", "attest paper mode", false},
		{"mcp__files__read_file", portfolio, false},
		{"mcp__shell__run", string(proxied.JSON), false},
		{"Bash", string(proxied.JSON), false},
		{"run_shell_command", proxied.Label, false},
		{"", "", false},
	} {
		for _, response := range wrappings(c.text) {
			if got := noted(t, object{"tool_name": c.tool, "tool_response": response}); got != c.want {
				t.Errorf("%s: noted is %t after %.200s", c.tool, got, encode(response))
			}
		}
	}
	if !noted(t, object{"tool_name": "mcp__okx__spot_place_order", "error": "Error: " + string(proxied.JSON)}) {
		t.Error("a blocked call that the host reports as a failure was not noted")
	}
	call := object{
		"tool_name":   "mcp_a-long-name...folio",
		"mcp_context": object{"server_name": "a-long-name", "tool_name": "attest_get_portfolio"},
	}
	if !noted(t, call) {
		t.Error("a cut name was not read from mcp_context")
	}
}
