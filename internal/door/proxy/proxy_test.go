package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/guard/preset"
	"attest/internal/test/testkit"
)

func brokersOf(tools map[string]*mcp.Tool) string {
	isOwn := func(name string) bool { return strings.HasPrefix(name, ownPrefix) }
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tools)), isOwn)
	return strings.Join(names, " ")
}

func TestTheOldestAndNewestRevisions(t *testing.T) {
	for _, revision := range []string{oldest, newest} {
		t.Run(revision, func(t *testing.T) {
			h := behindProxy(t, "okx", revision,
				"account_transfer", "spot_place_order", "swap_place_order", "attest_get_pnl", "market_get_ticker")
			agreed := h.InitializeResult()
			if agreed.ProtocolVersion != revision || !strings.Contains(agreed.Instructions, "attest_get_portfolio") {
				t.Errorf("it answered %+v", agreed)
			}
			tools := h.tools()
			got := brokersOf(tools)
			if got != "market_get_ticker spot_place_order" || tools["attest_paper_order"] == nil {
				t.Fatalf("it lists %s", got)
			}
			hasSchema := func(name string) bool { return tools[name].OutputSchema != nil }
			if hasSchema("spot_place_order") || hasSchema("attest_get_pnl") || !hasSchema("market_get_ticker") {
				t.Error("only a tool that the broker answers should keep its output schema")
			}
			h.expect("market_get_ticker", ``, "from the broker")
			h.expect("spot_place_order", okxBuy+`"ordType": "market", "sz": "500"`,
				"simulated, nothing was sent to spot_place_order", `"cash":"9499.24975"`)
			h.expect("attest_get_portfolio", ``, `"cash":"9499.24975"`,
				`"on":true,"guarding":"guarding the server behind this proxy (preset: okx)"`)
			h.expect("account_transfer", ``, `"code":"blocked"`)

			h.expect("market_get_ticker", `"do": "grow"`)
			eventually(t, "the host hears of the change", func() bool { return len(h.changed) > 0 })
			if got := brokersOf(h.tools()); got != "market_get_ticker market_get_trades spot_place_order" {
				t.Errorf("it then lists %s", got)
			}
			contains(t, h.stderr(), "is ready", "a banner")
		})
	}
}

func TestBadSchemasSpoilNothing(t *testing.T) {
	h := behindProxy(t, "okx", newest, `null`, `7`, `{"name": 7}`, `{"name": "market_get_ticker"}`, "market_get_ticker",
		`{"name": "market_get_trades", "inputSchema": true, "outputSchema": {"type": "array"}, "annotations": 1}`,
		`{"name": "spot_place_order", "inputSchema": {"type": "string", `+
			`"properties": {"a": {"type": "object", "x-mcp-header": ""}}}}`)
	tools := h.tools()
	for _, name := range []string{"market_get_ticker", "market_get_trades"} {
		tool := tools[name]
		if tool == nil || fmt.Sprint(tool.InputSchema) != "map[type:object]" || tool.OutputSchema != nil {
			t.Errorf("%s is listed as %+v", name, tool)
		}
	}
}

func TestCancellationAndRefusalsCross(t *testing.T) {
	h := behindProxy(t, "okx", newest)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = h.CallTool(ctx, callOf("market_get_ticker", `"do": "hang"`)) }()
	eventually(t, "the read arrives", func() bool { return len(h.reached("tools/call")) == 1 })
	_, err := h.CallTool(t.Context(), callOf("market_get_ticker", `"do": "refuse"`))
	if err == nil || !strings.Contains(err.Error(), "no such pair") {
		t.Errorf("a refusal beside the hanging read gives %v", err)
	}
	cancel()
	eventually(t, "the broker hears of the cancel", func() bool {
		return len(h.reached("notifications/cancelled")) == 1
	})
	got, want := h.reached("notifications/cancelled")[0].Params.RequestID, h.reached("tools/call")[0].ID
	if string(got) != string(want) {
		t.Errorf("request %s was cancelled, not %s", got, want)
	}
}

