package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
)

// playStocks starts at 07:00 in New York on Monday, March 2. AAPL closed on Friday at 200.
func playStocks(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		s.PriceStock("AAPL", "200", "200")
		s.CloseStock("AAPL", "200")
		s.Do("create_account", `"name": "shares", "market": "stocks"`).Says("summary", "10,000.00 USD.")
		s.Who.Account = "shares"
		scenario(s)
		s.Do("verify", "").Has("ok=true")
	}))
}

// openAt moves the clock past the first minute of the next session, in which AAPL trades at a price.
func openAt(s *sandbox.Script, price string) {
	s.StockMinute("AAPL", s.WaitForOpen(), price)
	s.PriceStock("AAPL", price, price)
	s.Wait(70 * time.Second)
}

func TestAnOrderForAClosedMarketSaysWhenItTrades(t *testing.T) {
	playStocks(t, func(s *sandbox.Script) {
		s.Do("get_quote", `"symbol": "$aapl"`).Has("bid=200 price_basis=last_close currency=USD").
			Has("market_open=false next_open=2026-03-02T14:30:00Z next_close=absent")
		s.Buy("AAPL", `"notional": 500, "dry_run": true`).Says("summary", "will trade at the next open")
		s.Buy("AAPL", `"quantity": "2 shares"`).Has("status=open reserved_cash=400 trades_at=2026-03-02T14:30:00Z").
			Says("summary", "will trade at the next open, 2026-03-02T14:30:00Z")
		s.Do("amend_order", `"order_id": 1, "quantity": 3`).Has("reserved_cash=600").Says("summary", "next open")
		s.Buy("AAPL", `"quantity": 1, "limit_price": 190, "time_in_force": "day"`).
			Has("status=open expires_at=2026-03-02T21:00:00Z")

		openAt(s, "205")
		s.Portfolio().Has("cash=9385 open_orders.#=1 market_open=true next_close=2026-03-02T21:00:00Z").
			Has("next_open=absent positions.0.price_basis=absent")
		s.CloseStock("AAPL", "205")
		s.WaitForClose()
		s.Wait(3 * time.Minute)
		s.Do("get_orders", `"order_id": 2`).Has("orders.0.status=cancelled orders.0.expires_at=absent")
	})
}

func TestADayOrderLapsesAtTheCloseThoughAnotherStockWasJustBought(t *testing.T) {
	playStocks(t, func(s *sandbox.Script) {
		s.PriceStock("F", "10", "10")
		openAt(s, "200")
		s.Buy("AAPL", `"quantity": 1, "limit_price": 190, "time_in_force": "day"`).Has("reserved_cash=190")
		s.Wait(6*time.Hour + 28*time.Minute + 20*time.Second)
		s.Buy("F", `"quantity": 1`).Has("status=filled time=2026-03-02T20:59:30Z")
		s.CloseStock("AAPL", "200")
		s.Wait(45 * time.Second)
		s.Portfolio().Has("reserved_cash=0 open_orders.#=0")
	})
}

func TestAnOrderThatCannotBePaidAtTheOpenIsCancelled(t *testing.T) {
	playStocks(t, func(s *sandbox.Script) {
		s.Buy("AAPL", `"quantity": 50`).Has("status=open reserved_cash=10000")
		openAt(s, "201")
		s.Portfolio().Has("cash=10000 reserved_cash=0 positions.#=0 open_orders.#=0")
	})
}

