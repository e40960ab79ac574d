package settings

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// maxAllowedSymbols bounds a list that is stored with every order.
const maxAllowedSymbols = 300

func limits() []Setting {
	return []Setting{
		{"max_order_notional", "1000", "Largest order, in USDT (USD for stocks)",
			positive("", func(s *Settings, n money.Amount) { s.Terms.MaxOrderNotional = n })},
		{"max_order_exempts_sells", "false", "Lets a sell of any size through max_order_notional",
			onOrOff(func(s *Settings, on bool) { s.Terms.MaxOrderExemptsSells = on })},
		{"max_position_notional", "", "Most USDT (USD for stocks) in one position, waiting orders included",
			optional(positive, "1e18", func(s *Settings, n money.Amount) { s.Terms.MaxPositionNotional = n })},
		{"max_leverage", "10", "Highest leverage of a perpetual's position",
			between("1", "1000", func(s *Settings, n money.Amount) { s.Terms.MaxLeverage = n })},
		{"allowed_symbols", "", "The only coins or stocks that may be bought",
			Value{List, fmt.Sprintf("a list of up to %d coins, or off", maxAllowedSymbols), storeAllowedSymbols}},
		{"max_orders_per_day", "", "Most buy orders that are accepted in one UTC day",
			optional(whole, "1e9", func(s *Settings, n money.Amount) { s.Terms.MaxOrdersPerDay = n.Int64() })},
		{"max_daily_loss", "500", "Loss in one UTC day, in USDT (USD for stocks), that trips the kill switch",
			positive("", func(s *Settings, n money.Amount) { s.Terms.MaxDailyLoss = n })},
		{"day_start", "midnight",
			"Whether the day's loss is measured from the equity at midnight UTC or at the day's first order",
			oneOf([]string{string(account.AtMidnight), string(account.AtFirstOrder)},
				func(s *Settings, start string) { s.Terms.DayStart = account.DayBasis(start) })},
		{"max_drawdown_pct", "",
			"Fall from the run's highest equity, in percent, that trips the kill switch until the owner lifts it",
			optional(percentage, "100", func(s *Settings, n money.Amount) { s.Terms.MaxDrawdownPct = n })},
	}
}

// optional makes a limit that "off" turns off, which is how one account is freed of a limit for all.
func optional(kind func(high string, set setAmount) Value, high string, set setAmount) Value {
	value := kind(high, set)
	return Value{value.Kind, value.Range + ", or off", func(s *Settings, node *yaml.Node) error {
		if isOff(node.Value) {
			set(s, money.Zero)
			return nil
		}
		return value.store(s, node)
	}}
}

// storeAllowedSymbols keeps what it can read of a faulty list. Falling back on the default
// would allow everything. Each item is read both as a coin and as a stock.
func storeAllowedSymbols(s *Settings, node *yaml.Node) error {
	if isOff(node.Value) || node.Kind == yaml.SequenceNode && len(node.Content) == 0 {
		s.Terms.AllowedSymbols, s.allowedStocks = nil, nil
		return nil
	}
	coins, stocks, listed := []account.Symbol{}, []account.Symbol{}, words(node)
	var problem error
	if node.Kind == yaml.MappingNode || len(listed) == 0 {
		listed, problem = nil, caveat("is not a list of coins, so none may be bought")
	}
	add := func(allowed *[]account.Symbol, symbol account.Symbol) {
		switch {
		case symbol == "" || slices.Contains(*allowed, symbol):
		case len(*allowed) == maxAllowedSymbols:
			problem = caveat(fmt.Sprintf("is over the limit, so only its first %d coins are allowed", len(*allowed)))
		default:
			*allowed = append(*allowed, symbol)
		}
	}
	for _, word := range listed {
		coin, err := market.ParseCoin(word)
		stock, _ := market.ParseSymbolOf(account.Stocks, word)
		if err != nil && stock == "" {
			problem = caveat(fmt.Sprintf("has an item that allows nothing: %v", err))
		}
		add(&coins, coin)
		add(&stocks, stock)
	}
	s.Terms.AllowedSymbols, s.allowedStocks = coins, stocks
	return problem
}
