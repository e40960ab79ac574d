package e2e

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

func TestTheOldestAndNewestRevisionsOfMCP(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2024-11-05", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			h := launch(t, testkit.NewHome(t, "dedupe_window_seconds: 3600"))
			must(t, h.connect(revision))
			if agreed := h.session.InitializeResult(); agreed.ProtocolVersion != revision || agreed.Instructions == "" {
				t.Errorf("it answered %+v", agreed)
			}
			listed, err := h.session.ListTools(t.Context(), nil)
			must(t, err)
			for _, name := range []string{"paper_order", "get_quote", "get_portfolio", "get_pnl"} {
				if !slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == name }) {
					t.Errorf("%s is not listed", name)
				}
			}
			buy := api.Args{"symbol": "BTC", "side": "buy", "notional": 500}
			for _, call := range []struct {
				tool        string
				args        api.Args
				field, want string
			}{
				{"get_quote", api.Args{"symbol": "btc"}, "ask", "50000"},
				{"paper_order", buy, "cash", "9499.24975"},
				{"paper_order", buy, "code", "possible_duplicate"},
				{"get_portfolio", nil, "equity", "9999.14975"},
				{"get_pnl", nil, "total_pnl", "-0.85025"},
			} {
				params := &mcp.CallToolParams{Name: call.tool, Arguments: call.args}
				result, err := h.session.CallTool(t.Context(), params)
				must(t, err)
				var text map[string]any
				must(t, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &text))
				agree := reflect.DeepEqual(result.StructuredContent, text)
				if result.IsError || text[call.field] != call.want || !agree {
					t.Errorf("%s: want %s %s in both forms, got %v and %v",
						call.tool, call.field, call.want, text, result.StructuredContent)
				}
			}
			must(t, h.session.Close())
			must(t, h.server.Wait())
		})
	}
}

func TestEachMCPProcessIsASession(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t, "dedupe_window_seconds: 3600")
	for range 2 {
		h := launch(t, home)
		must(t, h.connect(""))
		if a, err := h.order(api.Args{"symbol": "SOL", "side": "buy", "quantity": 1}); a.Status != "filled" {
			t.Errorf("got %+v (%v)", a, err)
		}
	}
}
