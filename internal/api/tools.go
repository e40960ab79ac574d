package api

import (
	"time"

	"attest/internal/account"
)

// Instructions tells a model how to behave with attest's tools.
const Instructions = "attest keeps a paper trading account: spot crypto against USDT, live prices, no real money. " +
	"Its ledger is the only source of the account's figures. Call get_portfolio or get_pnl before you state " +
	"a balance, a holding or a profit; never estimate one or carry one over from earlier. Trade with paper_order, " +
	`and report a trade only if its status is "filled". If an order is rejected, pass on the reason ` +
	"and do not work around the owner's limits."

const (
	// MaxCandles is the most candles that one call returns.
	MaxCandles = 1000
	// MaxAdvance is the longest step of a replay's clock.
	MaxAdvance = 36_500 * 24 * time.Hour
)

// tools are the operations that a model calls.
func tools() []Operation {
	return []Operation{{
		Name: "paper_order", Role: Agent, Tool: true, Writes: true,
		IDArgument: "client_order_id", invalid: account.InvalidOrder,
		Description: "Buy or sell crypto on the paper trading account. The order is priced from a live exchange, " +
			"checked against the owner's risk limits and written to the ledger; no real money moves. " +
			"Spot only, against USDT. Give exactly one of quantity and notional. " +
			"Use it to trade, purchase, invest, close a position, or set a limit order, stop-loss or take-profit. " +
			`Only status "filled" is a trade: an "open" order is waiting, and a "rejected" one did nothing.`,
		Params:   ticketParams(),
		Unlisted: []Param{{Name: "type", aliases: []string{"order_type"}}, {Name: "order_group"}},
	}, {
		Name: "get_quote", Role: Viewer, Tool: true,
		Description: "Get the live price (bid and ask) of a crypto coin. It comes from a real exchange, in USDT. " +
			"Use it for the current price, rate or market value of bitcoin, ether or any other coin, " +
			"and never guess one.",
		Params: []Param{
			{Name: "symbol", Type: Text, Required: true, aliases: listAliases, isList: true,
				Description: "A ticker such as BTC, or up to 100 with commas: BTC,ETH,SOL."},
		},
	}, {
		Name: "get_portfolio", Role: Viewer, Tool: true,
		Description: "Get the paper account's balance, cash, equity and holdings. Also its positions at live prices, " +
			"net worth, recent trades with their notes, risk limits and status: " +
			"what do I own, how much money do I have. " +
			"This and get_pnl are the only source of the account's figures: call it instead of estimating.",
	}, {
		Name: "get_pnl", Role: Viewer, Tool: true,
		Description: "Get the paper account's profit and loss (P&L) and return. Realized and unrealized profit, " +
			`gains, losses, fees, trades and today's performance: the answer to "how am I doing". ` +
			"This and get_portfolio are the only source of the account's figures: call it instead of estimating.",
	}, {
		Name: "get_orders", Role: Viewer, Tool: true,
		Description: "List paper orders and trade history: open, filled, cancelled. " +
			"Newest first, each with its price, fee and note. " +
			"Use it to see whether a limit order, stop-loss or take-profit is still pending or has filled.",
		Params: append([]Param{
			{Name: "status", Type: Text, Choices: []string{"open", "filled", "cancelled", "closed"},
				Description: "Only orders with this status: closed is filled or cancelled. The default is any."},
			{Name: "symbol", Type: Text, aliases: listAliases, isList: true,
				Description: "Only orders for this coin, or these with commas."},
			{Name: "limit", Type: Integer, Description: "How many to return: 20 by default, 500 at most."},
			{Name: "cursor", Type: Text, Description: "The next_cursor of the page before, to get older orders."},
		}, orderIDParams()...),
	}, {
		Name: "cancel_order", Role: Agent, Tool: true, Writes: true,
		Description: "Cancel one open paper order (limit, stop or take-profit), or all. " +
			"Any cash that it reserved is freed. An order that has filled cannot be cancelled.",
		Params: cancelParams(), Unlisted: []Param{{Name: "order_id_or_group"}},
	}, {
		Name: "amend_order", Role: Agent, Tool: true, Writes: true, invalid: account.InvalidOrder,
		Description: "Change the price or size of an open paper order. Use it to move, raise, tighten or modify " +
			"a stop-loss, take-profit or limit order instead of placing another. It keeps its order_id and its " +
			"link to the other exit. A rejected change leaves the order as it was.",
		Params: append(orderIDParams(),
			Param{Name: "limit_price", Type: Amount, Description: "The new price of a limit order or take-profit."},
			Param{Name: "stop_price", Type: Amount, Description: "The new price of a stop order or stop-loss."},
			Param{Name: "quantity", Type: Amount, aliases: []string{"qty"}, Description: "The new size, in coins."},
		),
		// These two change nothing. They have to be the order's own.
		Unlisted: []Param{{Name: "symbol", aliases: []string{"ticker"}}, {Name: "side", aliases: []string{"action"}}},
	}, {
		Name: "set_exits", Role: Agent, Tool: true, Writes: true, invalid: account.InvalidOrder,
		Description: "Set a held coin's stop-loss, take-profit or trailing stop. It protects the whole position, " +
			"and replaces every open sell order for that coin, so give all the exits that you want. " +
			"When one fills, the other is cancelled.",
		Params: append([]Param{symbolParam()}, exitParams("Sell the position", "the present price")...),
	}, {
		Name: "get_candles", Role: Viewer, Tool: true,
		Description: "Get a coin's price history as OHLCV candles. Finished candles only, oldest first, each as " +
			"[opening time, open, high, low, close, volume]. Use it for charts, trends, indicators and past prices.",
		Params: []Param{
			symbolParam(),
			{Name: "interval", Type: Text, aliases: []string{"timeframe"},
				Description: "The length of each candle: 1m, 5m, 15m, 30m, 1h, 4h, 1d, " +
					"or a multiple such as 2h or 1w. The default is 1h, or a replay's own."},
			{Name: "limit", Type: Integer, Description: "How many candles: 30 by default, 1000 at most."},
			{Name: "from", Type: Text, Description: "Start at this time (RFC 3339) instead of returning the latest."},
			{Name: "to", Type: Text, Description: "Only candles that open before this time (RFC 3339)."},
		},
	}, {
		Name: "advance_time", Role: Agent, Tool: true, Writes: true, NeedsAgentClock: true,
		Description: "Move the clock of a replay (backtest) account forward. " +
			"Use it to wait, skip ahead or go to the next candle. Open orders settle on the way, " +
			"and the clock never goes back. It works only where the owner has allowed it, never on live prices.",
		Params: []Param{
			{Name: "minutes", Type: Integer, Required: true, orElse: []string{"hours", "days"},
				Description: "How far to go: 60 is an hour, 1440 a day."},
		},
		Unlisted: []Param{{Name: "hours"}, {Name: "days"}},
	}}
}
