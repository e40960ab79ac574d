package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
)

// A model reads the list on every request. 3.5 bytes a token is a cautious rate for JSON.
func TestTheToolListStaysUnder2000Tokens(t *testing.T) {
	// A perps account's list has two more arguments, and may be a twentieth longer.
	limits := map[account.Market]int{account.Spot: 7000, account.Perps: 7350, account.Stocks: 7000}
	for market, limit := range limits {
		list, err := api.Encode(listTools(api.ToolsOn(market)))
		if t.Logf("%s: %d bytes", market, len(list)); err != nil || len(list) >= limit {
			t.Errorf("the list for %s has %d bytes (%v)", market, len(list), err)
		}
	}
}

func TestAPlainFillHasOnlyTheFirstReleasesFields(t *testing.T) {
	const want = "cash fee notional order_id price priced_from quantity quote realized_pnl receipt replayed " +
		"request side status summary symbol time warnings"
	play(t, func(s *sandbox.Script, client *mcp.ClientSession) {
		answer, _ := call(s, client, "paper_order", `{"symbol": "BTC", "side": "buy", "notional": 500}`)
		var fields map[string]any
		s.Must(json.Unmarshal(answer.JSON, &fields))
		got := strings.Join(slices.Sorted(maps.Keys(fields)), " ")
		s.Expect(got == want, "the fields are %s", got)
	})
}

func TestTheRulesSurviveCodexsCut(t *testing.T) {
	kept := fmt.Sprintf("%.229s", api.Instructions) // The proxy's prefixes take the rest of 250 characters.
	for _, rule := range []string{"before you state a balance", `only if its status is "filled".`} {
		if !strings.Contains(kept, rule) {
			t.Errorf("%q lacks %q", kept, rule)
		}
	}
}
