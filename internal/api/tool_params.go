package api

import "slices"

func ticketParams() []Param {
	return slices.Concat([]Param{
		symbolParam(),
		{Name: "side", Type: Text, Required: true, Choices: []string{"buy", "sell"}, aliases: []string{"action"},
			Description: "Either buy or sell."},
		{Name: "quantity", Type: Amount, aliases: []string{"qty"},
			Description: `Size in coins, such as 0.01. A sell may use "all", or a share such as "50%".`},
		{Name: "notional", Type: Amount,
			Description: `Size in USDT (dollars): 500 for "$500 of BTC". A buy may use "all" for the free cash.`},
		{Name: "limit_price", Type: Amount, Description: "The worst price to accept, in USDT."},
		{Name: "time_in_force", Type: Text, Choices: []string{"ioc", "gtc"},
			Description: "gtc lets a limit order wait until it fills or is cancelled. " +
				"With ioc, the default, it fills now or is rejected."},
		{Name: "stop_price", Type: Amount,
			Description: "Makes a stop-market order that waits for this price: " +
				"below the market for a sell, above it for a buy."},
	}, exitParams("On a buy: once it fills, sell it again", "the fill"), []Param{
		{Name: "note", Type: Text, Description: "Why you are trading, kept with the order. Cut at 500 characters."},
		{Name: "client_order_id", Type: Text,
			Description: "Your own id for this order, up to 128 characters. Sending it again never trades twice."},
		{Name: "dry_run", Type: Flag, Description: "True previews the order and stores nothing."},
	})
}

// exitParams describes the exits by what they do, and by what a percentage is measured from.
func exitParams(sell, from string) []Param {
	return []Param{
		{Name: "stop_loss", Type: Amount,
			Description: sell + ` if the price falls to this. "5%" is that far below ` + from + "."},
		{Name: "take_profit", Type: Amount,
			Description: sell + ` if the price rises to this. "10%" is that far above ` + from + "."},
		{Name: "trail_pct", Type: Amount,
			Description: sell + " if the price falls this many percent from its highest since: 5 for 5%."},
	}
}

func cancelParams() []Param {
	return append(orderIDParams(),
		Param{Name: "all", Type: Flag, Description: "True cancels every open order, stop-losses included."},
		Param{Name: "symbol", Type: Text, aliases: []string{"ticker"},
			Description: "With all: only this coin's orders."},
	)
}

var listAliases = []string{"symbols", "ticker", "tickers"}

func symbolParam() Param {
	return Param{
		Name: "symbol", Type: Text, Required: true, aliases: []string{"ticker"},
		Description: "The coin's ticker, such as BTC or ETH/USDT.",
	}
}

func orderIDParams() []Param {
	return []Param{
		{Name: "order_id", Type: Text, Description: "The order_id that paper_order or get_orders gave."},
		{Name: "client_order_id", Type: Text, Description: "Your own id for the order, instead of order_id."},
	}
}
