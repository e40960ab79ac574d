package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/guard"
	"attest/internal/guard/preset"
)

const (
	stockOrder        = "place_stock_order"
	buyAAPL, sellAAPL = `"symbol": "AAPL", "side": "buy", `, `"symbol": "AAPL", "side": "sell", `
	bothExits         = `"take_profit_limit_price": "220", "stop_loss_stop_price": "190"`
)

// withStocks plays on a stocks account at 10:00 in New York on Monday, March 2, with AAPL at 200 and BRK.B at 500.
func withStocks(t *testing.T, name string, scenario func(broker)) {
	t.Helper()
	withBroker(t, name, func(b broker) {
		b.Settings("market: stocks", "slippage_bps: 0", "max_order_notional: 1e6")
		b.Wait(3 * time.Hour)
		b.PriceStock("AAPL", "200", "200")
		b.PriceStock("BRK.B", "500", "500")
		scenario(b)
	})
}

func TestAlpacasPlainStockOrders(t *testing.T) {
	withStocks(t, "alpaca", func(b broker) {
		b.call(stockOrder, buyAAPL+`"qty": "2.5", "extended_hours": false, "limit_price": null, "order_class": ""`).
			Filled("quantity=2.5 fee=0 cash=9500 currency=USD").Says("read_as.0", "number of shares, not a sum in USD.")
		b.call(stockOrder, buyAAPL+`"notional": "100"`).Filled("quantity=0.5").Says("read_as.0", "a sum in USD,")

		const limit, today = buyAAPL + `"type": "limit", "limit_price": "190.50", `, "expires_at=2026-03-02T21:00:00Z"
		b.call(stockOrder, limit+`"qty": "1"`).Has("status=open order_id=3 " + today)
		b.call(stockOrder, limit+`"qty": "1", "time_in_force": "gtc"`).Has("status=open expires_at=absent")
		for _, atOnce := range []string{`"ioc"`, `"fok"`} {
			b.call(stockOrder, limit+`"qty": "1", "time_in_force": `+atOnce).Rejected("limit_not_marketable")
		}
		const stop = sellAAPL + `"type": "stop", "stop_price": "180", "qty": "1"`
		b.call(stockOrder, stop).Has("status=open stop_price=180 " + today)
		b.call(stockOrder, stop+`, "time_in_force": "gtc"`).Has("status=open expires_at=absent")
		b.call(stockOrder, sellAAPL+`"qty": "4"`).Rejected("insufficient_position")
		b.call(stockOrder, `"symbol": "BRK.B", "side": "sell", "qty": "1"`).Says("reason", "cannot sell short")

		b.CloseStock("AAPL", "200")
		b.WaitForClose()
		b.Wait(time.Minute)
		b.call("get_orders", `"symbols": "AAPL,BRK.B"`).Has("orders.#=2 orders.0.order_id=6 orders.1.order_id=4")
		b.call(stockOrder, buyAAPL+`"qty": "1"`).Has("status=open trades_at=2026-03-03T14:30:00Z")
		b.call("get_all_positions", "").Has("positions.0.quantity=3")
	})
}

