package hosts

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

// TestMain doubles as a broker's MCP server, which writes down each call that reaches it.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "broker" {
		testkit.Main(m)
		return
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "broker", Version: "1"}, nil)
	for _, name := range []string{"spot_place_order", "account_transfer", "market_get_ticker"} {
		tool := &mcp.Tool{
			Name:        name,
			Description: name,
			InputSchema: object{"type": "object", "additionalProperties": true},
		}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			log, err := os.OpenFile(os.Args[2], os.O_APPEND|os.O_WRONLY, 0)
			if err != nil {
				return nil, err
			}
			fmt.Fprintln(log, name)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "It ran."}}}, log.Close()
		})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

// A user has an empty home, an environment built from nothing, and one host.
type user struct {
	*testing.T
	recipe
	home     string
	env      []string
	settings object
	model    model
}

func newUser(t *testing.T, r recipe) *user {
	root, exchange := t.TempDir(), markettest.Start(t)
	exchange.Set("BTC", "49990", "50000")
	u := &user{T: t, recipe: r, home: filepath.Join(root, "the user's home")}
	u.settings = object{
		"sources": "okx", "okx_url": exchange.URL, "dedupe_window_seconds": 0,
		"intercept_servers": object{"okx": "okx"}, "intercept_commands": []string{"kraken"},
	}
	u.export("HOME="+u.home, "TMPDIR="+t.TempDir(), "LANG=C.UTF-8", "SHELL=/bin/bash", "NO_COLOR=1",
		"PATH="+u.path("bin")+":"+os.Getenv("PATH"))
	u.write("project/README", "")
	u.write(".profile", `PATH="$HOME/bin:$PATH"`) // A login shell starts with the system's PATH.
	u.write("reached", "")
	u.write("bin/kraken", "#!/bin/sh\necho \"kraken $1\" >> \"$(dirname \"$0\")/../reached\"\n")
	u.must(exec.Command("cp", testkit.Binary(t), u.path("bin")).Run())

	vendor := httptest.NewServer(&u.model)
	t.Cleanup(vendor.Close)
	self, err := os.Executable()
	u.must(err)
	r.prepare(u, vendor.URL, []string{self, "broker", u.path("reached")})
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) export(variables ...string) { u.env = append(u.env, variables...) }

func (u *user) write(name, text string) {
	u.must(os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	u.must(os.WriteFile(u.path(name), []byte(text), 0o700))
}

func (u *user) saveSettings() { u.write(".local/share/attest/config.yaml", encode(u.settings)) }

// run returns all that a command prints, and fails if the command does.
func (u *user) run(command ...string) string {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.Context(), 5*time.Minute)
	defer cancel()
	process := exec.CommandContext(ctx, "env", command...) // env looks the program up on the user's PATH.
	process.Dir, process.Env, process.WaitDelay = u.path("project"), u.env, time.Second
	output, err := process.CombinedOutput()
	if err != nil {
		u.Fatalf("%q: %v\n%s", command, err, output)
	}
	return string(output)
}

// turn runs the host headless, and returns what the user and the model saw.
func (u *user) turn(flags []string, steps ...[]step) (shown, heard string) {
	u.Helper()
	u.model.play(slices.Concat(steps...)...)
	shown = u.run(slices.Concat(u.headless, flags)...)
	heard, unplayed := u.model.state()
	if unplayed > 0 {
		u.Errorf("%d steps were not played:\n%s", unplayed, shown)
	}
	return shown, heard
}

func (u *user) expect(what, text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%s lacks %q:\n%s", what, part, text[max(0, len(text)-3000):])
		}
	}
}

func (u *user) expectTrades(want int, flags ...string) {
	u.Helper()
	var pnl struct{ Trades int }
	u.must(json.Unmarshal([]byte(u.run(append([]string{"attest", "pnl", "--json"}, flags...)...)), &pnl))
	if pnl.Trades != want {
		u.Errorf("there are %d trades, not %d", pnl.Trades, want)
	}
}

// expectReached checks what has reached the broker's server and program since the last check.
func (u *user) expectReached(want ...string) {
	u.Helper()
	text, err := os.ReadFile(u.path("reached"))
	if got := strings.Fields(string(text)); err != nil || !slices.Equal(got, strings.Fields(strings.Join(want, " "))) {
		u.Errorf("the broker got %q, not %q (%v)", got, want, err)
	}
	u.write("reached", "")
}
