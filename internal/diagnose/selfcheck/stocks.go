package selfcheck

import "time"

// openStocks makes the account a stocks account without costs, at 10:00 in New York with AAPL at 200.
func openStocks(s *script, settings ...string) {
	s.Frictionless(append(settings, "market: stocks")...)
	s.Wait(3 * time.Hour)
	s.PriceStock("AAPL", "200", "200")
}

// closeMarket lets the session end with AAPL at 200.
func closeMarket(s *script) {
	s.CloseStock("AAPL", "200")
	s.WaitForClose()
	s.Wait(time.Hour)
}

// reopenAt lets the next session's first minutes pass with AAPL at a price, and returns their date.
func reopenAt(s *script, price string) time.Time {
	opens := s.WaitForOpen()
	s.StockMinute("AAPL", opens, price)
	s.Wait(2 * time.Minute)
	s.PriceStock("AAPL", price, price)
	return opens
}

func stocks() []check {
	return []check{
		{"stocks: an order sent while the market is closed fills at the next open", func(s *script) {
			openStocks(s)
			closeMarket(s)
			s.Buy("AAPL", `"quantity": 2`).Has("status=open market_open=false trades_at=2026-03-03T14:30:00Z")
			reopenAt(s, "205")
			s.Portfolio().Has("currency=USD cash=9590 positions.0.quantity=2")
		}},
		{"stocks: a day order lapses at the close, and a stop that the night jumps fills at the open", func(s *script) {
			openStocks(s)
			s.Buy("AAPL", `"quantity": 1, "stop_loss": 190`)
			s.Buy("AAPL", `"quantity": 1, "limit_price": 185, "time_in_force": "day"`).Has("status=open")
			closeMarket(s)
			reopenAt(s, "180")
			s.Portfolio().Has("positions.#=0 open_orders.#=0 cash=9980")
		}},
		{"stocks: a split rescales the shares and their stop, and is no loss", func(s *script) {
			openStocks(s, "max_daily_loss: 100")
			s.Buy("AAPL", `"quantity": 10, "stop_loss": 180`)
			closeMarket(s)
			s.Stocks.AddSplit("AAPL", reopenAt(s, "50"), 4, 1)
			s.Portfolio().
				Has("positions.0.quantity=40 open_orders.0.stop_price=45 equity=10000 kill_switch.tripped=false")
			s.Do("verify", "").Has("ok=true")
		}},
		{"stocks: a dividend is credited once, on its ex-date", func(s *script) {
			openStocks(s)
			s.Buy("AAPL", `"quantity": 10`)
			closeMarket(s)
			s.Stocks.AddDividend("AAPL", reopenAt(s, "199"), "1")
			for range 2 {
				s.Do("get_pnl", "").Has("dividends=10 total_pnl=0")
				s.Must(s.Restart())
			}
		}},
		{"guard: Alpaca's stock order is simulated, but not outside the hours or as a coin's", func(s *script) {
			openStocks(s, "intercept_servers: {broker: alpaca}")
			const tool, buy = "mcp__broker__place_stock_order", `"side": "buy", "qty": "1", "symbol": `
			callGuarded(s, tool, buy+`"AAPL", "extended_hours": true`).Rejected("blocked")
			callGuarded(s, "mcp__broker__place_crypto_order", buy+`"BTC/USD"`).Rejected("blocked")
			callGuarded(s, tool, buy+`"AAPL"`).Filled("symbol=AAPL cash=9800")
			callGuarded(s, "mcp__broker__close_all_positions", "").Filled("sells.0.cash=10000")
		}},
	}
}
