package proxy

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard/preset"
	"attest/internal/test/testkit"
)

const (
	brief = 100 * time.Millisecond
	// endless is for a wait that must not be what ends a call.
	endless = time.Hour
)

// inProcess connects to a proxy with other waits than the binary's. The stand-in has a quirk for one method, if given.
func inProcess(t *testing.T, w waits, method, do string) *host {
	t.Parallel()
	broker, logPath := standInCommand(t, "market_get_ticker", "spot_place_order")
	must(t, os.WriteFile(quirkPath(logPath, method), []byte(do), 0o600))
	h := &host{t: t, changed: make(chan struct{}, 8), logPath: logPath, stderrPath: filepath.Join(t.TempDir(), "err")}
	stderr, err := os.Create(h.stderrPath)
	must(t, err)
	okx, err := preset.Load("okx")
	must(t, err)
	box, err := sandbox.New(time.Now())
	must(t, err)
	box.Price("BTC", "49990", "50000")

	in, hostsOut := io.Pipe()
	hostsIn, out := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer out.Close()
		proxy := Proxy{Preset: okx, Command: broker, Caller: box, Stderr: stderr, waits: w}
		_ = proxy.Run(context.WithoutCancel(t.Context()), in, out) // The tests of the binary check how it ends.
	}()
	h.ClientSession, err = h.client().Connect(t.Context(), &mcp.IOTransport{Reader: hostsIn, Writer: hostsOut}, nil)
	must(t, err)
	t.Cleanup(func() {
		h.Close()
		<-ended
		stderr.Close()
		must(t, box.Close())
	})
	return h
}

func (h *host) expectPaperTrading() {
	h.t.Helper()
	if h.tools()["attest_paper_order"] == nil {
		h.t.Error("attest's own tools are not listed")
	}
	h.expect("spot_place_order", okxBuy+`"ordType": "market", "sz": "500"`, `"status":"filled"`)
	h.expect("attest_get_pnl", ``, `"trades":1`)
	h.expect("account_transfer", ``, `"code":"blocked"`)
	for _, call := range h.reached("tools/call") {
		if call.Params.Name != "market_get_ticker" {
			h.t.Errorf("the broker was sent %+v", call)
		}
	}
}

func TestABadAnswerCostsOnlyItsOwnRead(t *testing.T) {
	for do, want := range map[string]string{
		"chatter":      "from the broker",
		"log first":    "from the broker",
		"Latin-1":      "caf\uFFFD",
		"NaN":          "not valid JSON-RPC",
		"flood":        "limit of 64 MiB",
		"no result":    "not MCP",
		"null content": "no answer to this read",
	} {
		t.Run(do, func(t *testing.T) {
			h := inProcess(t, waits{endless, endless, endless, brief}, "", "")
			h.expect("market_get_ticker", `"do": "`+do+`"`, want)
			h.expect("market_get_ticker", ``, "from the broker")
			h.expectPaperTrading()
		})
	}
}

func TestAReadWithoutAnAnswerRunsOutOfTime(t *testing.T) {
	for _, do := range []string{"hang", "wrong id", "go deaf"} {
		t.Run(do, func(t *testing.T) {
			h := inProcess(t, waits{endless, brief, brief, brief}, "tools/call", do)
			// These are more than a pipe holds.
			for range 4 {
				h.expect("market_get_ticker", `"pad": "`+strings.Repeat("x", 60_000)+`"`, "did not answer within 100ms")
			}
			h.expectPaperTrading()
		})
	}
}

func TestABrokerThatDoesNotGreet(t *testing.T) {
	for do, c := range map[string]struct {
		waits waits
		want  string
	}{
		"hang":   {waits{brief, brief, brief, brief}, "has not finished starting"},
		"NaN":    {waits{endless, endless, endless, brief}, "did not start as an MCP server"},
		"refuse": {waits{endless, endless, endless, brief}, "did not start as an MCP server"},
	} {
		t.Run(do, func(t *testing.T) {
			h := inProcess(t, c.waits, "initialize", do)
			contains(t, h.InitializeResult().Instructions, "paper mode")
			h.expect("market_get_ticker", ``, c.want)
			eventually(t, "the broker has its log", func() bool { return strings.Contains(h.stderr(), "is ready") })
			h.expectPaperTrading()
		})
	}
}

func TestTheHostIsToldOfToolsThatComeLate(t *testing.T) {
	for _, method := range []string{"initialize", "tools/list"} {
		t.Run(method, func(t *testing.T) {
			h := inProcess(t, waits{brief, brief, endless, brief}, method, "delay")
			if tools := h.tools(); brokersOf(tools) != "" || tools["attest_paper_order"] == nil {
				t.Errorf("at first it lists %v", tools)
			}
			must(t, os.Remove(quirkPath(h.logPath, method)))
			eventually(t, "the host hears of the tools", func() bool { return len(h.changed) > 0 })
			for _, do := range []string{"", "hang", "refuse"} {
				must(t, os.WriteFile(quirkPath(h.logPath, "tools/list"), []byte(do), 0o600))
				if got := brokersOf(h.tools()); got != "market_get_ticker spot_place_order" {
					t.Errorf("with the quirk %q it lists %s", do, got)
				}
			}
		})
	}
}

// The read's error shows that the end of the input cut it short, and not its own deadline.
func TestTheEndOfTheInputEndsAProxyWhoseBrokerHangs(t *testing.T) {
	const input = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}} ` +
		"\nhello\n" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"market_get_ticker"}}`
	for _, method := range []string{"initialize", "tools/call"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			broker, logPath := standInCommand(t)
			must(t, os.WriteFile(quirkPath(logPath, method), []byte("go deaf"), 0o600))
			command := proxyCommand(testkit.NewHome(t), "okx", broker...)
			command.Stdin = strings.NewReader(input)
			output, err := command.Output()
			must(t, err)
			contains(t, string(output), `"code":-32700`, "the proxy is ending")
		})
	}
}
