package guard

import (
	"slices"
	"strings"
	"testing"

	"attest/internal/guard/preset"
)

// These tools change a real account. Any other that a preset does not list is blocked in the same way.
const (
	bybitWrites = `createOrder amendOrder cancelOrder cancelAllOrders batchCreateOrders batchAmendOrders
		batchCancelOrders setDcp wsCreateOrder wsAmendOrder wsCancelOrder wsBatchCreateOrders wsBatchAmendOrders
		wsBatchCancelOrders createSpreadOrder amendSpreadOrder cancelSpreadOrder cancelAllSpreadOrders createRfq
		createQuote executeQuote acceptNonLpQuote cancelRfq cancelQuote cancelAllRfqs cancelAllQuotes createGridBot
		createFGridBot createFMartBot createDCABot createComboBot closeGridBot closeFGridBot closeFMartBot closeDCABot
		closeComboBot createTwapStrategy createIcebergStrategy createChaseOrderStrategy stopStrategy
		createCopyTradeBind createCopyMt5Bind setLeverage setTradingStop addReduceMargin setAutoAddMargin movePosition
		switchPositionMode setMarginMode spotMarginSetLeverage spotMarginSwitchMode upgradeToUta ConvertExecute
		SmallAssetConvert confirmQuote executePurchase executeRedeem executeLPStake executeLPRedeem
		executePredictionBuy executePredictionSell placeEarnOrder placeAdvanceEarnOrder placeRwaOrder placeTokenOrder
		placeFixedTermOrder modifyEarnPosition redeemFixedTerm setFixedTermAutoInvest addLiquidity removeLiquidity
		reinvestLiquidity addMargin claimLiquidityInterest accountBorrow accountFixedBorrow renewFixedBorrow
		accountRepay accountNoConvertRepay quickRepayment postCryptoLoanCommonAdjustLtv postCryptoLoanFixedBorrow
		postCryptoLoanFixedBorrowOrderCancel postCryptoLoanFixedFullyRepay postCryptoLoanFixedRenew
		postCryptoLoanFixedRepayCollateral postCryptoLoanFixedSupply postCryptoLoanFixedSupplyOrderCancel
		postCryptoLoanFlexibleBorrow postCryptoLoanFlexibleRepay postCryptoLoanFlexibleRepayCollateral postAd updateAd
		removeAd markOrderAsPaid distributeAward`

	binanceWrites = `tool_execute spot.newOrder spot.deleteOrder spot.deleteOpenOrders spot.deleteOrderList
		spot.orderAmendKeepPriority spot.orderCancelReplace spot.orderOco spot.orderListOco spot.orderListOpo
		spot.orderListOpoco spot.orderListOto spot.orderListOtoco spot.sorOrder futures_usds.newOrder
		futures_usds.cancelOrder futures_usds.changeInitialLeverage futures_usds.changeMarginType
		futures_coin.newOrder margin.marginAccountCancelAllOpenOrdersOnASymbol convert.sendQuoteRequest
		wallet.userUniversalTransfer`

	okxWrites = `spot_place_order spot_amend_order spot_cancel_order spot_place_algo_order spot_amend_algo_order
		spot_cancel_algo_order spot_batch_orders spot_batch_amend spot_batch_cancel swap_place_order swap_cancel_order
		swap_close_position swap_set_leverage swap_batch_orders swap_batch_amend swap_batch_cancel
		swap_place_algo_order swap_place_move_stop_order swap_amend_algo_order swap_cancel_algo_orders
		futures_place_order futures_cancel_order futures_close_position futures_set_leverage futures_batch_orders
		futures_batch_amend futures_batch_cancel futures_place_algo_order futures_place_move_stop_order
		futures_amend_algo_order futures_cancel_algo_orders futures_amend_order option_place_order option_amend_order
		option_cancel_order option_batch_cancel option_place_algo_order option_amend_algo_order
		option_cancel_algo_orders account_transfer account_set_position_mode grid_create_order grid_stop_order
		dca_create_order dca_stop_order earn_savings_purchase earn_savings_redeem earn_set_lending_rate earn_auto_set
		onchain_earn_purchase onchain_earn_redeem onchain_earn_cancel dcd_subscribe dcd_redeem skills_download
		earn_fixed_purchase earn_fixed_redeem event_place_order event_amend_order event_cancel_order`
)

// decideAsHosted decides a call of a guarded server's tool, under the name that a host gives it.
func decideAsHosted(presetName, tool, arguments string) Decision {
	config := configure("intercept_servers: {b: " + presetName + "}")
	return Decide(config, Call{Tool: "mcp__b__" + hostSpelling(tool), Arguments: []byte(arguments)})
}

func TestNoWriteOfABrokerPasses(t *testing.T) {
	t.Parallel()
	for name, writes := range map[string]string{"bybit": bybitWrites, "binance": binanceWrites, "okx": okxWrites} {
		p, err := preset.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for tool := range strings.FieldsSeq(writes) {
			if DecideBy(p, Call{Tool: tool}).Pass || decideAsHosted(name, tool, "{}").Pass {
				t.Errorf("%s of %s would run for real", tool, name)
			}
		}
	}
}

func TestMarketReadsPassAndAccountReadsDoNot(t *testing.T) {
	for name, c := range map[string]struct{ market, account []string }{
		"bybit": {
			[]string{"getTickers", "getOrderbook", "getMarketKline", "getInstrumentsInfo"},
			[]string{"getWalletBalance", "getPositionInfo", "getOpenOrders", "getTransactionLog", "getFeeRate"},
		},
		"binance": {
			[]string{"spot.tickerPrice", "spot.ticker24hr", "spot.depth", "spot.klines", "spot.exchangeInfo"},
			[]string{"spot.getAccount", "spot.myTrades", "futures_usds.accountInformationV3", "wallet.depositAddress"},
		},
		"okx": {
			[]string{"market_filter", "market_filter_oi_change", "market_get_oi_history", "market_list_indicators"},
			[]string{"account_get_balance", "swap_get_positions"},
		},
	} {
		for _, tool := range slices.Concat(c.market, c.account) {
			if got := decideAsHosted(name, tool, "{}"); got.Pass != slices.Contains(c.market, tool) {
				t.Errorf("%s of %s gives %+v", tool, name, got)
			}
		}
	}
}

func TestABinanceOrderIsSimulatedUnderItsHostsSpelling(t *testing.T) {
	got := decideAsHosted("binance", "spot_newOrder",
		`{"symbol": "BTCUSDT", "side": "BUY", "type": "MARKET", "quoteOrderQty": 25}`)
	const want = `{"notional":"25","side":"BUY","symbol":"BTCUSDT"}`
	if got.Pass || got.Operation != preset.Order || string(got.Arguments) != want {
		t.Errorf("got %+v", got)
	}
}

func TestThePresetBlockPointsToPaperOrder(t *testing.T) {
	for _, tool := range []string{"place_order", "get_quote", "market_get_ticker", "createOrder", ""} {
		got := decideAsHosted("block", tool, "{}")
		if got.Pass || got.Operation != "" ||
			!strings.Contains(got.Reason, "attest's own paper_order") || strings.Contains(got.Reason, "spot order") {
			t.Errorf("%q gives %+v", tool, got)
		}
	}
}
