package guard_test

import "testing"

const bybitSOL = `"category": "spot", "symbol": "SOLUSDT", `

func TestBybitSizesOfMarketOrders(t *testing.T) {
	withBroker(t, "bybit", func(b broker) {
		for _, c := range []struct{ arguments, want, unit string }{
			{`"side": "Buy", "qty": "200"`, "side=buy quantity=2", "a sum in USDT"},
			{`"side": "Buy", "qty": "300", "marketUnit": "quoteCoin"`, "side=buy quantity=3", "a sum in USDT"},
			{`"side": "Buy", "qty": "4", "marketUnit": "baseCoin"`, "side=buy quantity=4", "a number of coins"},
			{`"side": "Sell", "qty": "5"`, "side=sell quantity=5", "a number of coins"},
			{`"side": "Sell", "qty": "100", "marketUnit": "quoteCoin"`, "side=sell quantity=1", "a sum in USDT"},
			{`"side": "Sell", "qty": "2", "isLeverage": "0", "orderFilter": "Order", "timeInForce": "GTC", ` +
				`"positionIdx": 0, "reduceOnly": false`, "side=sell quantity=2", "a number of coins"},
		} {
			b.call("createOrder", bybitSOL+`"orderType": "Market", `+c.arguments).
				Filled(c.want).Says("read_as.0", "qty was read as "+c.unit)
		}
		b.call("getWalletBalance", `"accountType": "UNIFIED"`).Has("positions.0.quantity=1 read_as=absent")
		b.call("getAssetOverview", "").Has("trades=6")
	})
}

func TestBybitBlocksWhatIsNoPlainSpotOrder(t *testing.T) {
	withBroker(t, "bybit", func(b broker) {
		const market = `"side": "Buy", "qty": "200", "orderType": "Market", `
		const limit = `"side": "Buy", "qty": "2", "orderType": "Limit", "price": "101", `
		for _, order := range []string{market, limit} {
			b.blocks("createOrder", "must be spot", order+`"symbol": "SOLUSDT", "category": `, `"margin"`, `null`)
			b.blocks("createOrder", "does not have the form", order+`"category": "spot", "symbol": `,
				`"SOLUSD"`, `"SOLUSDC"`, `"SOLBTC"`)
			b.blocks("createOrder", "set_exits", bybitSOL+order, `"isLeverage": "1"`, `"isLeverage": true`,
				`"timeInForce": "PostOnly"`, `"timeInForce": "RPI"`, `"triggerPrice": "110"`, `"takeProfit": "120"`,
				`"stopLoss": "90"`, `"orderFilter": "StopOrder"`, `"orderFilter": "tpslOrder"`, `"reduceOnly": true`,
				`"slippageTolerance": "1"`, `"bboSideType": "Queue"`, `"marketUnit": "USDT"`)
		}
		b.blocks("createOrder", "marketUnit must be baseCoin", bybitSOL+limit, `"marketUnit": "quoteCoin"`)
		b.blocks("createOrder", "price is required", bybitSOL, `"side": "Buy", "qty": "2", "orderType": "Limit"`)
		b.blocks("createOrder", `qty "all"`, bybitSOL, `"side": "Buy", "qty": "all", "orderType": "Market"`)
		b.blocks("wsCreateOrder", "to createOrder", "", "")
		b.blocks("spotMarginSetLeverage", "createOrder with category spot", "", "")
		b.Do("get_orders", "").Has("orders.#=0")
	})
}

func TestBybitLimitOrders(t *testing.T) {
	withBroker(t, "bybit", func(b broker) {
		const buy = bybitSOL + `"side": "Buy", "orderType": "Limit", "qty": "2", "price": `
		b.call("createOrder", buy+`"90", "timeInForce": "IOC"`).Rejected("limit_not_marketable")
		b.call("createOrder", buy+`"101", "timeInForce": "FOK"`).Filled("order_id=1 quantity=2")
		b.call("createOrder", buy+`"90", "orderLinkId": "a"`).Has("status=open order_id=2 quantity=2 limit_price=90")
		b.call("createOrder", buy+`"91", "timeInForce": "GTC"`).Has("status=open order_id=3")

		b.call("amendOrder", bybitSOL+`"orderLinkId": "a", "qty": "3", "price": "95"`).
			Has("order_id=2 quantity=3 limit_price=95")
		b.blocks("amendOrder", "amend_order", bybitSOL+`"orderId": "2", `, `"triggerPrice": "80"`, `"stopLoss": "80"`)
		for _, tool := range []string{"amendOrder", "cancelOrder", "getOpenOrders", "getOrderHistory"} {
			b.blocks(tool, "must be spot", `"symbol": "SOLUSDT", "orderId": "2", "category": `, `"inverse"`, `null`)
			b.blocks(tool, "--market perps", bybitLinear, `"orderId": "2"`)
		}
		b.blocks("cancelAllOrders", "each order with cancelOrder", "", `"category": "spot"`)
		b.call("cancelOrder", `"category": "spot", "symbol": "BTCUSDT", "orderId": "2"`).Rejected("invalid_argument")
		b.call("cancelOrder", bybitSOL+`"orderLinkId": "a"`).Has("status=cancelled order_id=2")

		b.call("getOpenOrders", `"category": "spot"`).Has("orders.#=1 orders.0.order_id=3")
		b.call("getOpenOrders", bybitSOL+`"openOnly": "1"`).Has("orders.#=2 orders.0.order_id=2")
		b.call("getOpenOrders", bybitSOL+`"openOnly": "1", "orderId": "3"`).Has("orders.#=1 orders.0.status=open")
		b.call("getOpenOrders", bybitSOL+`"orderLinkId": "a"`).Has("orders.#=1 orders.0.status=cancelled")
		b.call("getOrderHistory", bybitSOL+`"startTime": 1`).Has("orders.#=2").Says("read_as.0", "startTime")
		b.call("getOrderHistory", bybitSOL+`"orderStatus": "Filled"`).Has("orders.#=1 orders.0.order_id=1")
		b.call("getOrderHistory", bybitSOL+`"orderStatus": "Cancelled"`).Has("orders.#=1 orders.0.order_id=2")

		// As at Bybit, orderId wins.
		b.call("cancelOrder", bybitSOL+`"orderId": "3", "orderLinkId": "a"`).Has("status=cancelled order_id=3")
	})
}
