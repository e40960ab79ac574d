package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/service"
)

// A bar is a stock's candle as traded, with the split and the dividend of its open.
type bar struct {
	opens, closes                time.Time
	open, close, split, dividend float64
}

// friday is at the open. The weekend after it moves New York's clocks.
var friday = time.Date(2024, time.March, 8, 14, 30, 0, 0, time.UTC)

// timed gives bars of a length their times, from friday on.
func timed(length time.Duration, bars ...bar) []bar {
	at := friday
	for i := range bars {
		session := nyse.From(at)
		if at.Before(session.Opens) {
			at = session.Opens
		}
		bars[i].opens, at = at, at.Add(min(length, session.Closes.Sub(at)))
		bars[i].closes = at
	}
	return bars
}

func stockFile(t *testing.T, ticker string, bars []bar) service.ReplayFile {
	text := []byte("time,open,high,low,close,volume,ex-dividend,split_ratio\n")
	for _, b := range bars {
		at := b.opens.Format(time.RFC3339)
		if nyse.From(b.opens) == (nyse.Session{Opens: b.opens, Closes: b.closes}) {
			at = b.opens.Format(time.DateOnly)
		}
		text = fmt.Appendf(text, "%s,%.8f,%.8f,%.8f,%.8f,100,%.8f,%v\n",
			at, b.open, max(b.open, b.close), min(b.open, b.close), b.close, b.dividend, max(1, b.split))
	}
	path := filepath.Join(t.TempDir(), "stock.csv")
	must(t, os.WriteFile(path, text, 0o600))
	return service.ReplayFile{Coin: ticker, Path: path}
}

func openStocks(s *sandbox.Script, name string, files ...service.ReplayFile) {
	openReplay(s, service.NewReplay{Name: name, Market: "stocks", Files: files})
}

// eventfulWeek gaps up on Monday, splits 4 for 1 on Tuesday, and pays 2 a share on Wednesday.
func eventfulWeek() []bar {
	return timed(24*time.Hour,
		bar{open: 90, close: 96}, bar{open: 100, close: 120}, bar{open: 30, close: 30, split: 4},
		bar{open: 28, close: 28, dividend: 2}, bar{open: 24, close: 22}, bar{open: 24, close: 26})
}

func TestASplitAndADividendAreNoGainOrLoss(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openStocks(s, "week", stockFile(t, "ZED", eventfulWeek()), stockFile(t, "ABC", eventfulWeek()))
		s.Buy("ZED", `"quantity": 50`).Has("status=open")
		advance(s, 6*24*time.Hour)
		s.Sell("ZED", `"quantity": "all"`).Has("status=open")
		advance(s, 24*time.Hour)

		expectCurve(s, "10000 11000 11000 11000 9800 10200")
		// It sold for 200 less than it paid, but had 400 in dividends. A share of 96 became 4 of 26, and 8 in cash.
		s.Do("report", "").Has("currency=USD interval=1d total_pnl=200 dividends=400 splits=1 closed_trades=1 "+
			"won_trades=1 average_win=200 coins.0.pnl=200 coins.0.realized_pnl=200 coins.0.dividends=400 "+
			"benchmark.symbol=ZED benchmark.dividend_count=1 "+
			"benchmark.return_pct=16.666666666666666667 benchmark.max_drawdown_pct=20 "+
			"buy_and_hold_pct=16.666666666666666667 coins.0.hold_pct=16.666666666666666667").
			Says("verdict.headline", "the same average share in stocks, while ZED gained 16.67%, dividends included.")
	})
}

func TestAPeriodMayBeginOrEndAnywhereAroundAnAction(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		week := eventfulWeek()
		openStocks(s, "week", stockFile(t, "ZED", week))
		s.Buy("ZED", `"quantity": 50`)
		advance(s, 7*24*time.Hour)
		var moments []time.Time
		for _, day := range week[2:4] {
			moments = append(moments, day.opens.Add(-time.Hour), day.opens, day.opens.Add(time.Hour), day.closes)
		}
		for i, from := range moments {
			for _, to := range moments[i+1:] {
				s.Do("report", between(from, to)).Has("start_equity=11000 end_equity=11000 total_pnl=0 " +
					"max_drawdown_pct=0 benchmark.return_pct=0 benchmark.max_drawdown_pct=0 equally_exposed_hold_pct=0")
			}
		}
		// Nor is the gap before a fill at the open a loss.
		s.Do("report", between(week[0].closes, week[1].opens.Add(time.Hour))).Has("trades=1 total_pnl=0")
	})
}

