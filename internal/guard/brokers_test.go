package guard_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
	"attest/internal/guard/preset"
)

// A broker is a built-in preset in front of a sandbox, where SOL is at 100.
type broker struct {
	*sandbox.Script
	preset *preset.Preset
}

func withBroker(t *testing.T, name string, scenario func(broker)) {
	t.Helper()
	p, err := preset.Load(name)
	if err == nil {
		err = sandbox.Play(t.Context(), func(s *sandbox.Script) { scenario(broker{s, p}) })
	}
	if err != nil {
		t.Error(err)
	}
}

func (b broker) call(tool, arguments string) sandbox.Answer {
	decision := guard.DecideBy(b.preset, guard.Call{Tool: tool, Arguments: []byte("{" + arguments + "}")})
	decision = decision.For(b.Context, b, b.Who)
	b.Expect(!decision.Pass, "%s would have run for real", tool)
	return b.Read(guard.Enforce(b.Context, b, b.Who, tool, decision).JSON, nil)
}

// blocks expects each set of arguments, after some common ones, to be blocked with some advice.
func (b broker) blocks(tool, advice, common string, variants ...string) {
	for _, arguments := range variants {
		b.call(tool, common+arguments).Rejected("blocked").Says("reason", advice)
	}
}

func (b broker) restBuy(coin, price string) {
	b.Buy(coin, `"quantity": 0.01, "time_in_force": "gtc", "limit_price": `+price).Has("status=open")
}

const okxSOL = `"instId": "SOL-USDT", `

func TestOKXAttachedExits(t *testing.T) {
	withBroker(t, "okx", func(b broker) {
		const buy = okxSOL + `"tdMode": "cash", "side": "buy", "ordType": "market", "sz": "200", `
		b.blocks("spot_place_order", "tpOrdPx -1", buy, `"slTriggerPx": "90", "slOrdPx": "89"`, `"slOrdPx": "-1"`,
			`"tpTriggerPx": "120", "tpOrdPx": "119"`, `"tpTriggerPx": "5%", "tpOrdPx": "-1"`)
		b.call("spot_place_order", buy+`"slTriggerPx": "90", "slOrdPx": "-1", "tpTriggerPx": "120", "tpOrdPx": -1`).
			Filled("exits.0.stop_price=90 exits.1.limit_price=120").Says("read_as.1", "limit sell")

		b.call("spot_amend_algo_order", okxSOL+`"algoId": "2", "newSlTriggerPx": "95"`).
			Has("stop_price=95 linked_order_id=3")
		b.call("spot_amend_algo_order", okxSOL+`"algoId": "3", "newTpTriggerPx": "130"`).Has("limit_price=130")
		b.call("spot_amend_algo_order", okxSOL+`"algoId": "2", "newTpTriggerPx": "96"`).Rejected("invalid_order")
		b.blocks("spot_amend_algo_order", "two orders", okxSOL+`"algoId": "2", "newSlTriggerPx": "96", `,
			`"newTpTriggerPx": "140"`, `"newSlOrdPx": "94"`)

		b.call("spot_cancel_algo_order", `"instId": "BTC-USDT", "algoId": "2"`).Rejected("invalid_argument")
		b.call("spot_cancel_algo_order", okxSOL+`"algoId": "2"`).Has("status=cancelled")
		b.call("spot_get_algo_orders", "").Has("orders.#=1 orders.0.order_id=3")
		b.call("spot_get_orders", `"status": "history"`).Has("orders.#=2 orders.0.order_id=2")
		b.call("spot_get_orders", `"status": "archive", "state": "filled"`).Has("orders.#=1 orders.0.order_id=1")
	})
}

