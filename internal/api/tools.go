package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/market"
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
		Params: ticketParams(),
	}, {
		Name: "get_quote", Role: Viewer, Tool: true,
		Description: "Get the live price (bid and ask) of a crypto coin. It comes from a real exchange, in USDT. " +
			"Use it for the current price, rate or market value of bitcoin, ether or any other coin, " +
			"and never guess one.",
		Params: []Param{
			{Name: "symbol", Type: Text, Required: true,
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
			{Name: "status", Type: Text, Choices: []string{"open", "filled", "cancelled"},
				Description: "Only orders with this status. The default is any."},
			{Name: "symbol", Type: Text, Description: "Only orders for this coin."},
			{Name: "limit", Type: Integer, Description: "How many to return: 20 by default, 500 at most."},
			{Name: "cursor", Type: Text, Description: "The next_cursor of the page before, to get older orders."},
		}, orderIDParams()...),
	}, {
		Name: "cancel_order", Role: Agent, Tool: true, Writes: true,
		Description: "Cancel an open paper order (limit, stop or take-profit). Any cash that it reserved is freed. " +
			"An order that has filled cannot be cancelled.",
		Params: orderIDParams(),
	}, {
		Name: "get_candles", Role: Viewer, Tool: true,
		Description: "Get a coin's price history as OHLCV candles. Finished candles only, oldest first, each as " +
			"[opening time, open, high, low, close, volume]. Use it for charts, trends, indicators and past prices.",
		Params: []Param{
			symbolParam(),
			{Name: "interval", Type: Text, Choices: market.Intervals(),
				Description: "The length of each candle. The default is 1h, or a replay's own."},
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
			{Name: "minutes", Type: Integer, Required: true, Description: "How far to go: 60 is an hour, 1440 a day."},
		},
	}}
}

func ticketParams() []Param {
	return []Param{
		symbolParam(),
		{Name: "side", Type: Text, Required: true, Choices: []string{"buy", "sell"},
			Description: "Either buy or sell."},
		{Name: "quantity", Type: Amount, Description: `Size in coins, such as 0.01. A sell may use "all".`},
		{Name: "notional", Type: Amount, Description: `Size in USDT (dollars): 500 for "$500 of BTC".`},
		{Name: "limit_price", Type: Amount, Description: "The worst price to accept, in USDT."},
		{Name: "time_in_force", Type: Text, Choices: []string{"ioc", "gtc"},
			Description: "gtc lets a limit order wait until it fills or is cancelled. " +
				"With ioc, the default, it fills now or is rejected."},
		{Name: "stop_price", Type: Amount,
			Description: "Makes a stop-market order that waits for this price: " +
				"below the market for a sell, above it for a buy."},
		{Name: "stop_loss", Type: Amount,
			Description: "On a buy: once it fills, sell it again if the price falls to this."},
		{Name: "take_profit", Type: Amount,
			Description: "On a buy: once it fills, sell it again if the price rises to this."},
		{Name: "note", Type: Text, Description: "Why you are trading, kept with the order. Cut at 500 characters."},
		{Name: "client_order_id", Type: Text,
			Description: "Your own id for this order, up to 128 characters. Sending it again never trades twice."},
		{Name: "dry_run", Type: Flag, Description: "True previews the order and stores nothing."},
	}
}

func symbolParam() Param {
	return Param{Name: "symbol", Type: Text, Required: true, Description: "The coin's ticker, such as BTC or ETH/USDT."}
}

func orderIDParams() []Param {
	return []Param{
		{Name: "order_id", Type: Text, Description: "The order_id that paper_order or get_orders gave."},
		{Name: "client_order_id", Type: Text, Description: "Your own id for the order, instead of order_id."},
	}
}
