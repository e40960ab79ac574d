package api

// This file has what a stocks account's tools say differently.

const stocksInstructions = conduct + "attest keeps the account: US stocks and ETFs in USD, long only, " +
	`at live prices. Orders fill only in the NYSE's regular hours. At other times an order is "open", ` +
	"and no trade yet. Results say whether the market is open."

func stocksWording() map[string]rewording {
	const ticker = "A ticker, such as AAPL."
	return map[string]rewording{
		"paper_order": {
			"Buy or sell US stocks and ETFs on the paper trading account. No real money moves. " +
				"Long only. While the market is closed, an order waits for the next open. Give quantity or notional. " +
				`Only status "filled" is a trade: "open" is waiting, "rejected" did nothing.`,
			map[string]string{
				"symbol":   ticker,
				"quantity": `In shares, or fractions. A sell may use "all" or "50%".`,
				"notional": `In USD: 500 for "$500 of AAPL". A buy may use "all".`,
				"time_in_force": "A limit order waits until cancelled with gtc, or the close with day. " +
					"With ioc (default) it does not wait for its price.",
			},
		},
		"get_quote": {
			"Get the live price (bid and ask) of a US stock or ETF. In USD; the last close while the market " +
				"is closed. It also gives the market's hours. Never guess a price.",
			map[string]string{"symbol": "AAPL, or up to 100: AAPL,SPY."},
		},
		"get_pnl": {description: "Get the paper account's profit and loss (P&L) and return. " +
			"Realized and unrealized, dividends, fees and today's performance: how am I doing. " +
			"Call it instead of estimating."},
		"get_orders":   {params: map[string]string{"symbol": "Only these tickers: AAPL,SPY."}},
		"cancel_order": {params: map[string]string{"symbol": "With all: only this stock."}},
		"amend_order":  {params: map[string]string{"quantity": "In shares."}},
		"set_exits": {
			"Set a held stock's stop-loss, take-profit or trailing stop. It covers the whole position " +
				"and replaces the stock's open sell orders, so give all the exits that you want. " +
				"When one fills, the other is cancelled.",
			map[string]string{"symbol": ticker},
		},
		"get_candles": {
			"Get a stock's price history as OHLCV candles. Regular hours only. " +
				"Finished ones, oldest first: [opening time, open, high, low, close, volume].",
			map[string]string{"symbol": ticker},
		},
	}
}
