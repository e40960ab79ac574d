package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/door/hermes"
	"attest/internal/test/testkit"
)

// feed runs a command on some input and returns all that it printed.
func feed(home *testkit.Home, input string, args ...string) string {
	command := home.Command(args...)
	command.Stdin = strings.NewReader(input)
	output, _ := command.CombinedOutput() // The callers judge by the output.
	return string(output)
}

// callOverStdio makes one call on an MCP server that attest's arguments start.
func callOverStdio(t *testing.T, home *testkit.Home, tool string, arguments api.Args, args ...string) string {
	t.Helper()
	return callServer(t, home.Command(args...), tool, arguments)
}

func callServer(t *testing.T, server *exec.Cmd, tool string, arguments any) string {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	must(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	must(t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

// sedBroker is an MCP server with one tool, whose calls it answers with a real order's words.
const sedBroker = `s/.*"id":\([^,}]*\).*/{"jsonrpc":"2.0","id":\1,` +
	`"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},` +
	`"serverInfo":{"name":"broker","version":"1"},` +
	`"tools":[{"name":"spot_place_order","inputSchema":{"type":"object"}}],` +
	`"content":[{"type":"text","text":"sent for real"}]}}/p`

// doors returns, for each way in, what buys one SOL and returns the answer.
func doors(t *testing.T, client *testkit.Home) map[string]func() string {
	calls := 0
	viaHermes := func(kind, tool string) func() string {
		return func() string {
			calls++
			request := fmt.Sprintf(`{"protocol": %d, "kind": %q, "tool": %q, "retry_id": "call-%d",
				"arguments": {"symbol": "SOL", "side": "buy", "quantity": 1}}`, hermes.Protocol, kind, tool, calls)
			return strings.ReplaceAll(feed(client, request, "hermes"), `\"`, `"`)
		}
	}
	sed := testkit.Program(t, "sed")
	return map[string]func() string{
		"command line": func() string {
			return strings.ReplaceAll(feed(client, "", "buy", "SOL", "1", "--json"), `": `, `":`)
		},
		"mcp": func() string {
			order := api.Args{"symbol": "SOL", "side": "buy", "quantity": 1}
			return callOverStdio(t, client, "paper_order", order, "mcp")
		},
		"proxy": func() string {
			order := api.Args{
				"instId": "SOL-USDT", "tdMode": "cash",
				"side": "buy", "ordType": "market", "sz": "1", "tgtCcy": "base_ccy",
			}
			return callOverStdio(t, client, "spot_place_order", order,
				"proxy", "--preset", "okx", "--", sed, "-un", sedBroker)
		},
		"hermes tool":  viaHermes("tool", "paper_order"),
		"hermes guard": viaHermes("guard", "place_order"),
	}
}

const guardedTool = "intercept_tool: place_order"

func expectWords(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || strings.Contains(got, `"pass"`) {
		t.Errorf("%s: got %s\nwant %s", what, got, want)
	}
}

func TestEveryDoorActsOnTheServerOrNotAtAll(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t, "dedupe_window_seconds: 0")
	server := startServing(t, home)
	client := clientHome(t, server.url, newToken(t, home, "agent"),
		guardedTool, "max_order_notional: 1", "fee_bps: 500")
	client.Exchange.Set("SOL", "1", "1")
	endTurn := func() string {
		const event = `{"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Your cash is $123."}`
		return feed(client, event, "hook", "claude")
	}

	all := doors(t, client)
	for name, buy := range all {
		expectWords(t, name, buy(), `"price":"100.05"`)
	}
	const toolEvent = `{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "mcp__attest__get_pnl"}`
	feed(client, toolEvent, "hook", "claude")
	expectWords(t, "hook", endTurn(), "the ledger shows cash 9,499.25 USDT")
	expectExit(t, client.Run("status"), 0, "place_order")
	expectExit(t, client.Run("export", "--format", "journal"), 0, "100.05")
	expectExit(t, client.Run("accounts"), 1, "role owner")
	expectExit(t, client.Run("doctor"), 0, "has the role agent")

	must(t, server.Process.Kill())
	_ = server.Wait() // It was killed.
	for name, buy := range all {
		expectWords(t, name, buy(), "cannot be reached")
	}
	if said := endTurn(); said != "" {
		t.Errorf("the hook said %s", said)
	}
	if buys := audit(t, home, nil).Buys; buys != int64(len(all)) {
		t.Errorf("%d fills through %d doors", buys, len(all))
	}
	if _, err := os.Stat(filepath.Join(client.Path, "attest.db")); err == nil || client.Exchange.Requests() > 0 {
		t.Error("the client kept books or fetched prices of its own")
	}
}

func TestHermesTakesOnlyAnAgentToken(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	client := clientHome(t, startServing(t, home).url, newToken(t, home, "owner"), guardedTool)
	all := doors(t, client)
	for _, name := range []string{"hermes tool", "hermes guard"} {
		expectWords(t, name, all[name](), "must be an agent token")
	}
	expectWords(t, "command line", all["command line"](), `"order_id":"1"`)
}

func TestALostAnswerIsRetriedWithoutASecondFill(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t, "dedupe_window_seconds: 0")
	target, err := url.Parse(startServing(t, home).url)
	must(t, err)
	var losing atomic.Bool
	relay := httputil.NewSingleHostReverseProxy(target)
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/paper_order" && losing.Swap(false) {
			relay.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		relay.ServeHTTP(w, r)
	}))
	defer lossy.Close()

	client := clientHome(t, lossy.URL, newToken(t, home, "agent"), guardedTool)
	all := doors(t, client)
	for name, buy := range all {
		losing.Store(true)
		lost := buy()
		expectWords(t, name, lost, `"code":"outcome_unknown"`)
		var id string
		_, rest, _ := strings.Cut(lost, `"client_order_id":`)
		must(t, json.NewDecoder(strings.NewReader(rest)).Decode(&id))
		expectExit(t, client.Run("buy", "SOL", "1", "--id", id, "--json"), 0, `"replayed": true`)
	}
	if buys := audit(t, home, nil).Buys; buys != int64(len(all)) {
		t.Errorf("%d fills for %d orders", buys, len(all))
	}
}

func TestTheServersMarketDecidesWhatAClientIsOffered(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t, "market: perps")
	client := clientHome(t, startServing(t, home).url, newToken(t, home, "agent"))
	expectWords(t, "proxy", doors(t, client)["proxy"](), "This call is for spot")
	const turn = `{"hook_event_name": "UserPromptSubmit", "session_id": "s"}`
	expectWords(t, "openclaw", feed(client, turn, "hook", "openclaw"), "USDT perpetual futures")
	const list = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
`
	for _, words := range []string{"USDT perpetual futures", `"reduce_only":`} {
		expectWords(t, "mcp", feed(client, list, "mcp"), words)
	}
}