func TestAReplayWithSPYIsComparedWithThat(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		openStocks(s, "week", stockFile(t, "ZED", eventfulWeek()), stockFile(t, "SPY", eventfulWeek()))
		s.Do("report", "").Has("benchmark.symbol=SPY").Says("unknown.basket_pct", "no stock was traded")
	})
}

func TestABenchmarkWithoutDividendsIsNotSaidToHaveThem(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		openStocks(s, "long", stockFile(t, "SPY", randomBars(rand.New(rand.NewPCG(1, 1)), 24*time.Hour, 80)))
		s.Buy("SPY", `"quantity": 1`)
		advance(s, 110*24*time.Hour)
		answer := s.Do("report", "").Has("benchmark.dividend_count=absent").Says("caveats", "no dividend of SPY")
		s.Expect(!strings.Contains(answer.Field("summary"), "dividends"), "%s", answer.Field("summary"))
	})
}

func TestAnOrderThatWaitedForTheOpenSlipsFromThere(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Settings("slippage_bps: 10")
		openStocks(s, "week", stockFile(t, "ZED", eventfulWeek()))
		s.Buy("ZED", `"quantity": 5`)
		s.Buy("ZED", `"quantity": 5, "limit_price": 23, "time_in_force": "gtc"`)
		advance(s, 3*24*time.Hour)
		s.Do("report", "").Has("trades=1 slippage=0.5")
	})
}

// randomBars moves without drift, and five times as much in a night as in a bar.
func randomBars(random *rand.Rand, length time.Duration, count int) []bar {
	bars, price := timed(length, make([]bar, count)...), 400.0
	for i := range bars {
		if nyse.From(bars[i].opens).Opens.Equal(bars[i].opens) {
			price *= 1 + 0.015*random.NormFloat64()
		}
		bars[i].open = price
		price *= 1 + 0.003*random.NormFloat64()
		bars[i].close = price
	}
	return bars
}

func near(s *sandbox.Script, name string, got *money.Amount, want float64) {
	s.Expect(got != nil && math.Abs(got.Float()-want) < 1e-5, "%s is %v, not %v", name, got, want)
}

func TestSplitsAndADisguiseChangeNoFigure(t *testing.T) {
	t.Parallel()
	for _, length := range []time.Duration{24 * time.Hour, time.Hour} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless(noLossLimit)
			plain := randomBars(rand.New(rand.NewPCG(1, 2)), length, 84)
			split, shares := append([]bar{}, plain...), 1.0
			for i := range split {
				if i%21 == 14 {
					split[i].split, shares = 2, 2*shares
				}
				split[i].open, split[i].close = split[i].open/shares, split[i].close/shares
			}
			var figures [3]map[string]*money.Amount
			for i, bars := range [][]bar{plain, split, split} {
				openReplay(s, service.NewReplay{
					Name: fmt.Sprint("twin", i), Market: "stocks", Blind: i == 2,
					Files: []service.ReplayFile{stockFile(t, "ZED", bars)},
				})
				trade(s, string(reportOf(s).Benchmark.Symbol), bars, coinFlipper, rand.New(rand.NewPCG(3, 4)))
				r := reportOf(s)
				s.Expect(r.Verdict.LuckP != nil && (i == 0 || r.Splits > 0), "twin %d is %+v", i, r.Verdict)
				figures[i] = map[string]*money.Amount{
					"return": r.ReturnPct, "drawdown": r.MaxDrawdownPct, "exposure": r.AverageExposurePct,
					"benchmark": r.Benchmark.ReturnPct, "its drawdown": r.Benchmark.MaxDrawdownPct,
					"equal hold": r.EquallyExposedHoldPct, "Sharpe": r.SharpeRatio, "win rate": r.WinRatePct,
					"changes": new(money.Int(r.PositionChanges)), "luck": new(money.Int(int64(*r.Verdict.LuckP * 1e4))),
				}
				for name, want := range figures[0] {
					near(s, fmt.Sprint(name, " of twin ", i, " on ", length), figures[i][name], want.Float())
				}
			}
		})
	}
}

