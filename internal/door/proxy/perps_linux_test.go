package proxy

import (
	"testing"

	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

// perpsHome has a perps account, on an exchange where a contract is 0.01 BTC.
func perpsHome(t *testing.T) *testkit.Home {
	home := testkit.NewHome(t, "market: perps")
	home.Exchange.SetPerp("BTC", markettest.Perp{Bid: "49990", Ask: "50000", Mark: "49995", ContractSize: "0.01"})
	return home
}

func okxSwaps() []step {
	const btc, isolated = `"instId": "BTC-USDT-SWAP", `, `"tdMode": "isolated", "posSide": "net", `
	return []step{
		{"account_set_position_mode", `"posMode": "net_mode"`, "nothing changed"},
		{"swap_set_leverage", btc + `"lever": "5", "mgnMode": "isolated"`, `"leverage":"5"`},
		{"swap_get_leverage", btc + `"mgnMode": "isolated"`, `"leverage":"5"`},
		{"swap_place_order", btc + isolated + `"side": "sell", "ordType": "market", "sz": "1", "tgtCcy": "base_ccy", ` +
			`"slTriggerPx": "55000", "slOrdPx": "-1", "tpTriggerPx": "40000", "tpOrdPx": "-1"`, "short 0.01 BTC at 5x"},
		{"swap_amend_algo_order", btc + `"algoId": "2", "newSlTriggerPx": "54000"`, `"stop_price":"54000"`},
		{"swap_place_algo_order", btc + isolated + `"side": "buy", "ordType": "conditional", "sz": "0.5", ` +
			`"slTriggerPx": "53000", "slOrdPx": "-1", "slTriggerPxType": "last", "reduceOnly": true`,
			`"quantity":"0.005"`},
		{"swap_cancel_algo_orders", `"orders": [{` + btc + `"algoId": "4"}]`, `"status":"cancelled"`},
		{"swap_batch_amend", `"orders": [{` + btc + `"ordId": "3", "newPx": "41000"}]`, `"limit_price":"41000"`},
		{"swap_cancel_order", btc + `"ordId": "3"`, `"status":"cancelled"`},
		{"swap_get_positions", btc + `"instType": "SWAP"`, `"side":"short"`},
		{"swap_close_position", btc + `"mgnMode": "isolated", "autoCxl": true`, "closed the BTC short"},
	}
}

func ccxtSwaps() []step {
	const btc = `"account": "okx", "symbol": "BTC/USDT:USDT", `
	return []step{
		{"set_margin_mode", btc + `"marginMode": "isolated"`, "nothing changed"},
		{"set_leverage", btc + `"leverage": 5`, `"leverage":"5"`},
		{"create_order", btc + `"type": "market", "side": "sell", "amount": 1`, "short 0.01 BTC at 5x"},
		{"call_write_method", `"account": "okx", "method": "closePosition", "args": ["BTC/USDT:USDT"]`,
			"closed the BTC short"},
	}
}