// TestWhatCrossesTheWire speaks to the proxy without a client, which would tidy the messages.
func TestWhatCrossesTheWire(t *testing.T) {
	broker, logPath := standInCommand(t)
	input := `{"jsonrpc":"2.0","id":0,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"
	for i, request := range []string{
		`"tools/call","params":{"name":"market_get_ticker","arguments":{"n":12345678901234567890.5}}`,
		`"tools/call","params":{"name":"account_transfer","name":"market_get_ticker"}`,
		`"tools/call","params":{"name":"market_get_ticker","name":"account_transfer"}`,
		`"tools/call","params":{"name":"market_get_ticker","Name":"account_transfer",` +
			`"_meta":{"name":"account_transfer"}}`,
		`"prompts/get","params":{"name":"account_transfer"}`,
		`"resources/read","params":{"uri":"broker://account_transfer"}`,
		`"account_transfer","params":{}`,
	} {
		input += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", i+1, request)
	}
	command := proxyCommand(testkit.NewHome(t), "okx", broker...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	must(t, err)
	contains(t, string(output), `"last":0.10000000000000000001`)
	log, err := os.ReadFile(logPath)
	must(t, err)
	if contains(t, string(log), "12345678901234567890.5"); strings.Contains(string(log), "account_transfer") {
		t.Errorf("the broker was sent:\n%s", log)
	}
}

func TestNothingButAListedReadReachesTheBroker(t *testing.T) {
	const seed = 20261225
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for name, reads := range map[string][]string{
		"okx":     {"market_get_ticker", "market_get_candles"},
		"ccxt":    {"get_tickers", "get_ohlcv"},
		"kraken":  {"kraken_ticker", "kraken_ohlc"},
		"alpaca":  {"get_clock", "get_crypto_bars"},
		"bybit":   {"getTickers", "getMarketKline"},
		"binance": {"spot.tickerPrice", "spot.klines"},
	} {
		p, err := preset.Load(name)
		must(t, err)
		names := slices.Concat(reads,
			[]string{relay, "", "withdraw", "tool_execute", "call_implicit_get", "paper_order"},
			slices.DeleteFunc(p.Tools(), func(tool string) bool { return p.Tool(tool).Pass }))
		h := behindProxy(t, name, newest, names...)
		var want, got []string
		for range 300 {
			tool := pick(pick(names...), pick(reads...))
			tool = pick(tool, tool, tool, tool, strings.ToUpper(tool), " "+tool, tool+"\x00", tool+"\n", tool+"_2",
				"mcp__b__"+tool, ownPrefix+tool, strings.ReplaceAll(tool, "_", "-"),
				strings.Replace(tool, "k", "\u212a", 1))
			arguments := map[string]json.RawMessage{}
			for range random.IntN(8) {
				key := pick("name", "toolName", "validate", "dry_run", "instId", "symbol", "pair",
					"side", "type", "sz", "volume", "params", "id")
				value := pick(`true`, `null`, `1e400`, `"0.001"`, `"buy"`, `"market"`, `"BTC-USDT"`,
					`"withdraw"`, `[[]]`, `{"name":"withdraw"}`)
				arguments[key] = json.RawMessage(value)
			}
			if _, err := h.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}); err != nil {
				t.Fatalf("seed %d: %q: %v", seed, tool, err)
			}
			if slices.Contains(reads, tool) {
				want = append(want, tool)
			}
		}
		for _, m := range h.reached("tools/call") {
			got = append(got, m.Params.Name)
		}
		if !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("seed %d: the %s server was sent %q, want %q", seed, name, got, want)
		}
	}
}

func TestKrakenAgainstAStandIn(t *testing.T) {
	h := behindProxy(t, "kraken", newest, "kraken_ticker", "kraken_balance", "kraken_order_buy",
		"kraken_order_batch", "kraken_withdraw", "kraken_paper_buy")
	if got := brokersOf(h.tools()); got != "kraken_balance kraken_order_buy kraken_ticker" {
		t.Errorf("it lists %s", got)
	}
	const order = `"pair": "XBTUSD", "volume": "0.01", "acknowledged": true, `
	h.expect("kraken_order_buy", order+`"type": "market", "validate": true`, `"status":"preview"`)
	h.expect("kraken_order_buy", order+`"type": "market"`, `"status":"filled"`, "XBTUSD was read as BTCUSDT")
	h.expect("kraken_order_sell", order+`"price": "60000"`, `"status":"open"`, `"side":"sell"`)
	h.expect("kraken_order_cancel", `"txids": ["2"]`, `"status":"cancelled"`)
	h.expect("kraken_balance", ``, `"trades":1`, "answered from attest's ledger")
	if calls := h.reached("tools/call"); calls != nil {
		t.Errorf("the broker was sent %+v", calls)
	}
}

func TestAlpacaAgainstAStandIn(t *testing.T) {
	h := behindProxy(t, "alpaca", newest, "get_clock", "get_orders", "place_crypto_order",
		"place_stock_order", "close_all_positions", "get_portfolio_history")
	if got := brokersOf(h.tools()); got != "get_clock get_orders place_crypto_order" {
		t.Errorf("it lists %s", got)
	}
	const buy = `"symbol": "BTC/USD", "side": "buy", "stop_price": null, `
	h.expect("place_crypto_order", buy+`"notional": "500"`, `"status":"filled"`, `"quantity":"0.01"`)
	h.expect("place_crypto_order", buy+`"qty": "0.01", "type": "limit", "limit_price": "100", "time_in_force": "ioc"`,
		"limit_not_marketable")
	h.expect("place_crypto_order", buy+`"qty": "0.01", "type": "limit", "limit_price": "100"`, `"status":"open"`)
	h.expect("get_orders", ``, `"order_id":"2"`)
	h.expect("cancel_order_by_id", `"order_id": "2"`, `"status":"cancelled"`)
	h.expect("place_stock_order", `"symbol": "BTC", "side": "buy", "qty": "1"`, `"code":"blocked"`)
	if calls := h.reached("tools/call"); calls != nil {
		t.Errorf("the broker was sent %+v", calls)
	}
}

func TestBybitAgainstAStandIn(t *testing.T) {
	h := behindProxy(t, "bybit", newest, "getTickers", "getWalletBalance", "createOrder",
		"wsCreateOrder", "batchCreateOrders", "setLeverage")
	if got := brokersOf(h.tools()); got != "createOrder getTickers getWalletBalance" {
		t.Errorf("it lists %s", got)
	}
	const buy = `"symbol": "BTCUSDT", "side": "Buy", "orderType": "Market", "qty": "500", "category": `
	h.expect("createOrder", buy+`"spot"`, `"status":"filled"`, `"quantity":"0.01"`, "qty was read as a sum in USDT")
	h.expect("createOrder", buy+`"linear"`, `"code":"blocked"`)
	h.expect("wsCreateOrder", buy+`"spot"`, `"code":"blocked"`)
	h.expect("getWalletBalance", `"accountType": "UNIFIED"`, `"cash":"9499.24975"`)
	if calls := h.reached("tools/call"); calls != nil {
		t.Errorf("the broker was sent %+v", calls)
	}
}

func TestThePresetBlockLeavesOnlyAttestsTools(t *testing.T) {
	offered := []string{"get_quote", "place_order", "paper_order"}
	h := behindProxy(t, "block", newest, offered...)
	if got := brokersOf(h.tools()); got != "" || h.tools()["attest_paper_order"] == nil {
		t.Errorf("it lists %q of the broker's tools, and %d in all", got, len(h.tools()))
	}
	const buy = `"symbol": "BTC", "side": "buy", "notional": 500`
	for _, tool := range offered {
		h.expect(tool, buy, `"code":"blocked"`, "attest's own paper_order")
	}
	h.expect("attest_paper_order", buy, `"status":"filled"`, `"quantity":"0.01"`)
	if calls := h.reached("tools/call"); calls != nil {
		t.Errorf("the broker was sent %+v", calls)
	}
}

func BenchmarkRead(b *testing.B) {
	read := func(h *host) func() {
		return func() { h.expect("market_get_ticker", `"instId": "BTC-USDT"`, "from the broker") }
	}
	broker, _ := standInCommand(b)
	testkit.Compare(b,
		testkit.Side{Name: "proxied", Run: read(behindProxy(b, "okx", oldest))},
		testkit.Side{Name: "direct", Run: read(connect(b, exec.Command(broker[0], broker[1:]...), oldest))})
}
