package hostconfig_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pelletier/go-toml/v2"

	"attest/internal/door/hook"
	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const awkward = "it's \"my\" $HOME ${PATH} `id` \\n é;#\t\x7f"

type config struct {
	Servers map[string]struct {
		Command string
		Args    []string
	} `json:"mcpServers" toml:"mcp_servers"`
	Hooks map[string][]struct {
		Matcher string
		Hooks   []struct {
			Type, Command string
			Timeout       int
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, host, text string) (c config) {
	t.Helper()
	if host == "codex" {
		must(t, toml.Unmarshal([]byte("[mcp_servers]\n[hooks]\n"+text), &c))
	} else {
		must(t, json.Unmarshal([]byte(text), &c))
	}
	return c
}

// awkwardBinary installs attest in a folder whose name needs every kind of quoting.
func awkwardBinary(t *testing.T) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	binary := filepath.Join(root, awkward, "attest")
	must(t, os.Mkdir(filepath.Dir(binary), 0o700))
	must(t, exec.Command(testkit.Program(t, "cp"), testkit.Binary(t), binary).Run())
	return binary
}

func TestWhatIsPrintedRunsFromAnAwkwardFolder(t *testing.T) {
	sh, binary := testkit.Program(t, "sh"), awkwardBinary(t)
	for host, timeout := range map[string]int{"claude": 20, "codex": 20, "gemini": 20_000} {
		t.Run(host, func(t *testing.T) {
			h := testkit.NewHome(t)
			h.Run("accounts", "create", "swing", "--balance", "700")
			folder := filepath.Join(filepath.Dir(binary), host)
			must(t, os.Rename(h.Path, folder))
			setup := exec.Command(binary, "setup", host, "--home", host, "--account", "swing")
			setup.Dir = filepath.Dir(binary)
			printed, err := setup.Output()
			must(t, err)
			c := parse(t, host, string(printed))

			server := c.Servers["attest"]
			client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
			transport := &mcp.CommandTransport{Command: exec.Command(server.Command, server.Args...)}
			session, err := client.Connect(t.Context(), transport, nil)
			must(t, err)
			defer session.Close()
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_portfolio"})
			must(t, err)
			if cash := result.StructuredContent.(map[string]any)["cash"]; cash != "700" {
				t.Errorf("the server has cash %v", cash)
			}

			events, _ := hook.HostOf(host)
			var shown []byte
			for _, event := range append(events.AfterTool, events.EndOfTurn) {
				group := c.Hooks[event][0]
				handler := group.Hooks[0]
				matches := regexp.MustCompile(group.Matcher).MatchString("mcp__attest__get_pnl")
				if handler.Type != "command" || handler.Timeout != timeout || !matches {
					t.Errorf("%s has %+v", event, group)
				}
				if regexp.MustCompile(`\$[\w{]`).MatchString(handler.Command) {
					t.Errorf("a host would expand a variable in %s", handler.Command)
				}
				command := exec.Command(sh, "-c", handler.Command)
				const format = `{"hook_event_name":%q,"session_id":"s","tool_name":"mcp__attest__get_pnl",
					"last_assistant_message":%[2]q,"prompt_response":%[2]q}`
				command.Stdin = strings.NewReader(fmt.Sprintf(format, event, "Your cash is $900."))
				shown, err = command.CombinedOutput()
				must(t, err)
			}
			if !strings.Contains(string(shown), "the ledger shows cash 700.00 USDT") {
				t.Errorf("the hook showed %q", shown)
			}
		})
	}
}

func TestThePrintedGuardStopsACallEvenWithoutTheBinary(t *testing.T) {
	sh, binary := testkit.Program(t, "sh"), awkwardBinary(t)
	h, lines := testkit.NewHome(t, "intercept_commands: [kraken]"), map[string]string{}
	run := func(host string) (printed []byte, code int) {
		events, _ := hook.HostOf(host)
		command := exec.Command(sh, "-c", lines[host])
		const format = `{"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":"kraken order buy"}}`
		command.Stdin = strings.NewReader(fmt.Sprintf(format, events.BeforeTool))
		printed, _ = command.CombinedOutput()
		return printed, command.ProcessState.ExitCode()
	}
	for host, shell := range map[string]string{"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command"} {
		printed, err := exec.Command(binary, "setup", host, "--home", h.Path).Output()
		must(t, err)
		events, _ := hook.HostOf(host)
		group := parse(t, host, string(printed)).Hooks[events.BeforeTool][0]
		lines[host] = group.Hooks[0].Command
		matches := regexp.MustCompile(group.Matcher).MatchString
		answer, code := run(host)
		if !matches(shell) || !matches("mcp__okx__x") || code != 0 || !strings.Contains(string(answer), `"deny"`) {
			t.Errorf("%s: %+v answers %s", host, group, answer)
		}
		if host == "codex" && !strings.Contains(string(printed), `"HTTPS_PROXY"`) {
			t.Errorf("Codex would drop HTTPS_PROXY:\n%s", printed)
		}
	}
	must(t, os.Remove(binary))
	for host := range lines {
		if answer, code := run(host); code != 2 || !strings.Contains(string(answer), "The call was blocked") {
			t.Errorf("%s: exit code %d, with %s", host, code, answer)
		}
	}
}

func TestAPresetReplacesTheBrokersEntry(t *testing.T) {
	h := testkit.NewHome(t)
	t.Chdir(t.TempDir())
	here, err := os.Getwd()
	must(t, err)
	must(t, os.WriteFile("my broker.yaml", []byte("pass: [get_ticker]\n"), 0o600))
	for _, c := range []struct {
		given        []string
		name, preset string
		command      []string
	}{
		{[]string{"kraken"}, "kraken", "kraken", []string{"kraken", "mcp", "-s", "all"}},
		{
			[]string{"okx", "--", "okx-trade-mcp", "--home", awkward},
			"okx", "okx", []string{"okx-trade-mcp", "--home", awkward},
		},
		{
			[]string{"my broker.yaml", "--", "./serve"},
			"my-broker", filepath.Join(here, "my broker.yaml"), []string{filepath.Join(here, "serve")},
		},
	} {
		for _, host := range []string{"claude", "codex", "gemini"} {
			exit := h.Run(append([]string{"setup", host, "--preset"}, c.given...)...)
			if exit.Code != 0 || !strings.Contains(exit.Stderr, "an unwrapped entry still trades for real") {
				t.Fatalf("%s %q: %+v", host, c.given, exit)
			}
			servers := parse(t, host, exit.Stdout).Servers
			want := append([]string{"proxy", "--preset", c.preset, "--home", h.Path, "--"}, c.command...)
			if len(servers) != 1 || !slices.Equal(servers[c.name].Args, want) {
				t.Errorf("%s %q: %q", host, c.given, servers)
			}
		}
	}
}

func TestSetupWritesNothingAndPinsOnlyWhatWasChosen(t *testing.T) {
	user := t.TempDir()
	setup := exec.Command(testkit.Binary(t), "setup", "claude")
	setup.Dir, setup.Env = user, []string{"HOME=" + user}
	printed, err := setup.Output()
	must(t, err)
	if args := parse(t, "claude", string(printed)).Servers["attest"].Args; !slices.Equal(args, []string{"mcp"}) {
		t.Errorf("the server's arguments are %q", args)
	}
	if written, err := os.ReadDir(user); err != nil || len(written) > 0 {
		t.Errorf("wrote %v (%v)", written, err)
	}
}

func TestWrongUsagePrintsNoConfiguration(t *testing.T) {
	h := testkit.NewHome(t)
	for line, want := range map[string]string{
		"-- broker":           "the form is",
		"--preset okx broker": "the form is",
		"--preset okz":        "okz",
		"--home /tmp/\xff":    "not UTF-8",
	} {
		exit := h.Run(append([]string{"setup", "codex"}, strings.Fields(line)...)...)
		if exit.Code != 2 || exit.Stdout != "" || !strings.Contains(exit.Stderr, want) {
			t.Errorf("%q: %+v", line, exit)
		}
	}
}
