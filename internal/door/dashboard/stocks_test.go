package dashboard_test

import (
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

// aSessionAt goes to an hour after the next open, at which BRK.B trades at a price and SPY stands still.
func aSessionAt(s *sandbox.Script, price string) (opens time.Time) {
	opens = s.WaitForOpen()
	for ticker, price := range map[string]string{"BRK.B": price, "SPY": "500"} {
		s.StockMinute(ticker, opens, price)
		s.PriceStock(ticker, price, price)
	}
	s.Wait(time.Hour)
	return opens
}

func TestThePageOfAStocksAccount(t *testing.T) {
	t.Parallel()
	b := browser{t, openWindow(t)}
	play(t, func(s *sandbox.Script) {
		s.Frictionless("market: stocks", "max_position_notional: 9000", "allowed_symbols: BRK.B")
		aSessionAt(s, "400")
		s.Buy("BRK.B", `"quantity": 10`).Filled("")
		opens := aSessionAt(s, "100")
		s.Stocks.AddSplit("BRK.B", opens, 4, 1)
		s.Stocks.AddDividend("BRK.B", opens, "0.5")
		s.Sell("BRK.B", `"quantity": 1`).Filled("")
		defer b.visitAsOwner(s, "")()
		b.shows("identity", "US stocks", "Market open until 3 Mar, 21:00 UTC")
		b.mentions("last close", 0)

		s.WaitForClose()
		s.Sell("BRK.B", `"quantity": 2`).Has("status=open")
		s.Buy("BRK.B", `"quantity": 1, "limit_price": 90, "time_in_force": "day"`).Has("status=open")
		expectStocks := func() {
			b.shows("identity", "Market closed until 4 Mar, 14:30 UTC")
			b.shows("figures", "Holding SPY", "dividends 20.00", "in stocks")
			b.shows("positions", "Shares", "the marks are the last close")
			b.shows("orders", "trades at 4 Mar, 14:30 UTC", "can trade from 4 Mar, 14:30", "Lapses at 4 Mar, 21:00 UTC")
			b.holds(`/1 share of BRK.B.*dividend of 0.5 USD a share on 40 shares.*4 for 1: 10 shares became 40.*` +
				`10 shares of BRK.B at 400.00 4,000.00 USD/s.test(trades.innerText)`)
			b.shows("risk", "Most in one stock", "Stocks allowed")
			b.shows("coins", "Dividends", "20.00")
			b.holds(`!/usdt|coin/i.test(document.body.innerText)`)
			b.fitsAPhone()
		}
		b.comeBack()
		expectStocks()
		b.openSaved(snapshotOf(t, s, ""))
		expectStocks()

		s.Stocks.Fail(true)
		aSessionAt(s, "100")
		b.openSaved(snapshotOf(t, s, ""))
		b.shows("notices", "No live price for BRK.B")
	})
}
