package report_test

import (
	"fmt"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/nyse"
)

// Alpaca's free key lets 45 requests through at once, and 30 more in the time that a report waits.
func TestAReportOnTenLiveStocksFitsTheRateLimit(t *testing.T) {
	t.Parallel()
	for _, days := range []int{0, 4, 10} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("market: stocks", noLossLimit, "quote_cache_seconds: 2")
			opens := s.WaitForOpen()
			s.Wait(time.Hour)
			var minutes []account.Candle
			for at, p := opens.AddDate(0, 0, -3), money.Int(100); at.Before(opens.AddDate(0, 0, days+1)); {
				minutes = append(minutes, account.Candle{Time: at, Open: p, High: p, Low: p, Close: p, Volume: p})
				if at = at.Add(time.Minute); !nyse.From(at).Holds(at) {
					at = nyse.From(at).Opens
				}
			}
			for _, ticker := range []string{"SPY", "A", "B", "C", "D", "E", "F", "G", "H", "I"} {
				s.Stocks.AddCandles(ticker, minutes...)
				s.PriceStock(ticker, "100", "100")
				s.Buy(ticker, `"quantity": 1`).Filled("")
			}
			s.Wait(time.Duration(24*days+2)*time.Hour + 30*time.Second)
			s.Portfolio()
			s.Must(s.Restart())
			var requests [2]int
			for i := range requests {
				before := s.Requests()
				s.Do("report", "").Has("max_drawdown_pct=0 equally_exposed_hold_pct=0")
				requests[i] = s.Requests() - before
				s.Wait(10 * time.Second)
			}
			said := fmt.Sprintf("after %d days, a report and the next take %v requests", days, requests)
			t.Log(said)
			s.Expect(requests[0] <= 75 && requests[1] <= 2, "%s", said)
		})
	}
}