func TestNightsCountNeitherAsExposureNorAsDays(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		const perDay = 13
		bars := timed(30*time.Minute, make([]bar, 6*perDay+1)...)
		for i := range bars {
			bars[i].open, bars[i].close = 100, 100
		}
		openStocks(s, "nights", stockFile(t, "ZED", bars))
		// It holds from half an hour before Friday's bell until as long after Monday's open.
		advance(s, bars[perDay-1].opens.Sub(bars[0].closes))
		s.Buy("ZED", `"quantity": 100`).Filled("")
		advance(s, bars[perDay].closes.Sub(bars[perDay-1].opens))
		s.Sell("ZED", `"quantity": "all"`).Filled("")
		// This ends on the second Sunday, after 6 sessions.
		advance(s, 6*24*time.Hour)
		near(s, "exposure", reportOf(s).AverageExposurePct, 100*2.0/(6*perDay-1))
		s.Do("report", "").Has("max_drawdown_pct=0").Says("unknown.sharpe_ratio", "fewer than 7 daily returns")
	})
}

// liveStocks puts a script on a live account, at 10:00 in New York. AAPL and SPY have traded at 100 since the open.
func liveStocks(s *sandbox.Script) {
	s.Frictionless("market: stocks", noLossLimit)
	s.WaitForOpen()
	tradeAt(s, "100", "100")
}

// tradeAt lets half an hour pass, in whose first minute the stocks trade.
func tradeAt(s *sandbox.Script, aapl, spy string) {
	for ticker, price := range map[string]string{"AAPL": aapl, "SPY": spy} {
		s.StockMinute(ticker, s.Now(), price)
		s.PriceStock(ticker, price, price)
	}
	s.Wait(30 * time.Minute)
}

func TestALiveAccountIsComparedWithSPYAndItsDividends(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		liveStocks(s)
		s.Buy("AAPL", `"quantity": 30`).Filled("")
		opens := s.WaitForOpen()
		s.Stocks.AddSplit("AAPL", opens, 1, 10)
		s.Stocks.AddDividend("SPY", opens, "3")
		tradeAt(s, "1000", "98")
		for _, wait := range []time.Duration{0, 7 * time.Hour, 4 * 24 * time.Hour} {
			s.Wait(wait)
			s.Do("report", "").Has("return_pct=0 max_drawdown_pct=0 average_exposure_pct=30 splits=1 " +
				"equally_exposed_hold_pct=0 benchmark.symbol=SPY benchmark.return_pct=1 benchmark.max_drawdown_pct=0")
		}
	})
}

func TestAnActionThatIsBookedLateLeavesNoDip(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		liveStocks(s)
		s.Buy("AAPL", `"quantity": 30`).Filled("")
		opens := s.WaitForOpen()
		tradeAt(s, "48", "99")
		s.Buy("SPY", `"quantity": 1`).Filled("")
		s.Wait(time.Hour)
		s.Do("report", "").Has("max_drawdown_pct=15.6 benchmark.return_pct=-1")

		s.Stocks.AddSplit("AAPL", opens, 2, 1)
		s.Stocks.AddDividend("AAPL", opens, "2")
		s.Stocks.AddDividend("SPY", opens, "1")
		s.Wait(time.Hour)
		s.Do("report", "").Has("max_drawdown_pct=0 total_pnl=0 dividends=120 benchmark.max_drawdown_pct=0")
	})
}

func TestUnknownActionsLeaveTheFiguresUnknown(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		liveStocks(s)
		s.Buy("AAPL", `"quantity": 30`).Filled("")
		s.Wait(time.Hour)
		s.Stocks.FailActions(true)
		s.Do("report", "").Has("trades=1 max_drawdown_pct=null benchmark.return_pct=null").
			Says("unknown.max_drawdown_pct", "the splits and dividends of AAPL are unknown")
	})
}

func TestWithoutAKeyTheReportSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		liveStocks(s)
		s.Buy("AAPL", `"quantity": 30`).Filled("")
		tradeAt(s, "110", "100")
		s.Sell("AAPL", `"quantity": 30`).Filled("")
		s.Wait(time.Hour)

		world := service.RealWorld(s.Home)
		world.Now = s.Now
		s.Must(s.Service.Close())
		s.Service = service.New(s.Home, world)
		s.Settings("alpaca_url: " + markettest.Start(t).URL)
		s.Do("report", "").Has("return_pct=3 won_trades=1 max_drawdown_pct=null benchmark.return_pct=null").
			Says("verdict.headline", "what holding SPY would have done is unknown")
		for _, figure := range []string{"max_drawdown_pct", "benchmark.return_pct"} {
			reason := reportOf(s).Unknown[figure]
			s.Expect(strings.Contains(reason, "alpaca_key_id"), "%s is unknown because %q", figure, reason)
		}
	})
}
