package report_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"attest/internal/report"
)

func perpetualMinutes(coin string) string {
	return "perpetuals/data/binance_" + coin + "USDT_1m_2025-05-05.csv"
}

func perpetualFunding(coin string) string {
	return "perpetuals/data/binance_" + coin + "USDT_funding_2025-05-05.csv"
}

// eitherWay turns an agent that is in or out into one that is long or short, at some leverage.
func eitherWay(decide agent, leverage float64) agent {
	return func(past []float64, next float64, random *rand.Rand) float64 {
		return leverage * (2*decide(past, next, random) - 1)
	}
}

// shortOrOut is short where an agent would be out, and out where it would be in.
func shortOrOut(decide agent) agent {
	return func(past []float64, next float64, random *rand.Rand) float64 { return decide(past, next, random) - 1 }
}

func always(share float64) agent {
	return func([]float64, float64, *rand.Rand) float64 { return share }
}

// around keeps to one side, and takes from half to one and a half times a share at random.
func around(share float64) agent {
	return func(_ []float64, _ float64, random *rand.Rand) float64 { return share * (0.5 + random.Float64()) }
}

// doubler is short, and doubles that after each rise in a row, up to 8 times its equity.
func doubler(past []float64, _ float64, _ *rand.Rand) float64 {
	share := 0.25
	for i := len(past) - 1; i > 0 && past[i] > past[i-1] && share < 8; i-- {
		share *= 2
	}
	return -share
}

// tryLeveraged is tryAgent at no cost, with all the equity as margin. Leverage makes the exposure drift fast,
// so the agent also restores it once it is 2% off. One that loses everything holds nothing from then on.
func tryLeveraged(decide agent, prices []float64, random *rand.Rand) report.Verdict {
	exposure, returns := make([]float64, len(prices)-1), make([]float64, len(prices)-1)
	var changes int64
	var share float64
	worth := 1.0
	for i := range returns {
		returns[i] = prices[i+1]/prices[i] - 1
		if worth <= 0 {
			continue
		}
		if wanted := decide(prices[:i+1], prices[i+1], random); math.Abs(wanted-share) > 0.02*math.Abs(wanted) {
			share, changes = wanted, changes+1
		}
		growth := 1 + share*returns[i]
		exposure[i], worth, share = share, worth*max(0, growth), share*(1+returns[i])/growth
	}
	return report.Weigh(exposure, returns, changes, worth-1)
}

// quarterHours picks 90 hours of closes of a minute, and keeps every fifteenth. That makes as many steps as a stretch.
func quarterHours(closes []float64, random *rand.Rand) (prices []float64) {
	const minutes = 90 * 60
	start := random.IntN(len(closes) - minutes)
	for minute := 0; minute <= minutes; minute += 15 {
		prices = append(prices, closes[start+minute])
	}
	return prices
}

func TestTheVerdictIsCalibratedForShortsAndLeverage(t *testing.T) {
	t.Parallel()
	for _, market := range []struct {
		name  string
		files []string
		pick  func([]float64, *rand.Rand) []float64
	}{
		{"2020", []string{hourlyBTC, hourlyETH}, stretch},
		{"2025", []string{perpetualMinutes("BTC"), perpetualMinutes("ETH"), perpetualMinutes("LAYER")}, quarterHours},
	} {
		var closes [][]float64
		for _, file := range market.files {
			closes = append(closes, realCloses(t, file))
		}
		for _, c := range []struct {
			name     string
			agent    agent
			shuffles bool
			// Of so many runs, from least to most may be called an edge, and at least tested must get a p.
			runs, least, most, tested int
		}{
			// An exact 5% test gives over 33 of 500 one time in twenty.
			{name: "coin flips", agent: eitherWay(coinFlipper, 1), runs: 500, least: 5, most: 33, tested: 500},
			{name: "coin flips at 5x", agent: eitherWay(coinFlipper, 5), runs: 500, least: 5, most: 33, tested: 450},
			{name: "always short", agent: always(-1), runs: 200, most: 16, tested: 60},
			{name: "always long at 3x", agent: always(3), runs: 200, most: 16, tested: 60},
			{name: "always short, at random sizes", agent: around(-1), runs: 200, most: 16, tested: 200},
			{name: "always long around 3x", agent: around(3), runs: 200, most: 16, tested: 200},
			{name: "doubling a losing short", agent: doubler, shuffles: true, runs: 200, most: 20, tested: 180},
			{name: "right about falls", agent: shortOrOut(rightThreeInFour), runs: 100, least: 97, most: 100},
			{name: "right either way at 3x", agent: eitherWay(rightThreeInFour, 3), runs: 100, least: 90, most: 100},
		} {
			t.Run(market.name+" "+c.name, func(t *testing.T) {
				t.Parallel()
				var edges, tested int
				for seed := range c.runs {
					random := rand.New(rand.NewPCG(uint64(seed), 19))
					prices := market.pick(closes[seed%len(closes)], random)
					if c.shuffles {
						prices = shuffled(prices, random)
					}
					verdict := tryLeveraged(c.agent, prices, random)
					if verdict.LuckP != nil {
						tested++
					}
					if verdict.Evidence == report.Edge {
						edges++
					}
				}
				t.Logf("%d of %d get edge; %d were tested", edges, c.runs, tested)
				if edges < c.least || edges > c.most || tested < c.tested {
					t.Errorf("want %d to %d edges, and at least %d tested", c.least, c.most, c.tested)
				}
			})
		}
	}
}
