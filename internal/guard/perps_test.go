package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
	"attest/internal/money"
	"attest/internal/service"
)

// withPerps is withBroker on a perps account without costs. SOL is at 100, and 0.1 of it is a contract at OKX.
func withPerps(t *testing.T, name string, scenario func(broker)) {
	t.Helper()
	withBroker(t, name, func(b broker) {
		b.Frictionless("market: perps")
		b.PricePerp("SOL", "100", "100", "")
		b.Venues["okx"].SetContractSize("SOL", money.MustParse("0.1"))
		scenario(b)
	})
}

const (
	okxSwap     = `"instId": "SOL-USDT-SWAP", `
	okxIsolated = okxSwap + `"mgnMode": "isolated"`
	okxMarket   = okxSwap + `"tdMode": "isolated", "ordType": "market", `
	bybitLinear = `"category": "linear", "symbol": "SOLUSDT", `
	bybitMarket = bybitLinear + `"orderType": "Market", `
	ccxtSwap    = `"symbol": "SOL/USDT:USDT", `
	ccxtMarket  = ccxtSwap + `"type": "market", `
)

func TestOKXSizesAreContracts(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		b.call("swap_place_order", okxMarket+`"side": "sell", "sz": "25"`).Filled("quantity=2.5 leverage=1").
			Says("read_as.0", "OKX's contracts").Says("warnings.0", "One contract at OKX is 0.1 SOL").
			Says("warnings.1", "No leverage was set")
		b.call("swap_place_order", okxMarket+`"side": "sell", "sz": 0.5, "tgtCcy": "base_ccy", "posSide": "net"`).
			Filled("quantity=0.05 warnings.#=1")
		b.call("swap_place_order", okxMarket+`"side": "sell", "sz": "45", "tgtCcy": "quote_ccy"`).
			Filled("quantity=0.45")
		b.call("swap_get_positions", "").Has("positions.0.side=short positions.0.quantity=3")
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "99", "reduceOnly": true`).Filled("quantity=3")
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "0"`).Rejected("invalid_order")
	})
}

func TestContractsOfUnknownSizeAreBlocked(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		b.Venues["okx"].Fail(true) // Hyperliquid has a price, and a contract of another size.
		b.blocks("swap_place_order", "cannot tell how much SOL", okxMarket+`"side": "buy", `, `"sz": "5"`)
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "500", "tgtCcy": "quote_ccy"`).Filled("quantity=5")
		b.call("swap_close_position", okxIsolated).Filled("quantity=5")
	})
}

func TestAReplayHasNoContractSizes(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		path := filepath.Join(t.TempDir(), "candles.csv")
		const candles = "time,open,high,low,close\n2024-01-01 00:00,50,50,50,50\n2024-01-01 00:01,50,50,50,50\n"
		b.Must(os.WriteFile(path, []byte(candles), 0o600))
		b.Who.Account = "history"
		files := []service.ReplayFile{{Coin: "SOL", Path: path}}
		_, _, err := b.Service.CreateReplay(b.Context, service.NewReplay{Name: b.Who.Account, Files: files})
		b.Must(err)
		b.blocks("swap_place_order", "a replay has no contract sizes", okxMarket+`"side": "buy", `, `"sz": "5"`)
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "500", "tgtCcy": "quote_ccy"`).Filled("quantity=10")
		b.Expect(b.Requests() == 0, "an exchange was asked")
	})
}

