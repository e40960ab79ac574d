package proxy

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/guard/preset"
	"attest/internal/test/testkit"
)

// TestRealPrograms runs others' programs, which could reach an exchange. So it
// first starts itself again in a network namespace that has loopback alone.
func TestRealPrograms(t *testing.T) {
	testkit.Program(t, "node")
	nodeModule(t, ".")
	if !testkit.Isolate(t) {
		return
	}
	t.Run("okx", testOKX)
	t.Run("ccxt", testCCXT)
	t.Run("inspector", testInspector)
}

func nodeModule(t *testing.T, name string) string {
	path := filepath.Join(testkit.Root(), ".ci", "node", "node_modules", name)
	if _, err := os.Stat(path); err != nil {
		testkit.Lacking(t, "`npm install --ignore-scripts` in .ci/node")
	}
	return path
}

// bare gives a command none of the user's keys, files or proxies.
func bare(t *testing.T, command *exec.Cmd, more ...string) *exec.Cmd {
	home := t.TempDir()
	must(t, os.Mkdir(filepath.Join(home, ".okx"), 0o700))
	// Without this OKX's server looks for a newer version of itself.
	checked := fmt.Appendf(nil, `{"@okx_ai/okx-trade-mcp":{"latestVersion":"1.2.9","checkedAt":%d}}`,
		time.Now().UnixMilli())
	must(t, os.WriteFile(filepath.Join(home, ".okx", "update-check.json"), checked, 0o600))
	own := slices.DeleteFunc(command.Env, func(variable string) bool { return !strings.HasPrefix(variable, "ATTEST_") })
	command.Env = slices.Concat(own, more, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")})
	return command
}

// A mockOKX accepts every request.
type mockOKX struct {
	mu       sync.Mutex
	requests []string
}

func (m *mockOKX) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r.Method+" "+r.URL.Path)
	_, _ = io.WriteString(w, `{"code":"0","msg":"","data":[{"ordId":"1","sCode":"0","last":"51234.5"}]}`)
}

// take returns the requests since it was last called.
func (m *mockOKX) take() (requests []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests, m.requests = m.requests, nil
	return requests
}

func testOKX(t *testing.T) {
	mock := new(mockOKX)
	server := httptest.NewServer(mock)
	defer server.Close()
	env := []string{
		"OKX_API_BASE_URL=" + server.URL, "OKX_API_KEY=dummy", "OKX_SECRET_KEY=dummy", "OKX_PASSPHRASE=dummy",
	}
	okx := []string{"node", nodeModule(t, "@okx_ai/okx-trade-mcp/dist/index.js"), "--modules", "all", "--no-log"}
	const marketBuy = okxBuy + `"ordType": "market", "sz": "500"`

	direct := connect(t, bare(t, exec.Command(okx[0], okx[1:]...), env...), oldest)
	direct.expect("spot_place_order", marketBuy)
	if got := mock.take(); !slices.Contains(got, "POST /api/v5/trade/order") {
		t.Fatalf("without attest the exchange got %q", got)
	}

	h := connect(t, bare(t, proxyCommand(testkit.NewHome(t), "okx", okx...), env...), newest)
	h.expect("spot_place_order", marketBuy, `"status":"filled"`, `"quantity":"0.01"`, "sz was read as a sum in USDT")
	h.expect("spot_place_order", okxBuy+`"ordType": "limit", "sz": "0.01", "px": "40000"`, `"status":"open"`)
	h.expect("spot_get_orders", `"status": "open"`, `"order_id":"2"`)
	h.expect("spot_cancel_order", `"instId": "BTC-USDT", "ordId": "2"`, `"status":"cancelled"`)
	h.expect("account_get_balance", ``, `"cash":"9499.24975"`)
	offered := direct.tools()
	expectEach(h, offered, okxManaging())
	if got := mock.take(); got != nil {
		t.Errorf("the exchange got %q", got)
	}
	h.expect("market_get_ticker", `"instId": "BTC-USDT"`, "51234.5")
	mock.take()

	perps := connect(t, bare(t, proxyCommand(perpsHome(t), "okx", okx...), env...), newest)
	expectEach(perps, offered, okxSwaps())
	for name, tool := range offered {
		if !strings.HasPrefix(name, "market_") {
			perps.expect(name, plausibleArguments(t, tool), "nothing was sent to "+name)
		}
	}
	if got := mock.take(); got != nil {
		t.Errorf("from a perps account the exchange got %q", got)
	}

	p := checkPreset(t, "okx", offered, listedBy(h, perps),
		"market_filter", "market_filter_oi_change", "market_get_oi_history", "market_list_indicators")
	for name, tool := range offered {
		h.expect(name, plausibleArguments(t, tool))
		requests := mock.take()
		if passes := p.Tool(name).Pass; passes != (requests != nil) {
			t.Errorf("%s (passes: %v) sent the exchange %q", name, passes, requests)
		}
		for _, request := range requests {
			// Indicators are read by POST.
			isRead := strings.HasPrefix(request, "GET /api/v5/market/") ||
				strings.HasPrefix(request, "GET /api/v5/public/") ||
				request == "POST /api/v5/aigc/mcp/indicators"
			if !isRead {
				t.Errorf("%s sent the exchange %s", name, request)
			}
		}
	}
	t.Logf("called %d tools", len(offered))
}

