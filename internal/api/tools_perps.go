package api

// This file has what a perps account's tools say differently.

const perpsInstructions = conduct + "attest keeps the account: USDT perpetual futures, long or short, " +
	"at live prices. A position has isolated margin, pays or earns funding, " +
	"and loses that margin at its liquidation_price."

func perpsWording() map[string]rewording {
	return map[string]rewording{
		"paper_order": {
			"Buy or sell crypto perpetuals on paper, long or short. No real money moves. " +
				"A coin has one net position: an order against it closes it, and past zero flips it. " +
				"Give quantity or notional. " +
				`Only status "filled" is a trade: "open" is waiting, "rejected" did nothing.`,
			map[string]string{
				"side":        "long is buy, short is sell. Sell to close a long, buy to close a short.",
				"quantity":    `In coins. "all" or "50%" only closes.`,
				"notional":    "The order's size in USDT, not its margin: 500 at 5x takes 100 of cash.",
				"stop_loss":   `When opening. A price, or "5%" of price against you.`,
				"take_profit": `When opening. A price, or "10%" of price in your favour.`,
				"trail_pct":   "When opening. A trailing stop: 5 for 5%.",
			},
		},
		"get_quote": {description: "Get the live price (bid, ask and mark) of a perpetual. " +
			"In USDT, with the coming funding rate. Never guess a price or rate."},
		"get_portfolio": {description: "Get the paper account's balance, cash, equity and holdings. " +
			"Each position has its side, leverage, margin and liquidation price. Also recent trades and risk limits. " +
			"Call it instead of estimating."},
		"get_pnl": {description: "Get the paper account's profit and loss (P&L) and return. " +
			"Realized and unrealized, fees, funding and today's performance: how am I doing. " +
			"Call it instead of estimating."},
		"set_exits": {
			"Set the stop-loss, take-profit or trailing stop of a coin's long or short. It covers the whole position " +
				"and replaces its open closing orders, so give all the exits that you want. " +
				"When one fills, the other is cancelled.",
			map[string]string{
				"stop_loss":   `A price, or "5%" from the market, against you.`,
				"take_profit": `A price, or "10%" from the market, in your favour.`,
			},
		},
	}
}
