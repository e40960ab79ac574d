package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

// TestRestingScripts runs each file of testdata/resting in a home where orders 1
// and 2, to buy SOL at 90 and at 50, were left an hour ago. SOL has since dipped
// to 80. It also has candles for the first two days of 2024. After the command
// "outage" the exchange is down.
func TestRestingScripts(t *testing.T) {
	t.Parallel()
	params := scriptParams(t, func() *testkit.Home {
		h := testkit.NewHome(t, "sources: binance")
		placed := time.Now().Add(-time.Hour).Truncate(time.Minute)
		h.Exchange.AddCandles("SOL", dips(placed, 120)...)
		h.Exchange.AddCandles("SOL", dips(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC), 2*24*60)...)
		for _, limit := range []int{90, 50} {
			orderAt(t, h, placed,
				api.Args{"symbol": "SOL", "side": "buy", "quantity": 1, "limit_price": limit, "time_in_force": "gtc"})
		}
		return h
	})
	params.Dir = "testdata/resting"
	params.Cmds["outage"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		homeOf(ts).Exchange.SetFault(markettest.Reply(http.StatusServiceUnavailable, ""))
	}
	testscript.Run(t, params)
}

func dips(from time.Time, minutes time.Duration) (candles []account.Candle) {
	for i := range minutes {
		candles = append(candles, account.Candle{
			Time: from.Add(i * time.Minute),
			Open: money.Int(100), High: money.Int(101), Low: money.Int(80), Close: money.New(995, -1),
			Volume: money.Int(2),
		})
	}
	return candles
}