func TestOKXStops(t *testing.T) {
	withBroker(t, "okx", func(b broker) {
		b.Buy("SOL", `"quantity": 2`)
		const sell, stop = okxSOL + `"side": "sell", "sz": "1", `, `"slTriggerPx": "90", "slOrdPx": "-1"`
		const target = `"tpTriggerPx": "120", "tpOrdPx": "-1"`
		b.blocks("spot_place_algo_order", "set_exits", sell,
			`"ordType": "oco", `+stop+`, `+target, `"ordType": "move_order_stop", "callbackRatio": "0.05"`)
		b.blocks("spot_place_algo_order", "Only a conditional stop", sell+`"ordType": "conditional", `,
			target, stop+`, `+target, stop+`, "tgtCcy": "quote_ccy"`, stop+`, "tdMode": "cross"`,
			`"slTriggerPx": "90", "slOrdPx": "89"`, `"slTriggerPx": "null", "slOrdPx": "-1"`)
		b.call("spot_place_algo_order", sell+`"ordType": "conditional", `+stop).
			Has("status=open order_id=2 quantity=1 stop_price=90")

		const buy = okxSOL + `"side": "buy", "ordType": "conditional", "slTriggerPx": "125", "slOrdPx": "-1", `
		b.call("spot_place_algo_order", buy+`"sz": "250"`).Has("status=open quantity=2")
		b.call("spot_place_algo_order", buy+`"sz": "3", "tgtCcy": "base_ccy"`).Has("status=open quantity=3")
	})
}

func TestOKXAmendment(t *testing.T) {
	withBroker(t, "okx", func(b broker) {
		b.restBuy("SOL", "90")
		b.blocks("spot_amend_order", "keeps its ids", okxSOL+`"ordId": "1", `, `"newClOrdId": "b"`, `"newSz": "all"`)
		b.call("spot_amend_order", `"instId": "BTC-USDT", "ordId": "1", "newPx": "95"`).Rejected("invalid_order")
		b.call("spot_amend_order", okxSOL+`"ordId": "1", "newSz": "2"`).Has("status=open quantity=2 limit_price=90")
		b.call("spot_amend_order", okxSOL+`"ordId": "1", "newPx": "101"`).Filled("order_id=1 quantity=2").
			Says("label", "this amendment was simulated")
		b.blocks("spot_batch_amend", "with spot_amend_order", "", "")
	})
}

func TestAlpacaClosesOnlyWhatIsSurelyACoin(t *testing.T) {
	withBroker(t, "alpaca", func(b broker) {
		b.Buy("SOL", `"quantity": 8`)
		const named = `"symbol_or_asset_id": `
		b.blocks("close_position", "by its pair", named, `"SOL"`, `"SOUSD"`, `"SOL/BTC"`, `null`,
			`"b0b6dd9d-8b9b-48a9-ba46-b9d54906e415"`, `"SOLUSD", "qty": 1, "percentage": 50`, `"SOLUSD", "qty": "5%"`)
		for _, size := range []string{`"qty": 0`, `"percentage": 0`, `"percentage": 101`, `"percentage": "all"`} {
			b.call("close_position", named+`"SOLUSD", `+size).Rejected("invalid_order")
		}
		b.call("close_position", named+`"SOL/USD", "qty": 2, "percentage": null`).Filled("side=sell quantity=2")
		b.call("close_position", named+`"SOLUSD", "percentage": 50`).Filled("quantity=3 read_as.#=1")
		b.call("close_position", named+`"SOLUSD", "percentage": 50`).Rejected("possible_duplicate").
			Says("read_as.1", "takes no client_order_id")
		b.call("close_position", named+`"SOLUSDT"`).Filled("quantity=3")
		b.blocks("close_all_positions", "each with close_position", "", "")
	})
}

