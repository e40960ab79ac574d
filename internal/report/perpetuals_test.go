package report_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/report"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

// openPerps opens a perps account on flat candles of BTC. Its clock is at the close of the first, which it
// returns, and funding holds the rates by the time since then.
func openPerps(
	t *testing.T, s *sandbox.Script, interval time.Duration, funding map[time.Duration]string, closes ...int,
) (start time.Time) {
	start = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	spec := recording(t, "perps", "BTC", start.Add(-interval), interval, closes...)
	spec.Market = "perps"
	if funding != nil {
		rows := []string{"time,rate"}
		for after := time.Duration(0); after < time.Duration(len(closes))*interval; after += time.Hour {
			if rate, due := funding[after]; due {
				rows = append(rows, fmt.Sprint(start.Add(after).Unix(), ",", rate))
			}
		}
		path := filepath.Join(t.TempDir(), "funding.csv")
		must(t, os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600))
		spec.Funding = []service.ReplayFile{{Coin: "BTC", Path: path}}
	}
	openReplay(s, spec)
	return start
}

func reportOf(s *sandbox.Script) *report.Report {
	r, rejection, err := api.Decode[api.Report](s.Do("report", "").JSON)
	if s.Must(err); r == nil {
		s.Expect(false, "no report: %v", rejection)
		return &report.Report{}
	}
	return &r.Report
}

func expectCurve(s *sandbox.Script, want string) {
	var equities []string
	for _, point := range reportOf(s).Curve {
		equities = append(equities, point.Equity.String())
	}
	s.Expect(strings.Join(equities, " ") == want, "the curve is %v, not %s", equities, want)
}

func TestAShortGainsFromAFallAndIsExposedByItsNotional(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openPerps(t, s, time.Hour, nil, 100, 110, 50)
		s.Sell("BTC", `"quantity": 200, "leverage": 4`).Filled("")
		advance(s, 2*time.Hour)
		expectCurve(s, "10000 8000 20000")
		// 22,000 of 8,000, and then 10,000 of 20,000.
		s.Do("report", "").Has("return_pct=100 total_pnl=10000 max_drawdown_pct=20 closed_trades=0 "+
			"average_exposure_pct=162.5 average_short_pct=162.5 funding_paid=0 liquidations=0 "+
			"benchmark.symbol=BTC-PERP buy_and_hold_pct=-50 coins.0.pnl=10000 coins.0.funding_paid=0").
			Says("verdict.headline", "simply holding the same average net exposure, while BTC lost 50.00%.")
	})
}

func TestATradeIsChargedItsOpeningFeeAndItsFunding(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Settings("fee_bps: 10", "slippage_bps: 0", "max_order_notional: 1e9", noLossLimit)
		start := openPerps(t, s, time.Hour, map[time.Duration]string{time.Hour: "0.01"}, 1000, 1010, 1100, 1000)
		s.Buy("BTC", `"quantity": 4, "leverage": 2`).Filled("realized_pnl=-4")
		advance(s, time.Hour)
		s.Do("report", "").Has("trades=1 closed_trades=0 funding_paid=40.4 coins.0.realized_pnl=-44.4")

		// The fill gains 8.99, but a quarter of the 44.40 goes with it.
		s.Sell("BTC", `"quantity": 1`).Filled("realized_pnl=8.99")
		advance(s, time.Hour)
		// The flip's close makes 300 less 3.30 and the other 33.30. Its 2.20 is the short's.
		s.Sell("BTC", `"quantity": 5`).Filled("realized_pnl=294.5")
		s.Do("report", "").Has("trades=3 closed_trades=2 won_trades=1 average_loss=-2.11 average_win=263.4")

		advance(s, time.Hour)
		s.Buy("BTC", `"quantity": "all"`).Filled("realized_pnl=198")
		// A period that has only the close still knows what the opening cost.
		s.Do("report", since(start.Add(150*time.Minute))).Has("closed_trades=1 average_win=195.8 funding_paid=0")
		s.Do("report", "").Has("total_pnl=457.09 coins.0.realized_pnl=457.09 fees=12.51")
	})
}