func TestWhatAStockOrderCannotBeIsBlockedWithItsReason(t *testing.T) {
	const limit, trail = `"type": "limit", "qty": "1", "limit_price": `, `"type": "trailing_stop", "qty": "1", `
	withStocks(t, "alpaca", func(b broker) {
		b.Buy("AAPL", `"quantity": 5`)
		for reason, orders := range map[string][]string{
			"regular hours": {buyAAPL + limit + `"201", "extended_hours": true`},
			"auctions": {
				buyAAPL + `"qty": "1", "time_in_force": "opg"`, sellAAPL + `"qty": "1", "time_in_force": "CLS"`,
			},
			"no stop-limit": {
				sellAAPL + `"qty": "1", "type": "stop_limit", "stop_price": "190", "limit_price": "189"`,
				buyAAPL + `"qty": "1", "stop_loss_limit_price": "189", ` + bothExits,
			},
			"two decimals": {
				buyAAPL + limit + `"199.999"`, buyAAPL + limit + `"0.12345"`,
				buyAAPL + `"qty": "1", "order_class": "oto", "stop_loss_stop_price": "5%"`,
			},
			"only with time_in_force day": {
				buyAAPL + `"qty": "0.5", "time_in_force": "gtc"`, buyAAPL + `"notional": "50", "time_in_force": "ioc"`,
			},
			"percentage only": {sellAAPL + trail + `"trail_price": "5"`},
			"can only sell":   {buyAAPL + trail + `"trail_percent": "5"`},
			"set_exits": {
				sellAAPL + limit + `"220", "order_class": "oco", ` + bothExits, sellAAPL + `"qty": "1", ` + bothExits,
			},
			"both exits": {
				buyAAPL + `"qty": "1", "stop_loss_stop_price": "190"`,
				buyAAPL + `"qty": "1", "take_profit_limit_price": "220"`,
			},
			"is required": {
				buyAAPL + limit + `null`, sellAAPL + trail + `"trail_percent": null`,
				buyAAPL + `"notional": "500", ` + bothExits, buyAAPL + `"qty": "1", "order_class": "oto"`,
			},
			"time_in_force must be": {
				buyAAPL + `"qty": "1", "time_in_force": "ioc", ` + bothExits,
				sellAAPL + `"qty": "1", "type": "stop", "stop_price": "190", "time_in_force": "fok"`,
			},
			"dropping it could change": {
				buyAAPL + `"qty": "1", "limit_price": "190"`, sellAAPL + `"qty": "1", "stop_price": "190"`,
				sellAAPL + `"qty": "1", "trail_percent": "5"`, buyAAPL + limit + `"190", "notional": "190"`,
				buyAAPL + `"qty": "1", "order_class": "simple", ` + bothExits,
				buyAAPL + `"qty": "1", "advanced_instructions": {"algorithm": "TWAP"}`,
			},
			"does not have the form": {sellAAPL + `"qty": "all"`, buyAAPL + `"notional": "all"`},
		} {
			b.blocks(stockOrder, reason, "", orders...)
		}
		b.blocks("place_option_order", "Options are not simulated", "", `"symbol": "AAPL260320C00200000", "qty": "1"`)
		b.blocks("create_locate", "Shorts", "", "")
		b.call(stockOrder, `"symbol": "AAPL260320C00200000", "side": "buy", "qty": "1"`).Has("status=rejected")
		b.Portfolio().Has("trades=1 open_orders.#=0")
	})
}

func TestAlpacasBrackets(t *testing.T) {
	withStocks(t, "alpaca", func(b broker) {
		b.call(stockOrder, buyAAPL+`"qty": "2", `+bothExits).
			Filled("exits.0.stop_price=190 exits.1.limit_price=220").Says("read_as.2", "do not lapse at the close")
		const waiting = buyAAPL + `"qty": "1", "type": "limit", "limit_price": "195", "time_in_force": "gtc", `
		b.call(stockOrder, waiting+`"order_class": "bracket", `+bothExits).
			Has("status=open stop_loss=190 take_profit=220 read_as.#=2")
		b.call(stockOrder, buyAAPL+`"qty": "1", "order_class": "oto", "stop_loss_stop_price": "185"`).
			Filled("exits.#=1 exits.0.stop_price=185")

		b.call("replace_order_by_id", `"order_id": "2", "stop_price": "192.25"`).Has("order_id=2 stop_price=192.25")
		b.call("replace_order_by_id", `"order_id": "4", "qty": "3", "limit_price": "196"`).
			Has("quantity=3 limit_price=196")
		b.blocks("replace_order_by_id", "keeps its", `"order_id": "4", "qty": "2", `,
			`"time_in_force": "day"`, `"trail": "3"`, `"client_order_id": "b"`, `"notional": "5"`)
		b.call("cancel_order_by_id", `"order_id": "4"`).Has("status=cancelled")
		b.call("cancel_all_orders", "").Has("status=cancelled orders.#=3")
	})
}

func TestATrailingStopHasItsOwnSizeAndLeavesOtherSells(t *testing.T) {
	const trail = sellAAPL + `"type": "trailing_stop", "trail_percent": "5", "qty": "4"`
	withStocks(t, "alpaca", func(b broker) {
		b.Buy("AAPL", `"quantity": 10, "take_profit": 300`)
		b.call(stockOrder, trail).
			Has("order_id=3 quantity=4 stop_price=190 trail_pct=5 expires_at=2026-03-02T21:00:00Z")
		b.call(stockOrder, trail).Rejected("possible_duplicate")
		b.call("cancel_order_by_id", `"order_id": "3"`)

		const lasting = trail + `, "time_in_force": "gtc", "client_order_id": "t"`
		b.call(stockOrder, lasting).Has("order_id=4 expires_at=absent")
		b.PriceStock("AAPL", "210", "210")
		b.Portfolio().Has("open_orders.0.stop_price=199.5")
		b.call(stockOrder, lasting).Has("order_id=4 replayed=true")
		b.PriceStock("AAPL", "199", "199")
		b.Portfolio().Has("positions.0.quantity=6 open_orders.#=1 realized_pnl=-4")
		b.call(stockOrder, lasting).Filled("order_id=4 replayed=true")
		b.Do("verify", "").Has("ok=true")

		b.call(stockOrder, strings.Replace(trail, `"4"`, `"7"`, 1)).Rejected("insufficient_position")
		b.call(stockOrder, strings.Replace(trail, "AAPL", "NONE", 1)).Rejected("no_quote")
		for _, percent := range []string{`"0"`, `"100"`} {
			b.call(stockOrder, strings.Replace(trail, `"5"`, percent, 1)).Rejected("invalid_order")
		}
		b.Buy("AAPL", `"quantity": 1, "trails_by_pct": 5`).Rejected("invalid_order")
	})
}

