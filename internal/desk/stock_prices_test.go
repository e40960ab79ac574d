package desk_test

import (
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

// holdingApple plays a scenario from 10:00 in New York on a Friday, with ten shares of AAPL bought at 200.
func holdingApple(t *testing.T, exits string, scenario func(*sandbox.Script)) {
	t.Helper()
	for _, cache := range []string{"0", "2"} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("market: stocks", "quote_cache_seconds: "+cache)
			s.Wait(4*24*time.Hour + 3*time.Hour)
			s.PriceStock("AAPL", "200", "200")
			s.Buy("AAPL", `"quantity": 10`+exits).Filled("price=200")
			s.Wait(5 * time.Second)
			scenario(s)
			s.Do("verify", "").Has("ok=true")
		})
	}
}

func TestAWeekendIsMarkedAtTheLastCloseAndHasNoPnL(t *testing.T) {
	holdingApple(t, `, "stop_loss": 190`, func(s *sandbox.Script) {
		s.CloseStock("AAPL", "204")
		bell := s.WaitForClose()
		s.StockMinute("AAPL", bell.Add(time.Hour), "170")
		s.PriceStock("AAPL", "170", "171")
		s.Wait(20 * time.Hour)
		s.Portfolio().Has("equity=10040 positions.0.price_basis=last_close market_open=false")
		s.Do("get_pnl", "").Has("today.pnl=0")
		s.Buy("AAPL", `"notional": 420`).Has("status=open")

		asked := s.Stocks.Requests()
		s.Wait(time.Hour)
		s.Do("get_orders", "")
		s.Expect(s.Stocks.Requests() == asked+1, "%d requests for one close", s.Stocks.Requests()-asked)

		s.StockMinute("AAPL", s.WaitForOpen(), "210")
		s.PriceStock("AAPL", "211", "211")
		s.Wait(70 * time.Second)
		s.Portfolio().Has("positions.0.quantity=12 cash=7580")
	})
}

func TestASplitDuringDowntimeComesBeforeItsBars(t *testing.T) {
	holdingApple(t, `, "stop_loss": 190`, func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		monday := s.WaitForOpen()
		s.Stocks.AddSplit("AAPL", monday, 4, 1)
		s.StockMinute("AAPL", monday, "50")
		s.CloseStock("AAPL", "50")
		tuesday := s.WaitForOpen()
		s.Stocks.AddDividend("AAPL", tuesday, "0.25")
		s.StockMinute("AAPL", tuesday, "49.75")
		s.PriceStock("AAPL", "49.75", "49.75")
		s.Wait(time.Hour)
		s.Portfolio().Has("equity=10000 cash=8010 positions.0.quantity=40 open_orders.0.stop_price=47.5")
	})
}

func TestASplitIsBookedSecondsAfterTheOpen(t *testing.T) {
	for name, price := range map[string]func(*sandbox.Script){
		"quoted":         func(s *sandbox.Script) { s.PriceStock("AAPL", "160", "160") },
		"not yet traded": func(*sandbox.Script) {},
	} {
		t.Run(name, func(t *testing.T) {
			holdingApple(t, `, "stop_loss": 190`, func(s *sandbox.Script) {
				s.CloseStock("AAPL", "200")
				s.Stocks.SetLastTrade("AAPL", "200")
				s.WaitForOpen()
				s.Wait(-time.Minute)
				s.Portfolio().Has("equity=10000 positions.0.quantity=10")
				s.Wait(65 * time.Second)
				s.Stocks.AddSplit("AAPL", s.Now(), 5, 4)
				price(s)
				s.Portfolio().Has("equity=10000 positions.0.quantity=12.5 open_orders.0.stop_price=152")
			})
		})
	}
}

func TestAPriceWaitsForASplitThatIsReportedLate(t *testing.T) {
	holdingApple(t, `, "stop_loss": 190`, func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		opens := s.WaitForOpen()
		s.Portfolio().Has("equity=10000")
		s.Wait(10 * time.Second)
		s.PriceStock("AAPL", "100", "100")
		s.Stocks.FailActions(true)
		s.Sell("AAPL", `"quantity": "all"`).Rejected("no_quote").Says("reason", "held back")

		s.Stocks.FailActions(false)
		s.Stocks.AddSplit("AAPL", opens, 2, 1)
		s.Sell("AAPL", `"quantity": "all"`).Rejected("no_quote").Says("reason", "yet to be booked")
		s.StockMinute("AAPL", opens, "100")
		s.Wait(time.Minute)
		s.Sell("AAPL", `"quantity": "all"`).Filled("quantity=20 price=100")
	})
}