func TestOKXBlocksWhatIsNoIsolatedNetSwap(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		const order = okxMarket + `"side": "buy", "sz": "1", `
		b.blocks("swap_place_order", "no cross margin", order, `"tdMode": "cross"`)
		b.blocks("swap_place_order", "no hedge mode", order, `"posSide": "long"`, `"posSide": "short"`)
		b.blocks("swap_place_order", "no inverse, dated or option", order+`"instId": `,
			`"SOL-USD-SWAP"`, `"SOL-USDC-SWAP"`, `"SOL-USDT-260327"`, `"SOL-USD-260327-100-C"`, `"SOL-USDT"`)
		b.blocks("swap_place_order", "margin times leverage", order, `"tgtCcy": "margin"`)
		b.blocks("swap_place_order", "tdMode isolated", order, `"tdMode": "cash"`, `"lever": "5"`, `"px": "90"`,
			`"ordType": "post_only", "px": "90"`, `"slTriggerPx": "90", "slOrdPx": "89"`, `"sz": "all"`)
		for _, tool := range []string{"swap_set_leverage", "swap_close_position"} {
			b.blocks(tool, "no cross margin", okxSwap, `"mgnMode": "cross"`)
			b.blocks(tool, "no hedge mode", okxIsolated, `, "posSide": "long"`)
		}
		b.blocks("account_set_position_mode", "no hedge mode", "", `"posMode": "long_short_mode"`)
		b.call("account_set_position_mode", `"posMode": "net_mode"`).Says("read_as.0", "nothing changed")
		b.blocks("futures_place_order", "dated", "", "")
		b.Do("get_orders", "").Has("orders.#=0")
	})
}

