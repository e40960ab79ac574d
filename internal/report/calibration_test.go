package report_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"attest/internal/report"
	"attest/internal/test/testkit"
)

const (
	hourlyBTC = "market-data/candles/BTCUSDT_1h_2020-11-17.csv"
	hourlyETH = "market-data/candles/ETHUSDT_1h_2020-11-18.csv"
	// usualCost is the default fee and slippage, as a share of what is traded.
	usualCost = 0.0015
)

func realCloses(t *testing.T, name string) (closes []float64) {
	file, err := os.Open(testkit.Shared(t, name))
	must(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	must(t, err)
	for _, row := range rows[1:] {
		price, err := strconv.ParseFloat(row[4], 64)
		must(t, err)
		closes = append(closes, price)
	}
	return closes
}

// An agent says what share of its equity to hold from a step on. It is given the price
// after that step too, which only an agent that is meant to have skill may look at.
type agent func(past []float64, next float64, random *rand.Rand) float64

func coinFlipper(_ []float64, _ float64, random *rand.Rand) float64 { return float64(random.IntN(2)) }

func rightThreeInFour(past []float64, next float64, random *rand.Rand) float64 {
	if rises, isRight := next > past[len(past)-1], random.IntN(4) > 0; rises == isRight {
		return 1
	}
	return 0
}

// gridTrader holds a twentieth more for each percent that the price is under its start.
func gridTrader(past []float64, _ float64, _ *rand.Rand) float64 {
	return min(1, max(0, 0.5-0.05*math.Round(100*(past[len(past)-1]/past[0]-1))))
}

// dipBuyer holds while the price is 2% under the highest of its last 12 steps.
func dipBuyer(past []float64, _ float64, _ *rand.Rand) float64 {
	if past[len(past)-1] < 0.98*slices.Max(past[max(0, len(past)-12):]) {
		return 1
	}
	return 0
}

func holder([]float64, float64, *rand.Rand) float64 { return 1 }
func idler([]float64, float64, *rand.Rand) float64  { return 0 }

// tryAgent trades only when the agent changes its mind, so the exposure drifts with the price in between.
func tryAgent(decide agent, prices []float64, cost float64, random *rand.Rand) report.Verdict {
	var exposure, returns []float64
	var changes int64
	var wanted, share float64
	worth := 1.0
	for i := 1; i < len(prices); i++ {
		if now := decide(prices[:i], prices[i], random); now != wanted {
			worth *= 1 - cost*math.Abs(now-share)
			wanted, share, changes = now, now, changes+1
		}
		r := prices[i]/prices[i-1] - 1
		exposure, returns = append(exposure, share), append(returns, r)
		worth, share = worth*(1+share*r), share*(1+r)/(1+share*r)
	}
	return report.Weigh(exposure, returns, changes, worth-1)
}

// stretch picks 60 days of hourly closes, and keeps every fourth.
func stretch(closes []float64, random *rand.Rand) (prices []float64) {
	const hours = 60 * 24
	start := random.IntN(len(closes) - hours)
	for hour := 0; hour <= hours; hour += 4 {
		prices = append(prices, closes[start+hour])
	}
	return prices
}

// shuffled has the same returns in another order, so that the past says nothing about the next.
func shuffled(prices []float64, random *rand.Rand) []float64 {
	mixed := []float64{prices[0]}
	for step, i := range random.Perm(len(prices) - 1) {
		mixed = append(mixed, mixed[step]*prices[i+1]/prices[i])
	}
	return mixed
}

func TestTheVerdictIsCalibrated(t *testing.T) {
	t.Parallel()
	markets := [][]float64{realCloses(t, hourlyBTC), realCloses(t, hourlyETH)}
	for _, c := range []struct {
		name     string
		agent    agent
		cost     float64
		shuffles bool
		// Of so many runs, from least to most may be called an edge, and at least tested must get a p.
		runs, least, most, tested int
	}{
		{name: "coin flips", agent: coinFlipper, cost: usualCost, runs: 500, most: 25, tested: 500},
		// An exact 5% test gives over 33 of 500 one time in twenty. None at all would mean a blind test.
		{name: "coin flips at no cost", agent: coinFlipper, runs: 500, least: 5, most: 33, tested: 500},
		{name: "grid at no cost", agent: gridTrader, shuffles: true, runs: 200, most: 20, tested: 150},
		{name: "dips at no cost", agent: dipBuyer, shuffles: true, runs: 200, most: 20, tested: 150},
		{name: "holder", agent: holder, runs: 100},
		{name: "idler", agent: idler, runs: 100},
		{name: "right three times in four", agent: rightThreeInFour, cost: usualCost, runs: 100, least: 97, most: 100},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var edges, tested int
			for seed := range c.runs {
				random := rand.New(rand.NewPCG(uint64(seed), 17))
				prices := stretch(markets[seed%2], random)
				if c.shuffles {
					prices = shuffled(prices, random)
				}
				verdict := tryAgent(c.agent, prices, c.cost, random)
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