func TestASplitThatIsReportedLateLiftsItsFalseTrip(t *testing.T) {
	holdingApple(t, "", func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		opens := s.WaitForOpen()
		s.PriceStock("AAPL", "50", "50")
		s.Wait(5 * time.Minute)
		s.Portfolio().Has("equity=8500 kill_switch.tripped=true")
		s.Stocks.AddSplit("AAPL", opens, 4, 1)
		s.Wait(time.Minute)
		s.Portfolio().Has("equity=10000 kill_switch.tripped=false today.pnl=0").Says("warnings", "reported late")
	})
}

func TestAReverseSplitThatIsADayLateTripsNothing(t *testing.T) {
	holdingApple(t, "", func(s *sandbox.Script) {
		s.Frictionless("market: stocks", "max_drawdown_pct: 20")
		s.CloseStock("AAPL", "200")
		opens := s.WaitForOpen()
		s.PriceStock("AAPL", "2000", "2000")
		s.CloseStock("AAPL", "2000")
		s.Wait(23 * time.Hour)
		s.Portfolio().Has("equity=28000 today.pnl=0")
		s.Stocks.AddSplit("AAPL", opens, 1, 10)
		s.Wait(90 * time.Minute)
		s.Portfolio().Has("equity=10000 kill_switch.tripped=false today.pnl=0 warnings.#=1")
	})
}

func TestAnOrderInTheFirstMinuteComesAfterThoseThatWaited(t *testing.T) {
	holdingApple(t, `, "stop_loss": 190`, func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		s.StockMinute("AAPL", s.WaitForOpen(), "185")
		s.PriceStock("AAPL", "185", "185")
		s.Wait(10 * time.Second)
		s.Buy("AAPL", `"quantity": 1`).Filled("")
		s.PriceStock("AAPL", "195", "195")
		s.Wait(time.Minute)
		s.Portfolio().Has("positions.0.quantity=1 realized_pnl=-150")
	})
}

func TestAJumpWithNoSplitStandsWithAWarning(t *testing.T) {
	holdingApple(t, "", func(s *sandbox.Script) {
		s.PriceStock("AAPL", "170", "170")
		s.Portfolio().Has("equity=9700").Says("warnings", "reports no split")
	})
}

func TestALastTradeMarksButFillsNothing(t *testing.T) {
	holdingApple(t, `, "stop_loss": 199`, func(s *sandbox.Script) {
		s.PriceStock("AAPL", "198", "203")
		s.Portfolio().Has("equity=9980 positions.0.price_basis=last_trade")
		s.Sell("AAPL", `"quantity": 1`).Rejected("no_quote").Says("reason", "bid 198 and ask 203 are 1% or more apart")
		s.Buy("NOPE", `"quantity": 1`).Rejected("no_quote").Says("reason", "no such ticker). Check the ticker")
	})
}

func TestAQuoteInTheFirstMinuteDoesNotSaveATrailingStopFromTheOpen(t *testing.T) {
	holdingApple(t, `, "trail_pct": 5`, func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		s.StockMinute("AAPL", s.WaitForOpen(), "180")
		s.PriceStock("AAPL", "201", "201")
		s.Wait(30 * time.Second)
		s.Portfolio().Has("open_orders.0.stop_price=190")
		s.Wait(30 * time.Second)
		s.Portfolio().Has("positions.#=0 cash=9800")
	})
}

func TestADayOrderFromTheLastMinuteLapsesAtTheBell(t *testing.T) {
	holdingApple(t, "", func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		s.Wait(6*time.Hour - 15*time.Second)
		s.Buy("AAPL", `"quantity": 1, "limit_price": 190, "time_in_force": "day"`).Has("status=open")
		s.WaitForClose()
		s.Portfolio().Has("open_orders.#=0 reserved_cash=0")
	})
}

func TestAnOrderAfterTheBellCanSpendWhatALastMinutesDayOrderReserved(t *testing.T) {
	holdingApple(t, "", func(s *sandbox.Script) {
		s.CloseStock("AAPL", "200")
		s.Wait(6*time.Hour - 15*time.Second)
		s.PriceStock("MSFT", "200", "200")
		s.Buy("MSFT", `"quantity": 30, "limit_price": 190, "time_in_force": "day"`).Has("status=open")
		s.WaitForClose()
		s.Buy("AAPL", `"quantity": 30`).Has("status=open")
	})
}
