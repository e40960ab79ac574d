package report_test

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/nyse"
	"attest/internal/report"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

var stockRuns = flag.Int("stock-runs", 1, "runs of each agent without skill, on each file of stocks")

const apple2014 = "stocks/data/AAPL_1d_2014_quandl_raw.csv"

// realBars reads a file's regular hours by itself, so that no figure rests on attest's reading alone.
func realBars(t *testing.T, name string, length time.Duration) (bars []bar) {
	file, err := os.Open(testkit.Shared(t, name))
	must(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	must(t, err)
	for _, row := range rows[1:] {
		cell := func(names ...string) string {
			isNamed := func(heading string) bool { return slices.Contains(names, strings.ToLower(heading)) }
			if i := slices.IndexFunc(rows[0], isNamed); i >= 0 {
				return row[i]
			}
			return "0"
		}
		number := func(names ...string) float64 {
			x, err := strconv.ParseFloat(cell(names...), 64)
			must(t, err)
			return x
		}
		b := bar{
			open: number("open"), close: number("close"),
			split: number("split_ratio"), dividend: number("ex-dividend", "dividends"),
		}
		text := strings.Replace(cell("date", "time", "datetime"), " ", "T", 1)
		if length == 24*time.Hour {
			text = text[:len(time.DateOnly)] + "T15:00:00Z"
		}
		at, err := time.Parse(time.RFC3339, text)
		must(t, err)
		if session := nyse.From(at); length == 24*time.Hour {
			b.opens, b.closes = session.Opens, session.Closes
		} else if b.opens, b.closes = at, at.Add(length); !session.Holds(at) {
			continue
		}
		bars = append(bars, b)
	}
	return bars
}

// trade has an agent decide at each close, all in or all out. Its prices are those that its orders
// get: the next open, with the splits and dividends put back.
func trade(s *sandbox.Script, ticker string, bars []bar, decide agent, random *rand.Rand) {
	prices, shares, holds := []float64{}, 1.0, false
	for _, b := range bars[1:] {
		shares *= max(1, b.split) * (1 + b.dividend/b.open)
		prices = append(prices, shares*b.open)
	}
	for i := 1; i < len(bars); i++ {
		wants := holds
		if i < len(prices) {
			wants = decide(prices[:i], prices[i], random) > 0
		}
		if wants && !holds {
			s.Buy(ticker, `"notional": "all"`)
		} else if holds && !wants {
			s.Sell(ticker, `"quantity": "all"`)
		}
		holds = wants
		advance(s, bars[i].closes.Sub(bars[i-1].closes))
	}
}

func TestAYearOfAppleAgreesWithPlainArithmetic(t *testing.T) {
	t.Parallel()
	bars := realBars(t, apple2014, 24*time.Hour)
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openStocks(s, "apple", service.ReplayFile{Coin: "AAPL", Path: testkit.Shared(t, apple2014)})
		s.Buy("AAPL", `"quantity": 18`)
		advance(s, 365*24*time.Hour)

		// shares and paid are what one share has become, and has brought.
		shares, paid, cash := 1.0, 0.0, 10_000-18*bars[1].open
		equity, held := []float64{10_000}, []float64{bars[0].close}
		for _, b := range bars[1:] {
			shares *= b.split
			paid += shares * b.dividend
			held = append(held, shares*b.close+paid)
			equity = append(equity, cash+18*held[len(held)-1])
		}
		r := reportOf(s)
		s.Expect(r.Splits == 1 && len(r.Unknown) == 4, "%d splits, and unknown: %v", r.Splits, r.Unknown)
		near(s, "dividends", &r.Dividends, 18*(3.05+3.29+7*0.47+7*0.47))
		near(s, "return", r.ReturnPct, 100*(equity[len(equity)-1]/equity[0]-1))
		near(s, "drawdown", r.MaxDrawdownPct, deepestFall(equity))
		near(s, "Sharpe", r.SharpeRatio, math.Sqrt(252)*meanOverDeviation(equity))
		near(s, "benchmark", r.Benchmark.ReturnPct, 100*(held[len(held)-1]/held[0]-1))
		near(s, "its drawdown", r.Benchmark.MaxDrawdownPct, deepestFall(held))
		t.Logf("return %s, drawdown %s, Sharpe %s, holding %s, equal hold %s",
			r.ReturnPct, r.MaxDrawdownPct, r.SharpeRatio, r.Benchmark.ReturnPct, r.EquallyExposedHoldPct)
	})
}

func deepestFall(values []float64) (pct float64) {
	for i, value := range values {
		pct = max(pct, 100*(1-value/slices.Max(values[:i+1])))
	}
	return pct
}

