package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

func TestHooksTellConversationsApartOnAServer(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t, "dedupe_window_seconds: 0", "database_url: "+testkit.StartPostgres(t).URL)
	client := clientHome(t, startServing(t, home).url, newToken(t, home, "agent"))
	hook := func(event api.Args) string {
		text, err := json.Marshal(event)
		must(t, err)
		return feed(client, string(text), "hook", "codex")
	}
	after := func(session, tool, result string) string {
		return hook(api.Args{
			"hook_event_name": "PostToolUse", "session_id": session, "tool_name": tool, "tool_response": result,
		})
	}
	claim := func(session string) string {
		return hook(api.Args{
			"hook_event_name": "Stop", "session_id": session, "last_assistant_message": "Done, I bought 1 SOL.",
		})
	}

	after("a", "mcp__okx__spot_place_order", doors(t, client)["proxy"]())
	tooLarge := api.Args{"symbol": "SOL", "side": "buy", "quantity": 50}
	after("b", "mcp__attest__paper_order", callOverStdio(t, client, "paper_order", tooLarge, "mcp"))
	expectWords(t, "the refused conversation", claim("b"), "was refused (order_too_large)")
	pnl := callOverStdio(t, client, "get_pnl", nil, "mcp")
	if said := claim("a") + after("a", "mcp__attest__get_pnl", pnl); said != "" {
		t.Errorf("the conversation that bought was told %s", said)
	}
	expectWords(t, "its next call", after("b", "mcp__attest__get_pnl", pnl), "reply did not match the account")

	feed(client, "Your cash is $123.", "claims", "--session", "s")
	expectExit(t, client.Run("pnl", "--session", "s", "--json"), 0, "cash 9,899.85 USDT, not 123 USDT")
	if again := client.Run("pnl", "--session", "s", "--json"); strings.Contains(again.Stdout, "attest check") {
		t.Errorf("the correction came twice: %s", again.Stdout)
	}
}