// plausibleArguments gives each required argument a value that the server would send on.
func plausibleArguments(t *testing.T, tool *mcp.Tool) string {
	var input struct {
		Required   []string
		Properties map[string]struct{ Enum []any }
	}
	text, err := json.Marshal(tool.InputSchema)
	must(t, err)
	must(t, json.Unmarshal(text, &input))
	var fields []string
	for _, name := range input.Required {
		var value any = "1"
		if choices := input.Properties[name].Enum; choices != nil {
			value = choices[0]
		} else if name == "instId" {
			value = "BTC-USDT"
		}
		fields = append(fields, fmt.Sprintf(`%q: "%v"`, name, value))
	}
	return strings.Join(fields, ", ")
}

// listedBy returns the tools that a spot account and a perps account are offered between them.
func listedBy(spot, perps *host) map[string]*mcp.Tool {
	tools := spot.tools()
	maps.Copy(tools, perps.tools())
	return tools
}

// checkPreset holds a preset against the tools that its server offers, and those that the proxy lists.
// The newer tools are those that only a later version of the server has.
func checkPreset(t *testing.T, name string, offered, listed map[string]*mcp.Tool, newer ...string) *preset.Preset {
	p, err := preset.Load(name)
	must(t, err)
	tools := slices.DeleteFunc(p.Tools(), func(tool string) bool { return slices.Contains(newer, tool) })
	isBlocked := func(tool string) bool { return !p.Tool(tool).Pass && p.Tool(tool).Operation == "" }
	allowed := slices.DeleteFunc(slices.Clone(tools), isBlocked)
	if got, want := brokersOf(listed), strings.Join(allowed, " "); got != want {
		t.Fatalf("the proxy lists %s\nwant %s\nof %s", got, want, slices.Sorted(maps.Keys(offered)))
	}
	for _, tool := range tools {
		if offered[tool] == nil {
			t.Errorf("the preset names %s, which its server lacks", tool)
		} else if p.Tool(tool).Pass && !offered[tool].Annotations.ReadOnlyHint {
			t.Errorf("%s passes, but its server does not call it a read", tool)
		}
	}
	return p
}

func testCCXT(t *testing.T) {
	server := nodeModule(t, "ccxt-mcp/js/server.js")
	offered := connect(t, bare(t, exec.Command("node", server)), oldest).tools()
	h := connect(t, bare(t, proxyCommand(testkit.NewHome(t), "ccxt", "node", server)), newest)
	perps := connect(t, bare(t, proxyCommand(perpsHome(t), "ccxt", "node", server)), newest)
	expectEach(perps, offered, ccxtSwaps())
	p := checkPreset(t, "ccxt", offered, listedBy(h, perps))
	for name, tool := range offered {
		if !p.Tool(name).Pass {
			h.expect(name, plausibleArguments(t, tool), "nothing was sent to "+name)
		} else if strings.Contains(fmt.Sprint(tool.InputSchema), "account:map") {
			t.Errorf("%s passes, but can be given an account", name)
		}
	}
	h.expect("list_exchanges", `"query": "kraken"`, "kraken")
	h.expect("create_order", `"account": "main", "symbol": "BTC/USDT", "type": "market", "side": "buy", "cost": 500`,
		`"quantity":"0.01"`)
	expectEach(h, offered, ccxtManaging())
}

func testInspector(t *testing.T) {
	broker, _ := standInCommand(t, "market_get_ticker", "account_get_balance", "account_transfer")
	config, err := json.Marshal(params{"mcpServers": params{"okx": params{
		"command": testkit.Binary(t),
		"args":    append([]string{"--home", testkit.NewHome(t).Path, "proxy", "--preset", "okx", "--"}, broker...),
	}}})
	must(t, err)
	path := filepath.Join(t.TempDir(), "mcp.json")
	must(t, os.WriteFile(path, config, 0o600))
	for request, want := range map[string]string{
		"tools/list": `"attest_paper_order"`,
		"tools/call --tool-name market_get_ticker":   "from the broker",
		"tools/call --tool-name account_get_balance": `"cash": "10000"`,
	} {
		inspector := []string{
			nodeModule(t, ".bin/mcp-inspector"), "--cli", "--config", path, "--server", "okx", "--method",
		}
		args := slices.Concat(inspector, strings.Fields(request))
		output, err := bare(t, exec.CommandContext(t.Context(), "node", args...)).CombinedOutput()
		if contains(t, string(output), want); err != nil || strings.Contains(string(output), "account_transfer") {
			t.Errorf("%s gives %v\n%s", request, err, output)
		}
	}
}
