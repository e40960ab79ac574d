package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServers(t *testing.T) {
	t.Parallel()
	own := filepath.Join(t.TempDir(), "my preset.yaml")
	const text = "pass: [spot.ticker, a.b]\nanswer: {a-b: {operation: get_pnl}}"
	if err := os.WriteFile(own, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ settings, tool, blocked string }{
		{"{My-Broker: OKX}", "mcp__My_Broker__market_get_ticker", ""},
		{"{b: " + own + "}", "mcp__b__spot_ticker", ""},
		{"{b: " + own + "}", "mcp__b__a_b", "alike"},
		{"{b: okx}", "mcp__b__Market_Get_Ticker", "neither simulates"},
		{"{b: okx}", "mcp__b__x__market_get_ticker", "neither simulates"},
		{"{b: okx}", "mcp__b__", "neither simulates"},
		{"{b: okx}", "mcp__b__spot_place_order", "cannot be simulated"},
		{"{b: ~/no such preset.yaml}", "mcp__b__spot_ticker", "there is no preset"},
		{"{b: okx}\nintercept_tool: market_get_ticker", "mcp__b__market_get_ticker", "JSON object"},
		{"{b: okex}", "mcp__b__market_get_ticker", "one of alpaca, binance, block, bybit, ccxt, kraken, okx"},
		{"{b: }", "mcp__b__market_get_ticker", "one of alpaca"},
		{"{b: ../preset/builtin/okx.yaml}", "mcp__b__market_get_ticker", "full path"},
		{"{b: " + own + ".gone}", "mcp__b__spot_ticker", "there is no preset"},
		{
			"{a_broker_with_a_remarkably_long_server_name_and_then_some: okx}",
			"mcp__a_broker_with_a_remarkably_long_server_name_and_th_b2f9ba0f",
			"shorter name",
		},
	} {
		got := Decide(configure("intercept_servers: "+c.settings), Call{Tool: c.tool})
		if got.Pass != (c.blocked == "") || !strings.Contains(got.Reason, c.blocked) {
			t.Errorf("%s with %s gives %+v", c.tool, c.settings, got)
		}
	}
}
