package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
)

// newTwoCoinDesk also has ETH, at 10.
func newTwoCoinDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.price(eth, "10", "10")
	return d
}

func TestTheOwnersLimits(t *testing.T) {
	allow := func(symbols ...account.Symbol) func(*desk) {
		return func(d *desk) { d.Terms.AllowedSymbols = append([]account.Symbol{}, symbols...) }
	}
	allowMany := func(count int) func(*desk) {
		var symbols []account.Symbol
		for i := range count {
			symbols = append(symbols, account.SpotSymbol(fmt.Sprint("C", i+1)))
		}
		return allow(symbols...)
	}
	twoADay := func(later time.Duration) func(*desk) {
		return func(d *desk) {
			d.Terms.MaxOrdersPerDay, d.Now = 2, d.Now.Add(later)
			d.price(sol, "99", "100")
		}
	}
	capped := func(d *desk) { d.Terms.MaxPositionNotional = n("500") }
	exempt := func(d *desk) { d.Terms.MaxOrderNotional, d.Terms.MaxOrderExemptsSells = n("50"), true }
	const twoBuys = "buy 1; buy 1 limit=50 gtc"
	runChecks(t, newTwoCoinDesk, []check{
		{"an allowed coin", "", allow(eth, sol), "buy 1", "filled", ""},
		{"another coin", "", allow(eth), "buy 1", "symbol_not_allowed", "buying SOL. The account may buy ETH."},
		{"no coin", "", allow(), "buy 1", "symbol_not_allowed", "may buy no coin at present."},
		{"20 coins are named", "", allowMany(20), "buy 1", "symbol_not_allowed", "C20. Whatever"},
		{"21 are not", "", allowMany(21), "buy 1", "symbol_not_allowed", "C20, and the others"},
		{"any coin can be sold", "buy 1", allow(), "sell 1", "filled", ""},

		{"the day's last buy", "buy 2; sell 1", twoADay(0), "buy 1", "filled", ""},
		{"one more", twoBuys, twoADay(0), "buy 1", "too_many_orders_today", "today's count is 2"},
		{"a sell after it", twoBuys, twoADay(0), "sell 1", "filled", ""},
		{"a buy on the next day", twoBuys, twoADay(12 * time.Hour), "buy 1", "filled", ""},
		{"a clock turned back", twoBuys, twoADay(-day), "buy 1", "too_many_orders_today", ""},

		{"waiting buys count", "buy 5 limit=80 gtc", capped, "buy 1.01", "position_too_large",
			"waiting to be bought would come to 501.00"},
		{"but not another coin's", "buy 50 ETH limit=8 gtc", capped, "buy 5", "filled", ""},
		{"exempt sells", "buy 2", exempt, "sell 1", "filled", ""},
		{"do not exempt buys", "", exempt, "buy 1", "order_too_large", ""},
	})
}

func TestTheOtherChecksOfAnOrder(t *testing.T) {
	unpriced := func(d *desk) { delete(d.Prices.Quotes, eth) }
	premature := func(d *desk) { d.Prices.Premature = true }
	inLots := func(lot string) func(*desk) { return func(d *desk) { d.useBook(account.PairRules{Lot: n(lot)}) } }
	slipping := func(d *desk) { d.Terms.SlippageBps = n("100") }
	waiting := func(orders int) string { return strings.Repeat("buy 1 limit=1 gtc;", orders) }
	runChecks(t, newTwoCoinDesk, []check{
		{"a held coin has no price", "buy 1 ETH", unpriced, "buy 1", "risk_unknown", "ETH has no live price"},
		{"a sell needs none", "buy 1 ETH; buy 1", unpriced, "sell 1", "filled", ""},
		{"midnight is being looked up", "buy 1", premature, "buy 1", "risk_unknown", "midnight's prices"},

		{"exits on dust", "", inLots("0"), "buy usd=0.0000009 profit%=10", "invalid_order", "smallest quantity"},
		{"a percentage runs from the fill", "", slipping, "buy 1 loss%=1.5", "invalid_order", "stop_loss 99.485"},
		{"under one lot", "", inLots("0.1"), "buy 0.09", "below_minimum", "minimum is 0.1 SOL"},
		{"the size comes before the position", "buy 1", nil, "sell 30", "order_too_large", ""},
		{"even with none", "", nil, "sell 30", "order_too_large", ""},

		{"a share", "buy 1", nil, "sell 50%", "filled", ""},
		{"a share of dust", "buy 0.00000001", nil, "sell 50%", "invalid_order", "rounds down to nothing"},
		{"all of no cash", "buy 10", nil, "buy cash", "insufficient_cash", "which buys no SOL."},
		{"cash that is reserved", "buy 10 limit=50 gtc", nil, "buy 6", "insufficient_cash",
			"600.00 USDT with its fee, and 500.00 USDT is free to spend. Open buy orders reserve another 500.00"},

		{"the 200th order", waiting(199), nil, "buy 1 limit=1 gtc", "open", ""},
		{"two exits count as two", waiting(199), nil, "buy 1 loss=90 profit=110", "too_many_orders", "make 201"},
	})
}

func TestARefusalForNoPriceSaysWhatMayHelp(t *testing.T) {
	unlisted := func(symbol account.Symbol) account.Prices { return account.Prices{Unlisted: []account.Symbol{symbol}} }
	d, stocks := newDesk(t), newStocksDesk(t)
	d.says(d.RefuseUnquoted(sol, account.Prices{}).Reason, "try again shortly")
	d.says(d.RefuseUnquoted(sol, account.Prices{Lasting: true}).Reason, "Tell the owner")
	d.says(d.RefuseUnquoted(sol, unlisted(sol)).Reason, "--market stocks")
	d.says(stocks.RefuseUnquoted(acme, unlisted(acme)).Reason, "Check the ticker")
}