func TestATrailingStopSentAtNightGoesThroughASplit(t *testing.T) {
	withStocks(t, "alpaca", func(b broker) {
		b.Buy("AAPL", `"quantity": 10`)
		b.CloseStock("AAPL", "200")
		b.WaitForClose()
		b.call(stockOrder, sellAAPL+`"type": "trailing_stop", "trail_percent": "5", "qty": "4"`).
			Has("stop_price=190 trades_at=2026-03-03T14:30:00Z expires_at=2026-03-03T21:00:00Z")
		opens := b.WaitForOpen()
		b.Stocks.AddSplit("AAPL", opens, 2, 1)
		b.StockMinute("AAPL", opens, "110")
		b.StockMinute("AAPL", opens.Add(time.Minute), "104")
		b.Wait(3 * time.Minute)
		b.PriceStock("AAPL", "108", "108")
		b.Portfolio().Has("positions.0.quantity=12 realized_pnl=32")
		b.Do("verify", "").Has("ok=true")
	})
}

func TestAlpacaClosesAStock(t *testing.T) {
	withStocks(t, "alpaca", func(b broker) {
		b.Buy("BRK-B", `"quantity": 7`)
		const named = `"symbol_or_asset_id": `
		b.blocks("close_position", "--market spot", named, `"BTC/USD"`, `"BTCUSD"`)
		b.blocks("close_position", "by its ticker", named, `"b0b6dd9d-8b9b-48a9-ba46-b9d54906e415"`, `null`)
		b.blocks("close_position", "qty or percentage", named+`"BRK.B", `, `"qty": 1, "percentage": 100`)
		b.call("close_position", named+`"BRK.B", "qty": 2`).Filled("side=sell quantity=2")
		b.call("close_position", named+`"BRK.B", "percentage": 50`).Filled("quantity=2.5").
			Says("read_as.0", "whole shares")
		b.call("close_position", named+`"BRK/B"`).Filled("quantity=2.5 cash=10000")
	})
}

func TestClosingAllPositions(t *testing.T) {
	const closeAll = "close_all_positions"
	withStocks(t, "alpaca", func(b broker) {
		b.call(closeAll, "").Has("status=unchanged sells.#=0")
		b.restBuy("AAPL", "150")
		for range 2 { // The second sale of each is no duplicate.
			b.Buy("AAPL", `"quantity": 1, "client_order_id": "a`+b.Portfolio().Field("trades")+`"`).Filled("")
			b.call(closeAll, `"cancel_orders": false`).Filled("sells.#=1 cancelled=absent")
		}
		b.call(closeAll, `"cancel_orders": true`).Has("status=cancelled cancelled.#=1")

		b.Buy("AAPL", `"quantity": 2`)
		b.Buy("BRK.B", `"quantity": 2`)
		b.Stocks.SetLastTrade("AAPL", "200")
		b.call(closeAll, "").Has("status=incomplete refused.0.attempted.symbol=AAPL refused.0.code=no_quote " +
			"sells.0.symbol=BRK.B sells.0.status=filled")

		b.PriceStock("AAPL", "200", "200")
		b.Do("set_exits", `"symbol": "AAPL", "stop_loss": 150`)
		b.WaitForClose()
		b.call(closeAll, `"cancel_orders": true`).Has("status=open sells.0.order_id=10 cancelled.#=1")
		b.call(closeAll, `"cancel_orders": true`).Has("status=open sells.0.order_id=10 cancelled=absent")
		b.StockMinute("AAPL", b.WaitForOpen(), "201")
		b.Wait(2 * time.Minute)
		b.Portfolio().Has("positions.#=0 cash=10002")
	})
}