func TestNoResultOfAStocksAccountSpeaksOfCrypto(t *testing.T) {
	playStocks(t, func(s *sandbox.Script) {
		openAt(s, "200")
		for _, call := range [][2]string{
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": 2, "stop_loss": "5%"`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": 2, "stop_loss": "5%"`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": 20`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": 1, "notional": 5`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": "$5"`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "notional": "50%"`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": "all"`},
			{"paper_order", `"symbol": "AAPL", "side": "buy"`},
			{"paper_order", `"symbol": "AAPL", "side": "sell", "quantity": 3`},
			{"paper_order", `"symbol": "AAPL", "side": "short", "quantity": 3`},
			{"paper_order", `"symbol": "AAPL", "side": "buy", "quantity": 1, "leverage": 2`},
			{"paper_order", `"symbol": "MSFT", "side": "sell", "quantity": 3`},
			{"set_exits", `"symbol": "MSFT", "stop_loss": 1`},
			{"set_exits", `"symbol": "AAPL", "trail_pct": 3`},
			{"amend_order", `"order_id": 3, "quantity": "$5"`},
			{"get_quote", `"symbol": "AAPL, MSFT"`},
			{"get_quote", `"symbol": ","`},
			{"get_quote", ""},
			{"paper_order", `"side": "buy", "quantity": 1`},
			{"get_candles", `"symbol": "AAPL"`},
			{"get_orders", `"symbol": "?"`},
			{"cancel_order", `"all": true`},
			{"get_portfolio", ""},
			{"get_pnl", ""},
			{"write_off", `"symbol": "MSFT"`},
			{"write_off", `"symbol": "AAPL"`},
			{"reset", ""},
		} {
			text := string(s.Do(call[0], call[1]).JSON)
			for _, word := range []string{"USDT", "coin", "BTC", "perps"} {
				s.Expect(!strings.Contains(text, word), "%s says %q: %s", call, word, text)
			}
		}
	})
}

func TestATickerIsAStockOnlyOnAStocksAccount(t *testing.T) {
	playStocks(t, func(s *sandbox.Script) {
		s.Settings("slippage_bps: 0")
		s.Price("BTC", "50000", "50000")
		s.PriceStock("BTC", "40", "40")
		s.PriceStock("BRK.B", "450", "450")
		openAt(s, "200")
		s.Buy("BTC", `"quantity": 1`).Filled("symbol=BTC price=40 fee=0")
		s.Buy("brk-b", `"quantity": 1`).Filled("symbol=BRK.B")
		s.Sell("BRK.B", `"quantity": 1`).Filled("")
		s.Buy("BTC/USDT", `"quantity": 1`).Rejected("unsupported_symbol")
		s.Settings("slippage_bps: 0", "fee_bps: 10")
		s.Sell("BTC", `"quantity": "all"`).Filled("fee=0.04")

		s.Who.Account = ""
		refused := s.Buy("AAPL", `"quantity": 1`).Rejected("no_quote").Says("reason", "--market stocks")
		s.Expect(!strings.Contains(refused.Field("reason"), "shortly"), "%s", refused.JSON)
		refused.Has("market_open=absent currency=absent")
		s.Buy("BRK.B", `"quantity": 1`).Rejected("unsupported_symbol").Says("reason", "--market stocks")
	})
}

func TestAReplayOfStocksAnswersEveryTool(t *testing.T) {
	file := filepath.Join(t.TempDir(), "acme.csv")
	must(t, os.WriteFile(file, []byte("date,open,high,low,close,volume\n"+
		"2025-03-06,50,52,49,51,900\n2025-03-07,52,54,51,53,900\n2025-03-10,53,55,52,54,900\n"), 0o600))
	playStocks(t, func(s *sandbox.Script) {
		_, rejection, err := s.Service.CreateReplay(t.Context(), service.NewReplay{
			Name: "past", Market: "stocks", AgentClock: true, Files: []service.ReplayFile{{Coin: "ACME", Path: file}},
		})
		s.Expect(rejection == nil && err == nil, "%v, %v", rejection, err)
		s.Who.Account = "past"
		s.Do("get_quote", `"symbol": "ACME"`).Has("bid=51 price_basis=last_close next_open=2025-03-07T14:30:00Z")
		s.Do("get_candles", `"symbol": "ACME", "interval": "1d"`).Has("candles.#=1")
		s.Buy("ACME", `"quantity": 2`).Has("status=open")
		s.Do("advance_time", `"days": 2`).Has("orders.0.price=52 next_open=2025-03-10T13:30:00Z")
		s.Portfolio().Has("equity=10002")
		s.Do("advance_time", `"days": 2`).Has("finished=true")
		s.Sell("ACME", `"quantity": 1`).Has("status=open").Says("warnings", "will never fill")
	})
}
