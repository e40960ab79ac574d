package view

import (
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

func TestReportPagesOfPerpetuals(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		p := money.Int(100)
		for minute := -1; minute < 20; minute++ {
			opens := s.Now().Add(time.Duration(minute) * time.Minute)
			s.AddPerpCandles("BTC", account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		s.AddFunding("BTC", account.FundingRate{Time: s.Now().Add(10 * time.Minute), Rate: money.MustParse("0.001")})
		s.PricePerp("BTC", "100", "100", "")
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Do("create_account", `"name": "bear", "market": "perps"`)
		s.Who.Account = "bear"
		s.Sell("BTC", `"quantity": 10, "leverage": 10`).Filled("")
		s.Wait(20 * time.Minute)
		s.PricePerp("BTC", "110", "110", "")
		one, _, err := api.Decode[api.Report](s.Do("report", "").JSON)
		s.Must(err)
		all, _, err := api.Decode[api.Reports](s.Do("report_all", "").JSON)
		s.Must(err)

		for page, parts := range map[string][]string{
			Style{}.Report(one): {
				"FUNDING PAID ITS PRICE BTC 2 -100.00 -100.00 0.00 -1.00 +10.00%", "(0.00% long, 9.50% short)",
				"liquidations: 1 2026-03-02 12:20: a 10x short of 10 BTC at 109.55, which lost 101.00 USDT",
			},
			Style{}.ShortReport(one): {"had 1 liquidation", "funding: 1.00 USDT received"},
			Style{}.Reports(all):     {"WRONG CLAIMS LIQUIDATED default 0.00%", "- bear (perps) -1.00% BTC +10.00%"},
		} {
			for _, part := range parts {
				s.Expect(strings.Contains(strings.Join(strings.Fields(page), " "), part), "no %q in\n%s", part, page)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
