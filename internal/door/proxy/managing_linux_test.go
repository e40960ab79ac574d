package proxy

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A step is a call of a real server's tool, and a part of what the proxy should answer.
type step struct{ tool, arguments, want string }

// expectEach makes calls whose arguments must all be in the real server's schemas.
func expectEach(h *host, offered map[string]*mcp.Tool, steps []step) {
	for _, s := range steps {
		var input struct{ Properties map[string]any }
		var sent map[string]any
		text, err := json.Marshal(offered[s.tool].InputSchema)
		must(h.t, err)
		must(h.t, json.Unmarshal(text, &input))
		must(h.t, json.Unmarshal([]byte("{"+s.arguments+"}"), &sent))
		for name := range sent {
			if input.Properties[name] == nil {
				h.t.Errorf("the server's %s has no argument %s", s.tool, name)
			}
		}
		h.expect(s.tool, s.arguments, s.want, "nothing was sent to "+s.tool)
	}
}

// okxManaging follows two orders, which have left 0.01 BTC.
func okxManaging() []step {
	const btc = `"instId": "BTC-USDT", `
	return []step{
		{"spot_place_order", okxBuy + `"ordType": "limit", "sz": "0.01", "px": "41000", ` +
			`"slTriggerPx": "39000", "slOrdPx": "-1", "tpTriggerPx": "60000", "tpOrdPx": "-1"`, `"stop_loss":"39000"`},
		{"spot_amend_order", btc + `"ordId": "3", "newPx": "42000", "newSz": "0.02"`, `"limit_price":"42000"`},
		{"spot_place_algo_order", btc + `"side": "sell", "ordType": "conditional", "sz": "0.01", ` +
			`"slTriggerPx": "45000", "slOrdPx": "-1"`, `"stop_price":"45000"`},
		{"spot_amend_algo_order", btc + `"algoId": "4", "newSlTriggerPx": "46000", "newSlOrdPx": "-1"`,
			`"stop_price":"46000"`},
		{"spot_cancel_algo_order", btc + `"algoId": "4"`, `"status":"cancelled"`},
		{"spot_get_algo_orders", `"status": "history", "state": "canceled"`, `"order_id":"4"`},
	}
}

// ccxtManaging follows one order, which has left 0.01 BTC.
func ccxtManaging() []step {
	const btc = `"account": "main", "symbol": "BTC/USDT"`
	return []step{
		{"create_order", btc + `, "type": "market", "side": "sell", "amount": 0.01, "params": {"triggerPrice": 45000}`,
			`"stop_price":"45000"`},
		{"edit_order", btc + `, "id": "2", "amount": 0.005, "params": {"triggerPrice": 46000}`, `"stop_price":"46000"`},
		{"cancel_all_orders", btc, `"status":"cancelled"`},
	}
}
