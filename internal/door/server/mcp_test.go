package server_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/test/testkit"
)

// withToken returns an address of /mcp for clients that cannot send a token.
// Host and Origin reach the server as they were sent.
func withToken(s *site, token string) string {
	target, err := url.Parse(s.url)
	must(s.t, err)
	rewrite := func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: s.client.Transport, Rewrite: rewrite})
	s.t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp"
}

func TestOldAndNewRevisionsOfMCP(t *testing.T) {
	for _, revision := range []string{"2025-03-26", "2026-07-28"} {
		s := onLoopback(t)
		token := s.agent("alice")
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: withToken(s, token)},
			&mcp.ClientSessionOptions{ProtocolVersion: revision})
		must(t, err)
		if agreed := session.InitializeResult().ProtocolVersion; agreed != revision {
			t.Errorf("asked for %s, and got %s", revision, agreed)
		}
		order := map[string]any{"symbol": "SOL", "side": "buy", "quantity": 1}
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "paper_order", Arguments: order})
		must(t, err)
		must(t, session.Close())
		s.send("POST /v1/get_pnl", token, "").expect(http.StatusOK, `"trades":1`)
	}
}

// The suite's other scenarios need prompts, resources, logging, sessions or
// tools of its own design.
func TestMCPConformance(t *testing.T) {
	suite := filepath.Join(testkit.Root(), ".ci", "conformance", "node_modules", ".bin", "conformance")
	if _, err := os.Stat(suite); err != nil {
		testkit.Lacking(t, "npm install in .ci/conformance")
	}
	node := testkit.Program(t, "node")
	if exec.Command(node, "-e", "process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)").Run() != nil {
		testkit.Lacking(t, "Node 22 or later, first on PATH")
	}
	s := onLoopback(t)
	endpoint := withToken(s, s.agent("alice"))
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "dns-rebinding-protection"} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			run := exec.CommandContext(t.Context(), node, suite, "server", "--url", endpoint, "--scenario", scenario)
			run.Dir = t.TempDir()
			output, err := run.CombinedOutput()
			if err != nil || !regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`).Match(output) {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