func TestALeverageThatWasSetIsKept(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		set := func(lever string) sandbox.Answer { return b.call("swap_set_leverage", okxIsolated+`, "lever": `+lever) }
		b.call("swap_get_leverage", okxIsolated).Has("leverage=1")
		set(`"5"`).Has("symbol=SOL-PERP leverage=5").Says("label", "change of leverage was simulated")
		set(`"11"`).Rejected("leverage_too_high")
		for _, bad := range []string{`"0"`, `"x"`, `"2.555"`, `null`} {
			set(bad).Rejected("invalid_argument")
		}
		b.Must(b.Restart())
		b.call("swap_get_leverage", okxIsolated).Has("leverage=5")
		const order = okxMarket + `"side": "sell", "sz": "10", "clOrdId": "a"`
		b.call("swap_place_order", order).Filled("leverage=5 cash=9980 warnings.#=1")
		b.call("swap_place_order", order).Filled("replayed=true")
		set(`"3"`).Rejected("invalid_argument").Says("reason", "Close the position first")
		set(`"5"`).Has("leverage=5")

		b.Buy("SOL", `"quantity": "all"`)
		b.Buy("SOL", `"quantity": 1`).Filled("leverage=1")
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "10"`).Filled("leverage=1")
		b.Sell("SOL", `"quantity": "all"`)
		b.call("swap_place_order", okxMarket+`"side": "buy", "sz": "10", "ordType": "limit", "px": "90"`).
			Has("status=open leverage=5")
		set(`"3"`).Says("warnings.0", "keeps the leverage")
		b.Do("verify", "").Has("ok=true")
	})
}

func TestClosingAPositionFindsItsSide(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		b.call("swap_close_position", okxIsolated).Rejected("insufficient_position")
		b.Buy("SOL", `"quantity": 2`)
		b.call("swap_close_position", okxIsolated+`, "autoCxl": true`).Filled("side=sell quantity=2")
		b.Sell("SOL", `"quantity": 3`)
		b.Who.RetryID = "call-1"
		b.call("swap_close_position", okxIsolated).Filled("side=buy quantity=3 replayed=false")
		b.call("swap_close_position", okxIsolated).Filled("side=buy quantity=3 replayed=true")
		b.Portfolio().Has("positions.#=0")
	})
}

func TestOKXSwapOrdersAreManaged(t *testing.T) {
	withPerps(t, "okx", func(b broker) {
		b.call("swap_place_order", okxMarket+`"side": "sell", "sz": "20", `+
			`"slTriggerPx": "110", "slOrdPx": "-1", "tpTriggerPx": "80", "tpOrdPx": "-1"`).
			Filled("exits.0.side=buy exits.0.stop_price=110 exits.1.limit_price=80")
		b.call("swap_amend_algo_order", okxSwap+`"algoId": "2", "newSlTriggerPx": "105"`).Has("stop_price=105")
		b.call("swap_amend_algo_order", okxSwap+`"algoId": "3", "newTpTriggerPx": "85"`).Has("limit_price=85")
		b.call("swap_place_algo_order", okxMarket+`"ordType": "conditional", "side": "buy", "sz": "5", `+
			`"slTriggerPx": "103", "slOrdPx": "-1", "reduceOnly": true`).Has("order_id=4 quantity=0.5 stop_price=103")
		b.blocks("swap_place_algo_order", "set_exits", okxMarket+`"side": "buy", "sz": "5", "slOrdPx": "-1", `+
			`"slTriggerPx": "103", "ordType": `, `"oco"`, `"conditional", "slTriggerPxType": "mark"`,
			`"conditional", "tpTriggerPx": "80"`)

		b.call("swap_place_order", okxMarket+`"side": "sell", "sz": "5", "ordType": "limit", "px": "120"`).
			Has("order_id=5")
		b.call("swap_amend_algo_order", okxSwap+`"algoId": "5", "newTpTriggerPx": "85"`).Rejected("invalid_order")
		b.call("spot_amend_order", okxSwap+`"ordId": "5", "newSz": "7"`).Has("quantity=0.7")
		const change = `{` + okxSwap + `"ordId": "5", "newSz": "8", "newPx": "121"}`
		b.call("swap_batch_amend", `"orders": [`+change+`]`).Has("quantity=0.8 limit_price=121")
		b.blocks("swap_batch_amend", "one order at a time", "", `"orders": [`+change+`, `+change+`]`)

		b.call("swap_cancel_order", okxSwap+`"ordId": "5"`).Has("status=cancelled")
		b.call("swap_cancel_algo_orders", `"orders": [{`+okxSwap+`"algoId": "4"}]`).Has("status=cancelled")
		b.call("swap_get_algo_orders", "").Has("orders.#=2")
		b.call("swap_get_fills", okxSwap+`"archive": true`).Has("orders.#=1")
	})
}

func TestBybitLinearOrders(t *testing.T) {
	withPerps(t, "bybit", func(b broker) {
		b.blocks("setLeverage", "the same as", bybitLinear+`"buyLeverage": "4", `, `"sellLeverage": "2"`)
		b.call("setLeverage", bybitLinear+`"buyLeverage": "4", "sellLeverage": "4"`).Has("leverage=4")
		// Unlike on spot, a market buy counts coins.
		b.call("createOrder", bybitMarket+`"side": "Buy", "qty": "2", "positionIdx": "0", "stopLoss": "0"`).
			Filled("quantity=2 leverage=4 exits=absent")
		b.call("createOrder", bybitMarket+`"side": "Sell", "qty": "5", "stopLoss": "110", "takeProfit": "80"`).
			Filled("exits.0.stop_price=110 exits.1.limit_price=80")
		b.call("getPositionInfo", `"category": "linear"`).Has("positions.0.side=short positions.0.quantity=3")

		b.blocks("setTradingStop", "Send both", bybitLinear+`"tpslMode": "Full", `, `"stopLoss": "105"`)
		b.call("setTradingStop", bybitLinear+`"tpslMode": "Full", "stopLoss": "105", "takeProfit": "0"`).
			Has("exits.#=1 exits.0.stop_price=105 replaced.#=2")
		const stop = bybitMarket + `"side": "Buy", "qty": "1", "reduceOnly": true, "triggerPrice": "104", `
		b.blocks("createOrder", "triggerDirection", stop, `"triggerDirection": "2"`, `"triggerDirection": null`)
		b.call("createOrder", stop+`"triggerDirection": "1", "orderLinkId": "s"`).Has("status=open stop_price=104")
		b.call("amendOrder", bybitLinear+`"orderLinkId": "s", "triggerPrice": "103"`).Has("stop_price=103")
		b.call("getOpenOrders", `"category": "linear"`).Has("orders.#=2")
		b.call("cancelOrder", bybitLinear+`"orderLinkId": "s"`).Has("status=cancelled")
		b.call("cancelAllOrders", `"category": "linear", "settleCoin": "USDT"`).Has("orders.#=1")
		b.call("createOrder", bybitMarket+`"side": "Buy", "qty": "9", "closeOnTrigger": true`).Filled("quantity=3")

		const order = bybitMarket + `"side": "Buy", "qty": "1", `
		b.blocks("createOrder", "no hedge mode", order, `"positionIdx": "1"`, `"positionIdx": 2`)
		b.blocks("createOrder", "no inverse", order, `"category": "inverse"`, `"category": "option"`,
			`"symbol": "SOLPERP"`, `"symbol": "SOLUSDT-27MAR26"`)
		b.blocks("createOrder", "set_exits", order, `"marketUnit": "quoteCoin"`, `"slTriggerBy": "MarkPrice"`,
			`"orderType": "Limit", "price": "90", "triggerPrice": "95"`, `"slOrderType": "Limit"`, `"stopLoss": "5%"`)
		b.call("createOrder", order+`"symbol": "1000PEPEUSDT"`).Rejected("unsupported_symbol")
		b.blocks("setMarginMode", "no cross", `"setMarginMode": `, `"REGULAR_MARGIN"`, `"PORTFOLIO_MARGIN"`)
		b.blocks("switchPositionMode", "no hedge mode", bybitLinear, `"mode": "3"`)
	})
}

func TestCCXTAmountsGoByTheAccountsExchange(t *testing.T) {
	withPerps(t, "ccxt", func(b broker) {
		const order = ccxtMarket + `"side": "sell", "amount": 5, "account": `
		b.call("create_order", order+`"okx-main"`).Filled("quantity=0.5")
		b.call("create_order", order+`"Bybit2"`).Filled("quantity=5 read_as.#=1")
		b.call("create_order", order+`"navigate"`).Filled("quantity=5").Says("read_as.1", "taken to be one coin")
		b.blocks("create_order", "counts contracts", order, `"gate"`, `"my_mexc"`)
		b.call("create_order", ccxtMarket+`"side": "sell", "cost": 200, "account": "gate"`).Filled("quantity=2")
		b.call("create_order", order+`"okx", "type": "limit", "price": 120`).Has("order_id=5 status=open")
		b.call("edit_order", ccxtSwap+`"account": "okx", "id": "5", "amount": 7`).Has("quantity=0.7")
		b.call("cancel_order", `"id": "5"`).Has("status=cancelled")
	})
}

func TestCCXTPerpetuals(t *testing.T) {
	withPerps(t, "ccxt", func(b broker) {
		const sell, buy = ccxtMarket + `"side": "sell", "amount": 2, `, ccxtMarket + `"side": "buy", "amount": 9, `
		b.call("set_margin_mode", ccxtSwap+`"marginMode": "isolated"`).Says("read_as.0", "nothing changed")
		b.blocks("set_margin_mode", "no cross margin", ccxtSwap, `"marginMode": "cross"`)
		b.blocks("set_margin_mode", "set_leverage", ccxtSwap, `"marginMode": "isolated", "params": {"leverage": 5}`)
		b.call("set_leverage", ccxtSwap+`"leverage": 5`).Has("leverage=5")
		b.call("create_order", sell+`"params": {"marginMode": "isolated", "stopLoss": {"triggerPrice": 110}}`).
			Filled("leverage=5 exits.0.stop_price=110")
		b.call("create_order", buy+`"params": {"stopLossPrice": 105}`).Has("status=open quantity=2 stop_price=105")
		b.call("cancel_all_orders", ccxtSwap+`"account": "main"`).Has("orders.#=2")
		b.call("create_order", buy+`"params": {"reduceOnly": true}`).Filled("quantity=2")
		b.call("create_order", sell+`"params": {"leverage": 2}`).Filled("leverage=2")
		b.call("call_write_method", `"method": "closePosition", "args": ["SOL/USDT:USDT"]`).
			Filled("side=buy quantity=2")

		b.blocks("create_order", "no cross margin", sell+`"params": `, `{"marginMode": "cross"}`, `{"tdMode": "cross"}`)
		b.blocks("create_order", "no hedge mode", sell+`"params": `,
			`{"hedged": true}`, `{"positionSide": "SHORT"}`, `{"posSide": "short"}`, `{"positionIdx": 2}`)
		b.blocks("create_order", "no inverse", sell+`"symbol": `,
			`"SOL/USD:SOL"`, `"SOL/USDC:USDC"`, `"SOL/USDT:USDT-260327"`, `"SOL/USDT:USDT-260327-100-C"`)
		b.blocks("create_order", "set_exits", sell, `"params": {"stopLossPrice": 95, "triggerPrice": 94}`,
			`"type": "limit", "price": 94, "params": {"stopLossPrice": 95}`, `"params": {"takeProfitPrice": 120}`)
		b.blocks("call_write_method", "Only closePosition", `"method": `, `"addMargin", "args": ["SOL/USDT:USDT"]`,
			`"closeAllPositions"`, `"closePosition", "args": ["SOL/USDT:USDT", "long"]`)
	})
}

func TestASpotOrderNeverOpensAShort(t *testing.T) {
	t.Parallel()
	for preset, call := range map[string][2]string{
		"okx":     {"spot_place_order", okxSOL + `"tdMode": "cash", "side": "sell", "ordType": "market", "sz": "1"`},
		"bybit":   {"createOrder", bybitSOL + `"side": "Sell", "orderType": "Market", "qty": "1"`},
		"ccxt":    {"create_order", `"symbol": "SOL/USDT", "side": "sell", "type": "market", "amount": 1`},
		"kraken":  {"kraken_order_sell", `"pair": "SOLUSD", "type": "market", "volume": "1"`},
		"alpaca":  {"place_crypto_order", `"symbol": "SOL/USD", "side": "sell", "qty": "1"`},
		"binance": {"spot.newOrder", `"symbol": "SOLUSDT", "side": "SELL", "type": "MARKET", "quantity": 1`},
	} {
		withPerps(t, preset, func(b broker) {
			b.blocks(call[0], "This call is for spot", call[1], "")
			b.Portfolio().Has("trades=0")
		})
	}
}

func TestASpotAccountSaysHowToGetPerpetuals(t *testing.T) {
	for _, call := range [][3]string{
		{"okx", "swap_place_order", okxMarket + `"side": "buy", "sz": "1"`},
		{"okx", "swap_place_order", okxMarket + `"side": "buy", "sz": "1", "tdMode": "cross"`},
		{"okx", "swap_set_leverage", okxIsolated + `, "lever": "2"`},
		{"bybit", "createOrder", bybitMarket + `"side": "Buy", "qty": "1"`},
		{"ccxt", "create_order", ccxtMarket + `"side": "buy", "amount": 1`},
	} {
		withBroker(t, call[0], func(b broker) {
			b.blocks(call[1], "--market perps", call[2], "")
			b.Portfolio().Has("trades=0")
			b.Who.Account = "missing"
			b.Expect(b.call(call[1], call[2]).Field("status") == "rejected", "%s was answered", call[1])
		})
	}
}

func TestOnlyAPerpsAccountTakesAMappedLeverage(t *testing.T) {
	for market, want := range map[string]string{"spot": "code=blocked", "perps": "status=filled leverage=3"} {
		withPerps(t, "block", func(b broker) {
			for mapping, argument := range map[string]string{"{}": "leverage", "{leverage: lever}": "lever"} {
				b.Frictionless("market: "+market, "intercept_tool: send", "intercept_args: "+mapping)
				order := `{"symbol": "SOL", "side": "buy", "quantity": 1, "` + argument + `": 3}`
				decision := guard.Decide(b.Service.Settings(""), guard.Call{Tool: "send", Arguments: []byte(order)})
				b.Read(guard.Enforce(b.Context, b, b.Who, "send", decision).JSON, nil).Has(want)
			}
		})
	}
}
