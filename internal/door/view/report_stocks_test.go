package view

import (
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
)

func answerOf[T any](s *sandbox.Script, operation string) *T {
	result, _, err := api.Decode[T](s.Do(operation, "").JSON)
	s.Must(err)
	return result
}

func TestPagesOfStocks(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless("market: stocks")
		for _, price := range []string{"100", "99"} {
			opens := s.WaitForOpen()
			s.StockMinute("SPY", opens, price)
			s.PriceStock("SPY", price, price)
			s.Wait(time.Hour)
			s.Buy("SPY", `"quantity": 10`).Filled("")
			s.Stocks.AddDividend("SPY", opens.AddDate(0, 0, 1), "2")
		}
		s.WaitForClose()
		s.Sell("SPY", `"quantity": 1`).Has("status=open")
		s.Buy("SPY", `"quantity": 1, "limit_price": 90, "time_in_force": "day"`).Has("status=open")

		one := answerOf[api.Report](s, "report")
		times := []string{
			"trades at 2026-03-04T14:30:00Z", "can trade from 2026-03-04T14:30:00Z; lapses at 2026-03-04T21:00",
		}
		for page, parts := range map[string][]string{
			Style{}.Report(one): {
				"holding SPY +1.00%", "holding the stocks traded", "10,010.00 USD at the end",
				"STOCK TRADES P&L REALIZED FEES DIVIDENDS HOLDING IT SPY 2 10.00 20.00 0.00 20.00 +1.00%",
			},
			Style{}.ShortReport(one):                                    {"dividends: 20.00 USD; splits: 0"},
			Style{}.Reports(answerOf[api.Reports](s, "report_all")):     {"default (stocks) +0.10% SPY +1.00%"},
			Style{}.Status(answerOf[api.Portfolio](s, "get_portfolio")): times,
			Style{}.Orders(answerOf[api.Orders](s, "get_orders")):       times,
		} {
			for _, part := range parts {
				s.Expect(strings.Contains(strings.Join(strings.Fields(page), " "), part), "no %q in\n%s", part, page)
			}
			for _, word := range []string{"usdt", "coin"} {
				s.Expect(!strings.Contains(strings.ToLower(page), word), "%q in\n%s", word, page)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
