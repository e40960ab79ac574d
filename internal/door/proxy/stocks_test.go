package proxy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/test/testkit"
)

// onStockReplay puts a stand-in for Alpaca's server in front of three days of AAPL. The clock is at the close of
// July 2, 2024, which a half day and a holiday follow.
func onStockReplay(t *testing.T, flags ...string) *host {
	home, days := testkit.NewHome(t), filepath.Join(t.TempDir(), "days.csv")
	must(t, os.WriteFile(days, []byte("Date,Open,High,Low,Close,Volume\n2024-07-02,200,200,200,200,9\n"+
		"2024-07-03,202,204,201,203,9\n2024-07-05,205,206,204,205,9\n"), 0o600))
	create := []string{"accounts", "create", "past", "--market", "stocks", "--agent-clock", "--replay", "AAPL=" + days}
	if exit := home.Run(append(create, flags...)...); exit.Code != 0 {
		t.Fatalf("%+v", exit)
	}
	broker, logPath := standInCommand(t, "get_clock", "get_stock_bars", "place_crypto_order", "place_stock_order",
		"place_option_order", "close_position", "close_all_positions", "cancel_all_orders")
	command := proxyCommand(home, "alpaca", broker...)
	command.Env = append(command.Env, "ATTEST_ACCOUNT=past")
	h := connect(t, command, newest)
	h.logPath = logPath
	return h
}

func TestAlpacasStockToolsAgainstAStandIn(t *testing.T) {
	h := onStockReplay(t)
	tools := h.tools()
	const want = "cancel_all_orders close_all_positions close_position get_clock get_stock_bars place_stock_order"
	if got := brokersOf(tools); got != want || tools["get_clock"].OutputSchema != nil {
		t.Errorf("it lists %s, with %+v", got, tools["get_clock"])
	}
	contains(t, h.InitializeResult().Instructions, "US stocks")
	h.expect("get_clock", ``, `"timestamp":"2024-07-02T20:00:00Z","is_open":false`,
		`"next_open":"2024-07-03T13:30:00Z","next_close":"2024-07-03T17:00:00Z"`)
	const buy = `"symbol": "AAPL", "side": "buy", "qty": "2"`
	h.expect("place_stock_order", buy+`, "take_profit_limit_price": "220", "stop_loss_stop_price": "190"`,
		`"status":"open"`)
	h.expect("place_stock_order", buy+`, "time_in_force": "cls"`, `"code":"blocked"`)
	h.expect("place_option_order", buy, `"code":"blocked"`)
	h.expect("place_crypto_order", buy, `"code":"blocked"`, "--market spot")
	h.expect("attest_advance_time", `"days": 1`, `"price":"202.101"`)
	h.expect("close_all_positions", `"cancel_orders": true`, "Orders cancelled: 2.",
		`"trades_at":"2024-07-05T13:30:00Z"`)
	h.expect("attest_advance_time", `"days": 2`, `"price":"204.8975"`)
	h.expect("get_stock_bars", ``, "from the broker")
	if calls := h.reached("tools/call"); len(calls) != 1 {
		t.Errorf("the broker was sent %+v", calls)
	}
}

func TestTheClockOfABlindReplayKeepsItsDisguise(t *testing.T) {
	h := onStockReplay(t, "--blind")
	result, err := h.CallTool(t.Context(), callOf("get_clock", ""))
	must(t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	var clock struct {
		Timestamp, Now time.Time
		Opens          time.Time `json:"next_open"`
		Closes         time.Time `json:"next_close"`
	}
	must(t, json.Unmarshal([]byte(text), &clock))
	if strings.Contains(text, "2024-07-0") || !clock.Timestamp.Equal(clock.Now) ||
		clock.Opens.Sub(clock.Now) != 17*time.Hour+30*time.Minute || clock.Closes.Sub(clock.Now) != 21*time.Hour {
		t.Errorf("the clock is %s", text)
	}
}
