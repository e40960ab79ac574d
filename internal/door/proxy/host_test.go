package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/test/testkit"
)

const (
	oldest = "2024-11-05"
	newest = "2026-07-28"
	okxBuy = `"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", `
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A host is an MCP client of a running command.
type host struct {
	*mcp.ClientSession
	t       testing.TB
	command *exec.Cmd
	changed chan struct{}
	// stderrPath is the command's standard error, and logPath the log of a stand-in behind it.
	stderrPath, logPath string
}

func connect(t testing.TB, command *exec.Cmd, revision string) *host {
	t.Helper()
	h := &host{
		t:          t,
		command:    command,
		changed:    make(chan struct{}, 8),
		stderrPath: filepath.Join(t.TempDir(), "stderr"),
	}
	stderr, err := os.Create(h.stderrPath)
	must(t, err)
	defer stderr.Close()
	command.Stderr = stderr
	transport := &mcp.CommandTransport{Command: command}
	options := &mcp.ClientSessionOptions{ProtocolVersion: revision}
	if h.ClientSession, err = h.client().Connect(t.Context(), transport, options); err != nil {
		t.Fatalf("%v\n%s", err, h.stderr())
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func (h *host) client() *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { h.changed <- struct{}{} },
	})
}

// standInCommand returns a stand-in's command line and the path of its log.
func standInCommand(t testing.TB, tools ...string) (command []string, logPath string) {
	self, err := os.Executable()
	must(t, err)
	logPath = filepath.Join(t.TempDir(), "log")
	return append([]string{self, "stand-in", logPath}, tools...), logPath
}

func proxyCommand(home *testkit.Home, preset string, broker ...string) *exec.Cmd {
	return home.Command(append([]string{"proxy", "--preset", preset, "--"}, broker...)...)
}

// behindProxy connects to a stand-in through the proxy. paper_mode is off, to no effect.
func behindProxy(t testing.TB, preset, revision string, tools ...string) *host {
	broker, logPath := standInCommand(t, tools...)
	h := connect(t, proxyCommand(testkit.NewHome(t, "paper_mode: false"), preset, broker...), revision)
	h.logPath = logPath
	return h
}

func (h *host) stderr() string {
	text, err := os.ReadFile(h.stderrPath)
	must(h.t, err)
	return string(text)
}

// reached lists the messages of one method that the stand-in was sent.
func (h *host) reached(method string) (messages []received) {
	log, err := os.ReadFile(h.logPath)
	must(h.t, err)
	for line := range bytes.Lines(log) {
		var m received
		if _ = json.Unmarshal(line, &m); m.Method == method {
			messages = append(messages, m)
		}
	}
	return messages
}

func (h *host) tools() map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for tool, err := range h.Tools(h.t.Context(), nil) {
		must(h.t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func callOf(tool, arguments string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage("{" + arguments + "}")}
}

// expect calls a tool, and checks that the text of its result has each part.
func (h *host) expect(tool, arguments string, parts ...string) {
	h.t.Helper()
	result, err := h.CallTool(h.t.Context(), callOf(tool, arguments))
	must(h.t, err)
	contains(h.t, result.Content[0].(*mcp.TextContent).Text, parts...)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %s", part, text)
		}
	}
}
