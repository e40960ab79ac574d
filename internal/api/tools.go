package api

import (
	"time"

	"attest/internal/account"
)

// Instructions tells a model how to behave with a spot account's tools.
const Instructions = conduct + "attest keeps the account: spot crypto against USDT, at live prices."

// Codex cuts the instructions at about 250 characters, so the two rules that matter most come first.
const conduct = "A paper trading account, with no real money. " +
	"Call get_portfolio or get_pnl before you state a balance, holding or profit; never estimate or reuse one. " +
	`Trade with paper_order, and report a trade only if its status is "filled". ` +
	"If an order is rejected, pass on the reason and do not work around the owner's limits. "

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
		Description: "Buy or sell crypto on the paper trading account. It is priced live, risk-checked and " +
			"booked; no real money moves. Use it to trade, invest in bitcoin or any coin, or close a position. " +
			`Give quantity or notional. Only status "filled" is a trade: "open" is waiting, "rejected" did nothing.`,
		Params: ticketParams(), PerpsOnly: marginParams(),
		Unlisted: []Param{
			{Name: "type", aliases: []string{"order_type"}}, {Name: "order_group"},
			{Name: OKXContracts}, {Name: LeverageAsSet}, {Name: ClosePosition}, {Name: CancelLeftovers},
			{Name: TrailsByPct},
		},
	}, {
		Name: "get_quote", Role: Viewer, Tool: true,
		Description: "Get the live price (bid and ask) of a crypto coin. In USDT. Never guess a price or rate.",
		Params: []Param{
			{Name: "symbol", Type: Text, Required: true, aliases: listAliases, isList: true,
				Description: "BTC, or up to 100: BTC,ETH."},
		},
	}, {
		Name: "get_portfolio", Role: Viewer, Tool: true,
		Description: "Get the paper account's balance, cash, equity and holdings. Also recent trades and " +
			"risk limits: what do I own, how much money do I have. Call it instead of estimating.",
	}, {
		Name: "get_pnl", Role: Viewer, Tool: true,
		Description: "Get the paper account's profit and loss (P&L) and return. Realized and unrealized profit, " +
			"gains, losses, fees and today's performance: how am I doing. Call it instead of estimating.",
	}, {
		Name: "get_orders", Role: Viewer, Tool: true,
		Description: "List paper orders and trade history: open, filled, cancelled. " +
			"Newest first. It shows whether an order is still pending.",
		Params: append([]Param{
			{Name: "status", Type: Text, Choices: []string{"open", "filled", "cancelled", "closed"},
				Description: "closed is filled or cancelled."},
			{Name: "symbol", Type: Text, aliases: listAliases, isList: true,
				Description: "Only these coins: BTC,ETH."},
			{Name: "limit", Type: Integer, Description: "Default 20, at most 500."},
			{Name: "cursor", Type: Text, Description: "A next_cursor, for older ones."},
		}, orderIDParams()...),
	}, {
		Name: "cancel_order", Role: Agent, Tool: true, Writes: true,
		Description: "Cancel one open paper order (limit, stop or take-profit), or all.",
		Params:      cancelParams(), Unlisted: []Param{{Name: "order_id_or_group"}},
	}, {
		Name: "amend_order", Role: Agent, Tool: true, Writes: true, invalid: account.InvalidOrder,
		Description: "Change the price or size of an open paper order. " +
			"Use it to move or modify a stop-loss, take-profit or limit order instead of placing another.",
		Params: append(orderIDParams(),
			Param{Name: "limit_price", Type: Amount, Description: "For a limit or take-profit."},
			Param{Name: "stop_price", Type: Amount, Description: "For a stop or stop-loss."},
			Param{Name: "quantity", Type: Amount, aliases: []string{"qty"}, Description: "In coins."},
		),
		// The first two change nothing. They have to be the order's own.
		Unlisted: []Param{
			{Name: "symbol", aliases: []string{"ticker"}}, {Name: "side", aliases: []string{"action"}},
			{Name: OKXContracts}, {Name: OnlyIfClosing},
		},
	}, {
		Name: "set_exits", Role: Agent, Tool: true, Writes: true, invalid: account.InvalidOrder,
		Description: "Set a held coin's stop-loss, take-profit or trailing stop. It covers the whole position " +
			"and replaces the coin's open sell orders, so give all the exits that you want. " +
			"When one fills, the other is cancelled.",
		Params: append([]Param{symbolParam()}, exitParams("", "market")...),
	}, {
		Name: "get_candles", Role: Viewer, Tool: true,
		Description: "Get a coin's price history as OHLCV candles. For charts and trends. " +
			"Finished ones, oldest first: [opening time, open, high, low, close, volume].",
		Params: []Param{
			symbolParam(),
			{Name: "interval", Type: Text, aliases: []string{"timeframe"},
				Description: "Such as 1m, 15m, 1h (default), 4h, 1d."},
			{Name: "limit", Type: Integer, Description: "Default 30, at most 1000."},
			{Name: "from", Type: Text, Description: "Start time (RFC 3339)."},
			{Name: "to", Type: Text, Description: "End time, exclusive."},
		},
		// A download lists the sources, and then asks one of them for page after page.
		Unlisted: []Param{{Name: "source"}, {Name: "list_sources"}, {Name: "market"}, {Name: "funding"}},
	}, {
		Name: "advance_time", Role: Agent, Tool: true, Writes: true, NeedsAgentClock: true,
		Description: "Move the clock of a replay (backtest) account forward. " +
			"Use it to wait or skip ahead. Open orders settle on the way.",
		Params: []Param{
			{Name: "minutes", Type: Integer, Required: true, orElse: []string{"hours", "days"},
				Description: "1440 is a day."},
		},
		Unlisted: []Param{{Name: "hours"}, {Name: "days"}},
	}}
}
