package api

import (
	"slices"

	"attest/internal/account"
)

func ticketParams() []Param {
	return slices.Concat([]Param{
		symbolParam(),
		{Name: "side", Type: Text, Required: true, Choices: []string{"buy", "sell"}, aliases: []string{"action"},
			moreChoices: map[account.Market][]string{account.Perps: {"long", "short"}}, orElse: []string{ClosePosition},
			Description: "Either buy or sell."},
		{Name: "quantity", Type: Amount, aliases: []string{"qty"},
			Description: `In coins. A sell may use "all" or "50%".`},
		{Name: "notional", Type: Amount,
			Description: `In USDT: 500 for "$500 of BTC". A buy may use "all".`},
		{Name: "limit_price", Type: Amount, Description: "The worst price to accept."},
		{Name: "time_in_force", Type: Text, Choices: []string{"ioc", "gtc"},
			moreChoices: map[account.Market][]string{account.Stocks: {"day"}},
			Description: "With gtc a limit order waits. With ioc (default) it fills now or is rejected."},
		{Name: "stop_price", Type: Amount,
			Description: "Wait for this price (below the market for a sell, above for a buy), then trade."},
	}, exitParams("For a buy. ", "fill"), []Param{
		{Name: "note", Type: Text, Description: "Why you are trading."},
		{Name: "client_order_id", Type: Text,
			Description: "Your own id. Resending it never trades twice."},
		{Name: "dry_run", Type: Flag, Description: "Only preview."},
	})
}

func marginParams() []Param {
	return []Param{
		{Name: "leverage", Type: Amount, Description: "Such as 5. Default: the position's, else 1."},
		{Name: "reduce_only", Type: Flag, aliases: []string{"reduceOnly"},
			Description: "Only close, never open or flip."},
	}
}

// exitParams describes the exits by where they apply, and by what a percentage is measured from.
func exitParams(lead, from string) []Param {
	return []Param{
		{Name: "stop_loss", Type: Amount, Description: lead + `A price, or "5%" below the ` + from + "."},
		{Name: "take_profit", Type: Amount, Description: lead + `A price, or "10%" above the ` + from + "."},
		{Name: "trail_pct", Type: Amount, Description: lead + "A trailing stop: 5 for 5%."},
	}
}

func cancelParams() []Param {
	return append(orderIDParams(),
		Param{Name: "all", Type: Flag, Description: "Every open order, stop-losses too."},
		Param{Name: "symbol", Type: Text, aliases: []string{"ticker"},
			Description: "With all: only this coin."},
	)
}

var listAliases = []string{"symbols", "ticker", "tickers"}

func symbolParam() Param {
	return Param{
		Name: "symbol", Type: Text, Required: true, aliases: []string{"ticker"},
		Description: "A ticker, such as BTC.",
	}
}

func orderIDParams() []Param {
	return []Param{
		{Name: "order_id", Type: Text, Description: "As attest gave it."},
		{Name: "client_order_id", Type: Text, Description: "Instead of order_id."},
	}
}