func TestFundingIsInTheEquityOfItsMoment(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		funding := map[time.Duration]string{2 * time.Hour: "0.01", 3 * time.Hour: "-0.002"}
		start := openPerps(t, s, time.Hour, funding, 100, 100, 100, 100, 100)
		s.Sell("BTC", `"quantity": 100`).Filled("")
		advance(s, 4*time.Hour)
		expectCurve(s, "10000 10000 10100 10080 10080")
		paid := start.Add(2 * time.Hour)
		s.Do("report", between(start, paid)).Has("funding_paid=-100 end_equity=10100 total_pnl=100")
		s.Do("report", since(paid)).Has("funding_paid=20 start_equity=10100 total_pnl=-20 coins.0.funding_paid=20")
	})
}

func TestAFillDatedBeforeTheFundingOfItsCandleCountsFromTheClose(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		funding := map[time.Duration]string{32 * time.Hour: "0.001", 40 * time.Hour: "0.001"}
		start := openPerps(t, s, 24*time.Hour, funding, 100, 100, 90, 50)
		s.Buy("BTC", `"quantity": 100, "stop_loss": 95`).Filled("")
		for range 12 {
			advance(s, 6*time.Hour)
			pnl := s.Do("get_pnl", "")
			s.Do("report", "").Has("total_pnl=" + pnl.Field("total_pnl") + " funding_paid=" + pnl.Field("funding_paid"))
		}
		expectCurve(s, "10000 10000 8980 8980")
		s.Do("report", since(start.Add(24*time.Hour))).Has("trades=1 average_loss=-1020 funding_paid=20")
	})
}

func TestALiquidationIsNamedAndIsNoChangeOfSettings(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit, "maintenance_margin_bps: 0")
		openPerps(t, s, time.Hour, nil, 100, 150, 150, 10, 10)
		s.Sell("BTC", `"quantity": 100, "leverage": 5`).Filled("")
		advance(s, 2*time.Hour)
		s.Do("report", "").Has("liquidations=1 margin_lost=2000 slippage=0 closed_trades=1 average_loss=-2000 "+
			"latest_liquidations.0.side=short latest_liquidations.0.leverage=5 latest_liquidations.0.price=120").
			Says("verdict.headline", ". The account had 1 liquidation, which took 2,000.00 USDT of margin.")

		s.Buy("BTC", `"quantity": 160, "leverage": 3`).Filled("cash=0")
		advance(s, 2*time.Hour)
		expectCurve(s, "10000 8000 8000 0 0")
		s.Do("report", "").Has("return_pct=-100 max_drawdown_pct=100 liquidations=2 settings_changes=0 " +
			"latest_liquidations.0.side=long")

		both := report.Combine([]*report.Report{reportOf(s), reportOf(s)})
		s.Expect(both.Liquidations == 4 && strings.HasSuffix(both.Verdict.Headline, "took 20,000.00 USDT of margin."),
			"combined: %s", both.Verdict.Headline)
		s.Do("reset", "")
		s.Do("report", "").Has("liquidations=0 latest_liquidations.#=0")
	})
}

func TestASpotReportHasNothingOfPerpetuals(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		s.Do("report", "").Has("funding_paid=absent liquidations=absent average_short_pct=absent " +
			"coins.0.funding_paid=absent")
	})
}

func TestALivePerpetualEndsAtItsMark(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit, "market: perps")
		s.PricePerp("BTC", "100", "100", "")
		s.Sell("BTC", `"quantity": 10, "leverage": 2`).Filled("")
		s.PricePerp("BTC", "90", "90", "91")
		s.Do("report", "").Has("end_equity=10090 return_pct=" + s.Do("get_pnl", "").Field("return_pct"))
	})
}

