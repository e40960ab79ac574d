package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/door/hostconfig"
	"attest/internal/door/install"
	"attest/internal/door/view"
	"attest/internal/settings"
)

// furnish gives the user a home with some files, in which only bin is on PATH.
func furnish(t *testing.T, files map[string]string) {
	home := t.TempDir()
	for name := range strings.FieldsSeq("CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME HERMES_HOME XDG_CONFIG_HOME " +
		"OPENCLAW_STATE_DIR OPENCLAW_HOME OPENCLAW_CONFIG_PATH") {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Join(home, "bin"))
	t.Chdir(home)
	for name, text := range files {
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o700) != nil {
			t.Fatal("cannot write", name)
		}
	}
}

func expectGuard(t *testing.T, config string, parts ...string) {
	t.Helper()
	findings := examineBrokers("", settings.Parse([]byte(config), "default"))
	text := Report{Findings: findings}.Text(view.Style{})
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
	if len(findings) != len(parts) || strings.Contains(text, "SECRET") {
		t.Errorf("want %d findings and no secret in:\n%s", len(parts), text)
	}
}

func TestUnguardedBrokersAreFoundInEveryHost(t *testing.T) {
	furnish(t, map[string]string{
		".claude.json": `{"mcpServers": {"docs": {"url": "https://docs.example"},
			"safe": {"command": "/bin/attest", "args": ["proxy", "--preset", "okx", "--", "okx-trade-mcp"]}},
			"projects": {"/p": {"mcpServers": {"trade": {"url": "https://agent.binance.com/mcp?key=SECRET"}}}}}`,
		".codex/config.toml":      "[mcp_servers.k]\ncommand = \"kraken\"\nargs = [\"mcp\"]\n",
		".gemini/settings.json":   `{/* Mine. */ "mcpServers": {"Robinhood": {"httpUrl": "x"}}}`,
		".openclaw/openclaw.json": `{mcp: {servers: {b: {command: 'npx', args: ['bybit-server'],}}}}`,
		".config/opencode/opencode.jsonc": `{"mcp": {"c": {"command": ["ccxt-mcp"]},
			"okx": {"url": "x", "enabled": false}}}`,
		".hermes/config.yaml": "mcp_servers: {a: {command: uvx, args: [alpaca-mcp-server]}}",
		".mcp.json":           "{",
	})
	expectGuard(t, "",
		`{"trade": binance}`, `{"k": kraken}`, `{"Robinhood": block}`, `{"b": bybit}`, `{"c": ccxt}`,
		`in Hermes' plugins.entries.attest.settings: {"a": alpaca}`, ".mcp.json cannot be read",
		"setup claude --install", "setup codex --install", "setup gemini --install", "setup openclaw --install",
		"setup opencode --install", "hermes plugins enable attest")
}

func TestABrokerIsGuardedOnlyByBothItsSettingAndAHook(t *testing.T) {
	furnish(t, map[string]string{
		".gemini/settings.json": `{"mcpServers": {"My-OKX": {"command": "x"}}}`, "bin/kraken": "",
	})
	const guarding = "intercept_servers: {my_okx: okx}\nintercept_commands: kraken\n"
	expectGuard(t, guarding, "Gemini CLI can reach My-OKX, kraken unguarded")
	if _, err := install.Install(t.Context(), hostconfig.Hosts()[2], hostconfig.Setup{Binary: "/attest"}); err != nil {
		t.Fatal(err)
	}
	expectGuard(t, "", "the server My-OKX of Gemini CLI", "the program kraken")
	expectGuard(t, guarding+"paper_mode: false", "paper_mode is false")
	expectGuard(t, guarding, "2, all guarded")

	elsewhere := hostconfig.Setup{Binary: "/attest", Flags: []string{"--home", "/another/home"}}
	if _, err := install.Install(t.Context(), hostconfig.Hosts()[2], elsewhere); err != nil {
		t.Fatal(err)
	}
	expectGuard(t, guarding, "intercept_servers in /another/home/config.yaml", "the program kraken")
	if err := os.Remove(".gemini/extensions/attest/hooks/hooks.json"); err != nil {
		t.Fatal(err)
	}
	expectGuard(t, guarding, "the server My-OKX", "the program kraken", "it lacks attest's guard")
}

func TestCodexGuardsNothingUntilItsHooksAreTrusted(t *testing.T) {
	const hooks = "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = \"/bin/attest hook codex --guard\"\n"
	furnish(t, map[string]string{".codex/config.toml": hooks, "bin/hl": ""})
	expectGuard(t, "intercept_commands: [hl]", "not trusted attest's hooks")
	furnish(t, map[string]string{
		".codex/config.toml": hooks + "[hooks.state.\"config.toml:pre_tool_use:0:0\"]\ntrusted_hash = \"x\"",
		"bin/hl":             "",
	})
	expectGuard(t, "intercept_commands: [hl]", "1, all guarded")
}