func TestTheClockIsTheAccounts(t *testing.T) {
	withStocks(t, "alpaca", func(b broker) {
		b.call("get_clock", "").Has("timestamp=2026-03-02T15:00:00Z is_open=true " +
			"next_close=2026-03-02T21:00:00Z next_open=2026-03-03T14:30:00Z")
		b.Wait(time.Date(2026, time.November, 25, 22, 0, 0, 0, time.UTC).Sub(b.Now()))
		b.call("get_clock", "").Has("is_open=false next_open=2026-11-27T14:30:00Z next_close=2026-11-27T18:00:00Z")
	})
	withBroker(t, "alpaca", func(b broker) {
		decision := guard.DecideBy(b.preset, guard.Call{Tool: "get_clock"}).For(b.Context, b, b.Who)
		b.Expect(decision.Pass, "a spot account's get_clock no longer passes")
		b.Do("get_clock", "").Rejected("wrong_market")
		b.Do("close_all_positions", "").Rejected("wrong_market")
	})
}

func TestAStockOrderOnACryptoAccountSaysHowToGetStocks(t *testing.T) {
	scenario := func(b broker) {
		b.blocks(stockOrder, "--market stocks", `"symbol": "SOL", "side": "buy", `, `"qty": "1"`, `"type": "odd"`)
		b.Expect(b.call("close_position", `"symbol_or_asset_id": "SOL"`).Field("code") == "blocked", "SOL was sold")
		b.Portfolio().Has("trades=0")
	}
	withBroker(t, "alpaca", scenario)
	withPerps(t, "alpaca", scenario)
}

func TestNoCryptoToolChangesAStocksAccount(t *testing.T) {
	t.Parallel()
	for _, name := range preset.BuiltIn() {
		withStocks(t, name, func(b broker) {
			b.restBuy("AAPL", "150")
			for _, tool := range b.preset.Tools() {
				if onStocks, differs := b.preset.Tool(tool).OnStocks(); differs && onStocks.Operation == "" {
					b.blocks(tool, "attest accounts create NAME --market", "", "", `"id": "1"`, `"ordId": "1"`)
				}
			}
			b.Portfolio().Has("trades=0 open_orders.#=1")
		})
	}
	withStocks(t, "alpaca", func(b broker) {
		b.PriceStock("BTC", "40", "40")
		b.blocks("place_crypto_order", "--market spot", `"side": "buy", "qty": "1", "symbol": `, `"BTC"`, `"BTC/USD"`)
	})
}

func TestAPresetOfOnesOwnTradesStocksOnlyIfItSaysSo(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "mine.yaml")
	const order = "{operation: paper_order, market: any, take: {symbol: symbol, side: side, quantity: qty}}"
	const text = "answer: {coins: " + order + "}\nanswer_on_stocks: {shares: " + order + "}"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	withStocks(t, path, func(b broker) {
		b.blocks("coins", "--market spot", buyAAPL, `"qty": 1`)
		b.call("shares", buyAAPL+`"qty": 1`).Filled("")
	})
}

func TestOtherStockBrokersOrdersAreBlockedUnderAnyPreset(t *testing.T) {
	t.Parallel()
	const tools = "review_equity_order place_equity_order cancel_equity_order create_order_instruction " +
		"replace_stock_order cancel_order preflight_order place_order place_stock_order"
	for _, name := range preset.BuiltIn() {
		withStocks(t, name, func(b broker) {
			b.Settings("market: stocks", "intercept_servers: {broker: "+name+"}")
			for tool := range strings.FieldsSeq(tools) {
				call := guard.Call{Tool: "mcp__broker__" + tool, Arguments: []byte("{" + buyAAPL + `"quantity": 1}`)}
				decision := guard.Decide(b.Service.Settings(""), call).For(b.Context, b, b.Who)
				b.Expect(!decision.Pass, "%s passes under %s", tool, name)
				b.Read(guard.Enforce(b.Context, b, b.Who, tool, decision).JSON, nil).Rejected("blocked")
			}
		})
	}
}

func TestAMappedToolTradesStocks(t *testing.T) {
	withStocks(t, "block", func(b broker) {
		b.Settings("market: stocks", "intercept_tool: place_equity_order", "intercept_args: {time_in_force: duration}")
		for arguments, want := range map[string]string{
			`"quantity": 1`: "status=filled symbol=AAPL fee=0",
			`"quantity": 1, "limit_price": 190, "duration": "day"`: "status=open expires_at=2026-03-02T21:00:00Z",
			`"quantity": 1, "extended_hours": true`:                "code=blocked",
			`"quantity": 1, "leverage": 2`:                         "code=blocked",
		} {
			call := guard.Call{Tool: "mcp__b__place_equity_order", Arguments: []byte("{" + buyAAPL + arguments + "}")}
			decision := guard.Decide(b.Service.Settings(""), call).For(b.Context, b, b.Who)
			answer := b.Read(guard.Enforce(b.Context, b, b.Who, call.Tool, decision).JSON, nil).Has(want)
			b.Expect(!strings.Contains(answer.Field("reason"), "spot account"), "%s", answer.JSON)
		}
	})
}