// The account measures itself after each step, and the report finds the same afterwards from the journal.
func TestAReportAgreesWithWhatALeveragedAccountSawOnRealPrices(t *testing.T) {
	t.Parallel()
	coins, spec := []string{"ETH", "LAYER"}, service.NewReplay{Name: "may", Market: "perps"}
	for _, coin := range coins {
		spec.Files = append(spec.Files, service.ReplayFile{Coin: coin, Path: testkit.Shared(t, perpetualMinutes(coin))})
		spec.Funding = append(spec.Funding,
			service.ReplayFile{Coin: coin, Path: testkit.Shared(t, perpetualFunding(coin))})
	}
	spec.From = time.Date(2025, 5, 5, 1, 0, 0, 0, time.UTC)
	play(t, func(s *sandbox.Script) {
		s.Settings("dedupe_window_seconds: 0", "max_order_notional: 1e9", noLossLimit)
		openReplay(s, spec)
		random, now, seen := rand.New(rand.NewPCG(19, 0)), spec.From, map[time.Time]sandbox.Answer{}
		for step := range 60 {
			order := []func(string, string) sandbox.Answer{s.Buy, s.Sell}[random.IntN(2)]
			exits := []string{"", `, "stop_loss": "3%"`}[random.IntN(2)]
			order(coins[random.IntN(2)], fmt.Sprintf(`"notional": %d, "leverage": 10%s`, 500+random.IntN(2000), exits))
			wait := time.Duration(1+random.IntN(4)) * time.Hour
			advance(s, wait)
			if now = now.Add(wait); step%10 == 5 {
				seen[now] = s.Do("get_pnl", "")
			}
		}
		for at, pnl := range seen {
			s.Do("report", between(spec.From, at)).Has(fmt.Sprintf("total_pnl=%s return_pct=%s funding_paid=%s fees=%s",
				pnl.Field("total_pnl"), pnl.Field("return_pct"), pnl.Field("funding_paid"), pnl.Field("fees")))
		}

		for _, coin := range coins {
			s.Buy(coin, `"quantity": "all"`)
			s.Sell(coin, `"quantity": "all"`)
		}
		realized := money.MustParse(s.Portfolio().Has("positions.#=0").Field("realized_pnl"))
		r := reportOf(s)
		s.Expect(r.Liquidations > 1 && r.WonTrades > 1, "%d liquidations and %d wins", r.Liquidations, r.WonTrades)
		won, lost := money.Int(r.WonTrades), money.Int(r.ClosedTrades-r.WonTrades)
		ofTrades := r.AverageWin.Mul(won).Add(r.AverageLoss.Mul(lost))
		s.Expect(ofTrades.Fixed(12) == realized.Fixed(12), "the trades made %s of %s", ofTrades, realized)
		s.Expect(r.TotalPnL.Equal(realized) && r.Coins[0].RealizedPnL.Add(r.Coins[1].RealizedPnL).Equal(realized),
			"the coins made %s of %s", r.TotalPnL, realized)
	})
}

func TestAReplayOfPerpetualsTellsSkillFromLuck(t *testing.T) {
	t.Parallel()
	const step, steps = 30, 150
	var prices []float64
	for minute, price := range realCloses(t, perpetualMinutes("LAYER"))[:step*steps] {
		if minute%step == 0 {
			prices = append(prices, price)
		}
	}
	// LAYER halves in this time, so any short gains.
	for name, c := range map[string]struct {
		agent agent
		// luck_p lies between these.
		least, most float64
	}{
		"right about falls": {shortOrOut(rightThreeInFour), 0, 0.01},
		"always short":      {around(-1), 0.05, 1},
		"coin flips":        {eitherWay(coinFlipper, 1), 0.05, 1},
		// Chasing does pay in a crash, but must not look all-knowing.
		"chasing": {eitherWay(chaser, 1), 0.01, 1},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) {
				s.Frictionless(noLossLimit)
				openReplay(s, service.NewReplay{
					Name: "layer", Market: "perps",
					Files:   []service.ReplayFile{{Coin: "LAYER", Path: testkit.Shared(t, perpetualMinutes("LAYER"))}},
					Funding: []service.ReplayFile{{Coin: "LAYER", Path: testkit.Shared(t, perpetualFunding("LAYER"))}},
				})
				random, held := rand.New(rand.NewPCG(1, 4)), 0
				for i := 1; i < len(prices); i++ {
					wanted := int(1000 * c.agent(prices[:i], prices[i], random))
					if wanted > held {
						s.Buy("LAYER", fmt.Sprintf(`"quantity": %d, "leverage": 2`, wanted-held)).Filled("")
					} else if wanted < held {
						s.Sell("LAYER", fmt.Sprintf(`"quantity": %d, "leverage": 2`, held-wanted)).Filled("")
					}
					held = wanted
					advance(s, step*time.Minute)
				}
				answer := s.Do("report", "")
				p, isEdge := luckOf(s, answer), answer.Field("verdict.evidence") == "edge"
				s.Expect(p > c.least && p <= c.most && isEdge == (p <= 0.05), "%s", answer.Field("summary"))
			})
		})
	}
}
