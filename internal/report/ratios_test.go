package report_test

import (
	"math"
	"strconv"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

// The values are those of PerformanceAnalytics 2.0.8 on R 4.5.3. Its inputs were worked
// out in R from the same candle files and orders, with nothing taken from attest.
func TestRatiosAgreeWithPerformanceAnalytics(t *testing.T) {
	t.Parallel()
	reference := map[string]float64{
		// SharpeRatio.annualized(daily, scale = 365, geometric = FALSE)
		"sharpe_ratio": 6.8619217232106,
		// SortinoRatio(daily) * sqrt(365)
		"sortino_ratio": 13.273314705343,
		// BernardoLedoitRatio(pnl), which is the sum of the gains over that of the losses
		"profit_factor": 4.3325146616048,
		// UpsideRisk(pnl, method = "subset", stat = "potential")
		"average_win": 324.24449791667,
		// -DownsideDeviation(pnl, method = "subset", potential = TRUE)
		"average_loss": -224.51937725,
		// 100 * Return.cumulative(Return.portfolio(hourly, weights = mean_weights)), rebalanced at every row
		"equally_exposed_hold_pct": 20.158698057017,
	}
	play(t, func(s *sandbox.Script) {
		s.Settings("fee_bps: 10", "slippage_bps: 0", "max_order_notional: 1e9", noLossLimit)
		openReplay(s, service.NewReplay{
			Name: "turns", From: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC),
			Files: []service.ReplayFile{
				{Coin: "BTC", Path: testkit.Shared(t, hourlyBTC)}, {Coin: "ETH", Path: testkit.Shared(t, hourlyETH)},
			},
		})
		for range 8 {
			for _, trade := range []func(coin, arguments string) sandbox.Answer{s.Buy, s.Sell} {
				trade("BTC", `"quantity": 0.1`).Filled("")
				advance(s, 30*time.Hour)
				trade("ETH", `"quantity": 2`).Filled("")
				advance(s, 30*time.Hour)
			}
		}
		answer := s.Do("report", "")
		for name, want := range reference {
			if got, err := strconv.ParseFloat(answer.Field(name), 64); err != nil || math.Abs(got-want) > 1e-8 {
				t.Errorf("%s is %s, and the reference has %v", name, answer.Field(name), want)
			}
		}
	})
}

func TestARatioThatCannotBeKnownSaysWhy(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		openReplay(s, recording(t, "up", "BTC", s.Now(), 24*time.Hour, 100, 110, 120, 130, 140, 150, 160, 170))
		s.Buy("BTC", `"quantity": 10`).Filled("")
		advance(s, 6*24*time.Hour)
		s.Do("report", "").Has("sharpe_ratio=null average_win=null").Says("unknown.sharpe_ratio", "fewer than 7")
		advance(s, 24*time.Hour)
		s.Sell("BTC", `"quantity": "all"`).Filled("")
		s.Do("report", "").
			Has("unknown.sharpe_ratio=absent sortino_ratio=null profit_factor=null average_win=700 average_loss=null").
			Says("unknown.sortino_ratio", "no day ended in a loss").
			Says("unknown.profit_factor", "no trade was closed at a loss")
	})
}
