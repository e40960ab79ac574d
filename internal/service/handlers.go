package service

import "context"

// A handler carries out one operation of the api's table. A refusal is a reply, and an error a fault.
type handler func(context.Context, call) (reply, error)

var handlers = map[string]handler{
	"paper_order":   inBrokersTerms(placeOrder),
	"get_quote":     getQuote,
	"get_portfolio": getPortfolio,
	"get_pnl":       getPnL,
	"get_orders":    listOrders,
	"cancel_order":  cancelOrder,
	"amend_order":   inBrokersTerms(amendOrder),
	"set_exits":     setExits,
	"get_candles":   getCandles,
	"advance_time":  advanceBy(readSkip),

	"check_claims": checkClaims,
	"list_tools":   listTools,

	"set_leverage": setLeverage,
	"get_leverage": getLeverage,

	"get_clock":           getClock,
	"close_all_positions": closeAllPositions,

	"force_cancel":   cancelOrder,
	"advance":        advanceBy(readSeconds),
	"resume":         resume,
	"reset":          reset,
	"write_off":      writeOff,
	"create_account": createAccount,
	"list_accounts":  listAccounts,

	"verify":       verify,
	"read_journal": readJournal,
	"report":       reportOne,
	"report_all":   reportAll,
	"overview":     overview,

	"create_token": createToken,
	"list_tokens":  listTokens,
	"revoke_token": revokeToken,
}
