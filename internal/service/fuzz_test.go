package service_test

import (
	"encoding/json"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
)

// Whatever the arguments, a tool answers or refuses briefly, and a refusal trades nothing.
func FuzzToolArguments(f *testing.F) {
	box, err := sandbox.New(time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC))
	must(f, err)
	f.Cleanup(func() { must(f, box.Close()) })
	box.Price("BTC", "49990", "50000")
	f.Add(uint8(0), `{"symbol": "btc/usdt", "side": "BUY", "notional": "$1,00.5", "quantity": 0, `+
		`"note": "\u0000", "dry_run": "false"}`)
	f.Add(uint8(0), `{"symbol": "BTC", "side": "buy", "quantity": 1e-3, "limit_price": 4e4, `+
		`"time_in_force": "gtc", "stop_loss": 1e-40, "take_profit": 1e18}`)
	f.Add(uint8(0), `{"symbol": "BTC", "side": "sell", "quantity": "all", `+
		`"stop_price": "1 USDT", "client_order_id": 7}`)
	f.Add(uint8(1), `{"symbol": "BTC,,eth"}`)
	f.Add(uint8(4), `{"status": "open", "limit": 500, "cursor": "9", "order_id": "#1"}`)
	f.Add(uint8(6), `{"symbol": "BTC", "interval": "1d", "from": "0001-01-02T00:00:00Z", "to": "9999-12-31T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, tool uint8, arguments string) {
		tools, who := api.Tools(), api.Request{}
		who.Operation, who.Arguments = tools[int(tool)%len(tools)].Name, json.RawMessage(arguments)
		before, _, err := api.Ask[api.PnL](t.Context(), box, who.With("get_pnl", nil))
		must(t, err)
		result, rejection, err := api.Ask[api.Common](t.Context(), box, who)
		must(t, err)
		badReason := rejection != nil && (rejection.Reason == "" || len(rejection.Reason) > 2000)
		if rejection == nil && result.Summary == "" || badReason {
			t.Errorf("%+v %+v", result, rejection)
		}
		after, _, err := api.Ask[api.PnL](t.Context(), box, who.With("get_pnl", nil))
		if must(t, err); rejection != nil && after.Trades != before.Trades {
			t.Errorf("a refused call traded: %s", rejection.Reason)
		}
	})
}