func TestAlpacaOrders(t *testing.T) {
	withBroker(t, "alpaca", func(b broker) {
		b.Buy("SOL", `"quantity": 1`)
		b.restBuy("SOL", "90")
		b.restBuy("BTC", "40000")
		b.call("replace_order_by_id", `"order_id": "2", "qty": "2", "limit_price": "95", "time_in_force": "gtc"`).
			Has("status=open order_id=2 quantity=2 limit_price=95").Says("read_as.1", "keeps its order_id")
		b.blocks("replace_order_by_id", "keeps its ids", `"order_id": "2", "qty": "1", `,
			`"client_order_id": "new"`, `"time_in_force": "ioc"`, `"trail": "2"`)
		b.blocks("place_crypto_order", "set_exits", `"symbol": "SOL/USD", "side": "sell", "qty": "1", `,
			`"type": "stop_limit", "stop_price": "90", "limit_price": "89"`)

		b.call("get_orders", `"status": "closed"`).Has("orders.#=1 orders.0.order_id=1")
		b.call("get_orders", `"status": "all", "symbols": "BTCUSD,SOL/USD"`).Has("orders.#=3")
		b.call("get_orders", `"symbols": ["BTCUSD", "ETHUSD"]`).Has("orders.#=1 orders.0.order_id=3 read_as=absent")

		b.blocks("cancel_order_by_id", "one order's id", "", `"order_id": "ALL"`)
		b.blocks("cancel_all_orders", `"symbol"`, "", `"symbol": "BTCUSD"`)
		b.call("cancel_all_orders", "").Has("status=cancelled orders.#=2").Says("label", "this cancel was simulated")
		b.call("cancel_all_orders", "").Has("status=unchanged")
	})
}

const krakenSOL = `"pair": "SOLUSD", "volume": "1", "acknowledged": true, `

func TestKrakenCancelsByUserref(t *testing.T) {
	withBroker(t, "kraken", func(b broker) {
		for _, order := range []string{`"90", "userref": "7"`, `"91", "userref": 7`, `"92", "userref": 4`, `"93"`} {
			b.call("kraken_order_buy", krakenSOL+`"price": `+order).Has("status=open")
		}
		b.call("kraken_order_cancel", `"txids": ["4"]`).Rejected("invalid_argument").Says("reason", "is both")
		b.call("kraken_order_cancel", `"txids": ["all"]`).Rejected("unknown_order")
		b.Do("cancel_order", `"order_id": 4`)
		b.call("kraken_order_cancel", `"txids": ["7"]`).Has("orders.#=2 orders.0.order_id=1 orders.1.order_id=2")
		b.call("kraken_closed_orders", "").Has("orders.#=3")
		b.call("kraken_order_cancel", `"txids": ["3"]`).Has("status=cancelled order_id=3")
	})
}

func TestABrokersOrderTakesNoSizeOrAmendmentThatItsOwnWouldNot(t *testing.T) {
	withBroker(t, "kraken", func(b broker) {
		b.call("kraken_order_buy", krakenSOL+`"type": "market", "trigger": "last"`).Filled("")
		b.blocks("kraken_order_sell", "volume", `"pair": "SOLUSD", "type": "market", `, `"volume": "50%"`)
	})
	withBroker(t, "okx", func(b broker) {
		const sol = `"instId": "SOL-USDT", `
		b.blocks("spot_place_order", "sz", sol+`"tdMode": "cash", "ordType": "market", "side": "buy", `, `"sz": "all"`)
		b.restBuy("SOL", "90")
		b.call("spot_amend_algo_order", sol+`"algoId": "1", "newTpTriggerPx": "125"`).Rejected("invalid_order")
	})
}

func TestKrakenStopsAndConditionalCloses(t *testing.T) {
	withBroker(t, "kraken", func(b broker) {
		const buy = krakenSOL + `"type": "market", "close_ordertype": `
		b.blocks("kraken_order_buy", "conditional close", buy, `"stop-loss"`, `"stop-loss", "close_price": "5%"`,
			`"stop-loss-limit", "close_price": "90", "close_price2": "89"`, `null, "close_price": "90"`)
		b.call("kraken_order_buy", buy+`"stop-loss", "close_price": "90"`).Filled("exits.0.stop_price=90")
		b.call("kraken_order_buy", buy+`"limit", "close_price": "120"`).Filled("exits.0.limit_price=120")
		b.call("kraken_order_buy", buy+`"take-profit", "close_price": "130"`).Filled("exits.0.limit_price=130")
		b.call("kraken_order_sell", buy+`"limit", "close_price": "90"`).Rejected("invalid_order")

		const stop = krakenSOL + `"type": "stop-loss", "price": "80", "trigger": `
		b.blocks("kraken_order_sell", "trigger must be last", stop, `"index"`)
		b.call("kraken_order_sell", stop+`"last"`).Has("status=open order_id=7 stop_price=80")
		b.call("kraken_order_amend", `"txid": "7", "trigger_price": "85", "order_qty": "2", "post_only": false`).
			Has("status=open stop_price=85 quantity=2")
		b.blocks("kraken_order_amend", "plain numbers", `"txid": "4", `,
			`"limit_price": "+5"`, `"limit_price": "125", "post_only": true`)
		b.blocks("kraken_order_edit", "Use kraken_order_amend", "", `"txid": "4", "price": "125"`)
		b.call("kraken_order_cancel_all", `"acknowledged": true`).Has("status=cancelled orders.#=4")
	})
}

