package guard_test

import "testing"

const binanceSOL = `"symbol": "SOLUSDT", "recvWindow": 5000, `

func TestBinanceMarketOrders(t *testing.T) {
	withBroker(t, "binance", func(b broker) {
		const market = binanceSOL + `"type": "MARKET", "newOrderRespType": "FULL", `
		for _, c := range []struct{ arguments, want, readAs string }{
			{`"side": "BUY", "quoteOrderQty": 200`, "side=buy quantity=2", "quoteOrderQty was read as a sum"},
			{`"side": "BUY", "quantity": 3`, "side=buy quantity=3", "quantity was read as a number"},
			{`"side": "SELL", "quoteOrderQty": "100"`, "side=sell quantity=1", "quoteOrderQty was read as a sum"},
			{`"side": "SELL", "quantity": 25e-1`, "side=sell quantity=2.5", "quantity was read as a number"},
		} {
			b.call("spot.newOrder", market+c.arguments).Filled(c.want).Says("read_as.0", c.readAs)
		}
		b.call("spot.newOrder", market+`"side": "BUY", "quantity": 1, "quoteOrderQty": 500`).Rejected("invalid_order")
		b.call("spot.getAccount", `"omitZeroBalances": true`).Has("positions.0.quantity=1.5 read_as=absent")
		b.call("wallet.queryUserWalletBalance", "").Has("trades=4")
	})
}

func TestBinanceBlocksWhatIsNoPlainSpotOrder(t *testing.T) {
	withBroker(t, "binance", func(b broker) {
		const buy = binanceSOL + `"side": "BUY", "quantity": 1, "type": `
		b.blocks("spot.newOrder", "set_exits", buy, `null`, `"LIMIT_MAKER", "price": 90`,
			`"STOP_LOSS", "stopPrice": 110`, `"STOP_LOSS_LIMIT", "stopPrice": 110, "price": 111`,
			`"TAKE_PROFIT", "stopPrice": 90`, `"TAKE_PROFIT_LIMIT", "stopPrice": 90, "price": 91`,
			`"MARKET", "stopPrice": 110`, `"MARKET", "price": 90`, `"MARKET", "trailingDelta": 100`,
			`"LIMIT", "timeInForce": "GTC"`, `"LIMIT", "price": 90`)
		b.blocks("spot.newOrder", "is not simulated", buy+`"LIMIT", "price": 90, "timeInForce": "GTC", `,
			`"quoteOrderQty": 90`, `"icebergQty": 0.1`, `"pegPriceType": "MARKET_PEG"`)
		b.blocks("spot.newOrder", "does not have the form", `"side": "BUY", "type": "MARKET", `,
			`"symbol": "SOLUSDC", "quantity": 1`, binanceSOL+`"quoteOrderQty": "all"`, binanceSOL+`"quantity": "5%"`)
		b.blocks("tool_execute", "directly", `"toolName": `, `"spot.newOrder"`, `"spot.tickerPrice"`)
		b.blocks("futures_usds.newOrder", "Only spot", buy, `"MARKET"`)
		b.Do("get_orders", "").Has("orders.#=0")
	})
}

func TestBinanceLimitOrders(t *testing.T) {
	withBroker(t, "binance", func(b broker) {
		const buy = binanceSOL + `"side": "BUY", "type": "LIMIT", "quantity": 2, "price": `
		b.call("spot.newOrder", buy+`90, "timeInForce": "IOC"`).Rejected("limit_not_marketable")
		b.call("spot.newOrder", buy+`101, "timeInForce": "FOK"`).Filled("order_id=1 quantity=2")
		b.call("spot.newOrder", buy+`90, "timeInForce": "GTC", "newClientOrderId": "a"`).
			Has("status=open order_id=2 quantity=2 limit_price=90")
		b.call("spot.newOrder", buy+`91, "timeInForce": "GTC"`).Has("status=open order_id=3")
		b.call("spot.newOrder", buy+`92, "timeInForce": "GTC"`).Has("status=open order_id=4")
		b.restBuy("BTC", "40000")

		b.call("spot.getOpenOrders", `"symbol": "SOLUSDT"`).Has("orders.#=3")
		b.call("spot.myTrades", `"symbol": "SOLUSDT"`).Has("orders.#=1 orders.0.order_id=1")
		b.call("spot.getOrder", binanceSOL+`"origClientOrderId": "a"`).Has("orders.#=1 orders.0.order_id=2")
		b.call("spot.getOrder", binanceSOL+`"orderId": 1`).Has("orders.#=1 orders.0.status=filled")
		b.blocks("spot.getOrder", "origClientOrderId is required", "", `"symbol": "SOLUSDT"`)

		b.blocks("spot.deleteOrder", "Name one order", binanceSOL, `"orderId": "all"`, `"orderId": null`,
			`"orderId": 3, "origClientOrderId": "a"`, `"orderId": 3, "cancelRestrictions": "ONLY_PARTIALLY_FILLED"`)
		b.call("spot.deleteOrder", binanceSOL+`"orderId": 3, "newClientOrderId": "a"`).
			Has("status=cancelled order_id=3")
		b.call("spot.deleteOrder", binanceSOL+`"origClientOrderId": "a"`).Has("status=cancelled order_id=2")
		b.blocks("spot.deleteOpenOrders", "symbol is required", "", "")
		b.call("spot.deleteOpenOrders", `"symbol": "SOLUSDT"`).Has("orders.#=1 orders.0.order_id=4")
		b.call("spot.getOpenOrders", "").Has("orders.#=1 orders.0.order_id=5")
	})
}