func meanOverDeviation(values []float64) float64 {
	var sum, squares float64
	for i, value := range values[1:] {
		r := value/values[i] - 1
		sum, squares = sum+r, squares+r*r
	}
	n := float64(len(values) - 1)
	return sum / n / math.Sqrt((squares-sum*sum/n)/(n-1))
}

// A stockCase is an agent with the share of its runs that may be called an edge.
type stockCase struct {
	name        string
	agent       agent
	runs        int
	least, most float64
}

// expectEdges plays an agent through whole accounts, at no cost, so that only the test of luck holds it back.
func (c stockCase) expectEdges(t *testing.T, open func(*sandbox.Script, *rand.Rand) []bar) {
	t.Parallel()
	var edges, tested int
	for seed := range c.runs {
		play(t, func(s *sandbox.Script) {
			s.Frictionless(noLossLimit)
			random := rand.New(rand.NewPCG(uint64(seed), 20))
			trade(s, "ZED", open(s, random), c.agent, random)
			r := reportOf(s)
			s.Expect(r.EquallyExposedHoldPct != nil, "unknown: %v", r.Unknown)
			if r.Verdict.LuckP != nil {
				tested++
			}
			if r.Verdict.Evidence == report.Edge {
				edges++
			}
		})
	}
	t.Logf("%d of %d get edge; %d were tested", edges, c.runs, tested)
	if share := float64(edges) / float64(c.runs); share < c.least || share > c.most {
		t.Errorf("want from %v to %v of the runs", c.least, c.most)
	}
}

// joined makes one step of every so many bars.
func joined(bars []bar, count int) (steps []bar) {
	for part := range slices.Chunk(bars, count) {
		step, last := part[0], part[len(part)-1]
		step.close, step.closes = last.close, last.closes
		steps = append(steps, step)
	}
	return steps
}

func TestTheVerdictOnStocksIsCalibrated(t *testing.T) {
	t.Parallel()
	const steps = 150
	for file, length := range map[string]time.Duration{
		apple2014:                         24 * time.Hour,
		"stocks/data/SPY_1d_2014_raw.csv": 24 * time.Hour,
		"stocks/data/CALM_1d_2022-2024_yfinance.csv": 24 * time.Hour,
		"stocks/data/EA_15m_2026-05-26_yfinance.csv": 15 * time.Minute,
		"stocks/data/AAPL_1m_2014-06-05_raw.csv":     time.Minute,
	} {
		bars, source := realBars(t, file, length), service.ReplayFile{Coin: "ZED", Path: testkit.Shared(t, file)}
		if length == time.Minute {
			bars[2*390].split = 7 // The file has no column for the split of its third day.
			bars, source = joined(bars, 6), stockFile(t, "ZED", bars)
		}
		open := func(s *sandbox.Script, random *rand.Rand) []bar {
			run := bars[random.IntN(len(bars)-steps):][:steps+1]
			files := []service.ReplayFile{source}
			openReplay(s, service.NewReplay{Name: "run", Market: "stocks", From: run[0].closes, Files: files})
			return run
		}
		few := max(1, *stockRuns/5)
		for _, c := range []stockCase{
			{name: "coin flips", agent: coinFlipper, runs: *stockRuns, most: 0.1},
			{name: "holder", agent: holder, runs: few},
			{name: "idler", agent: idler, runs: few},
			{name: "right three times in four", agent: rightThreeInFour, runs: few, least: 0.9, most: 1},
		} {
			t.Run(fmt.Sprint(file, " ", c.name), func(t *testing.T) { c.expectEdges(t, open) })
		}
	}
}

// A night moves more than an hour does, so an agent that keeps to either meets other odds than its shifts.
func TestKeepingToNightsOrToDaysIsNoSkill(t *testing.T) {
	t.Parallel()
	const perDay = 7
	overnight := func(past []float64, _ float64, _ *rand.Rand) float64 {
		if len(past)%perDay == perDay-1 {
			return 1
		}
		return 0
	}
	byDay := func(past []float64, next float64, random *rand.Rand) float64 {
		return 1 - overnight(past, next, random)
	}
	for name, decide := range map[string]agent{"overnight": overnight, "by day": byDay} {
		t.Run(name, func(t *testing.T) {
			stockCase{agent: decide, runs: *stockRuns, most: 0.1}.expectEdges(t,
				func(s *sandbox.Script, random *rand.Rand) []bar {
					bars := randomBars(random, time.Hour, 20*perDay)
					openStocks(s, "run", stockFile(t, "ZED", bars))
					return bars
				})
		})
	}
}