const ccxtSOL = `"account": "main", "symbol": "SOL/USDT", `

func TestCCXTTriggersAndExits(t *testing.T) {
	withBroker(t, "ccxt", func(b broker) {
		const buy = ccxtSOL + `"side": "buy", "type": "market", "amount": 3, "params": `
		b.blocks("create_order", "only a triggerPrice", buy, `{"stopLoss": {"triggerPrice": 90, "price": 89}}`,
			`{"takeProfit": {"triggerPrice": 120, "type": "limit"}}`, `{"stopLoss": 90}`)
		b.call("create_order", buy+`{"stopLoss": {"triggerPrice": 90}, "takeProfit": {"triggerPrice": 120}}`).
			Filled("exits.0.stop_price=90 exits.1.limit_price=120")

		const sell = ccxtSOL + `"side": "sell", "amount": 1, `
		for name, price := range map[string]string{"triggerPrice": "80", "stopLossPrice": "81", "stopPrice": "82"} {
			b.call("create_order", sell+`"type": "market", "params": {"`+name+`": `+price+`}`).
				Has("status=open stop_price=" + price)
		}
		b.blocks("create_order", "set_exits", sell+`"type": "market", "params": `, `{"takeProfitPrice": 120}`,
			`{"triggerPrice": 80, "stopLossPrice": 70}`, `{"trailingPercent": 5}`)
		const limit = sell + `"type": "limit", "price": 110, "params": `
		b.blocks("create_order", "on a market order", limit, `{"triggerPrice": 80}`)
		b.call("create_order", limit+`{"timeInForce": "IOC"}`).Rejected("limit_not_marketable")
		b.call("create_order", sell+`"type": "market", "params": {"triggerPrice": 120}`).Rejected("invalid_order")
	})
}

func TestCCXTEditsAndCancels(t *testing.T) {
	withBroker(t, "ccxt", func(b broker) {
		b.Buy("SOL", `"quantity": 2, "stop_loss": 90, "take_profit": 120`)
		b.restBuy("BTC", "40000")
		b.call("edit_order", ccxtSOL+`"id": "2", "params": {"stopLossPrice": 95}`).Has("stop_price=95")
		b.call("edit_order", ccxtSOL+`"id": "3", "type": "limit", "price": 130, "amount": 1`).
			Has("limit_price=130 quantity=1")
		b.call("edit_order", ccxtSOL+`"id": "2", "price": 96`).Rejected("invalid_order")
		b.blocks("edit_order", "cannot change", ccxtSOL+`"id": "3", "amount": 2, `, `"type": "market", "price": 130`)
		b.call("edit_order", ccxtSOL+`"id": "2", "type": "market", "amount": 1`).Has("quantity=1 stop_price=95")
		b.call("edit_order", ccxtSOL+`"id": "3", "amount": 2, "side": "buy"`).Rejected("invalid_order")
		b.call("edit_order", ccxtSOL+`"id": "3", "amount": 2, "side": "sell"`).Has("quantity=2")

		b.blocks("cancel_all_orders", "stops included", ccxtSOL, `"params": {"trigger": true}`)
		b.call("cancel_all_orders", `"symbol": "SOL/USDT:USDT"`).Rejected("blocked").Says("reason", "--market perps")
		b.call("cancel_all_orders", `"account": "main", "symbol": "SOL/USDT"`).Has("orders.#=2")
		b.call("cancel_all_orders", `"account": "main"`).Has("orders.#=1 orders.0.order_id=4")
		b.blocks("call_write_method", "sell it with create_order", "", `"method": "closePosition"`)
	})
}
