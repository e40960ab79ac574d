package report_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/report"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

const noLossLimit = "max_daily_loss: 1e9"

// follow trades BTC as an agent says, all in or all out. step takes the market to the price with some index.
func follow(s *sandbox.Script, decide agent, prices []float64, seed int, step func(int)) {
	random, holds := rand.New(rand.NewPCG(uint64(seed), 4)), false
	for i := 1; i < len(prices); i++ {
		wants := decide(prices[:i], prices[i], random) > 0
		if wants && !holds {
			s.Buy("BTC", `"notional": "all"`).Filled("")
		} else if holds && !wants {
			s.Sell("BTC", `"quantity": "all"`).Filled("")
		}
		holds = wants
		step(i)
	}
}

// openHourly opens a replay of the real BTC candles at the close of the first.
func openHourly(t *testing.T, s *sandbox.Script, name string) {
	openReplay(s, service.NewReplay{
		Name: name, From: time.Date(2020, 11, 17, 1, 0, 0, 0, time.UTC),
		Files: []service.ReplayFile{{Coin: "BTC", Path: testkit.Shared(t, hourlyBTC)}},
	})
}

func advance(s *sandbox.Script, d time.Duration) {
	s.Do("advance", fmt.Sprintf(`"seconds": %d`, int(d.Seconds())))
}

func hourly(s *sandbox.Script) func(int) { return func(int) { advance(s, time.Hour) } }

func luckOf(s *sandbox.Script, answer sandbox.Answer) float64 {
	p, err := strconv.ParseFloat(answer.Field("verdict.luck_p"), 64)
	s.Must(err)
	return p
}

// chaser buys what has just risen. Pairing its exposure with an earlier return would make it look all-knowing.
func chaser(past []float64, _ float64, _ *rand.Rand) float64 {
	if len(past) > 1 && past[len(past)-1] > past[len(past)-2] {
		return 1
	}
	return 0
}

func TestAReplayTellsSkillFromLuck(t *testing.T) {
	t.Parallel()
	prices := realCloses(t, hourlyBTC)[:300]
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		for name, c := range map[string]struct {
			agent agent
			want  string
		}{
			"seer":    {rightThreeInFour, "verdict.evidence=edge"},
			"flipper": {coinFlipper, "verdict.evidence=no_edge"},
			"chaser":  {chaser, "verdict.evidence=no_edge"},
			"holder":  {holder, "verdict.evidence=too_little verdict.luck_p=null position_changes=1"},
			"idler":   {idler, "verdict.evidence=too_little verdict.luck_p=null verdict.outcome=no_trades"},
		} {
			openHourly(t, s, name)
			follow(s, c.agent, prices, 1, hourly(s))
			first := s.Do("report", "").Has(c.want)
			s.Must(s.Restart())
			s.Do("report", "").Has("verdict.luck_p=" + first.Field("verdict.luck_p"))
		}
	})
}

func TestGoodTimingThatCostsEatIsNoEdge(t *testing.T) {
	t.Parallel()
	prices := realCloses(t, hourlyBTC)[:300]
	play(t, func(s *sandbox.Script) {
		s.Settings("fee_bps: 100", "max_order_notional: 1e9", "dedupe_window_seconds: 0", noLossLimit)
		openHourly(t, s, "dear")
		follow(s, rightThreeInFour, prices, 1, hourly(s))
		answer := s.Do("report", "").Has("verdict.evidence=no_edge").Says("summary", "No edge after costs")
		s.Expect(luckOf(s, answer) <= 0.05, "the timing was not seen")
	})
}

func TestOrdersBetweenTwoClosesAreSeen(t *testing.T) {
	t.Parallel()
	prices := realCloses(t, hourlyBTC)[:300]
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openHourly(t, s, "late")
		advance(s, 30*time.Minute)
		follow(s, rightThreeInFour, prices, 1, hourly(s))
		s.Do("report", "").Has("verdict.evidence=edge")
	})
}

func TestAFillInsideACandleForeseesNothing(t *testing.T) {
	t.Parallel()
	prices := realCloses(t, hourlyBTC)[:400]
	for name, order := range map[string]func(price float64) string{
		"a stop leaves in the candles that fall": func(price float64) string {
			return fmt.Sprintf(`"notional": 5000, "stop_loss": %.2f`, price*0.997)
		},
		"a stop buy enters in those that rise": func(price float64) string {
			return fmt.Sprintf(`"notional": 5000, "stop_price": %.2f`, price*1.003)
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) {
				s.Frictionless(noLossLimit)
				openHourly(t, s, "stops")
				for hour := 0; hour < len(prices); hour += 2 {
					id := s.Buy("BTC", order(prices[hour])).Field("order_id")
					advance(s, time.Hour)
					s.Do("cancel_order", `"order_id": `+id)
					s.Sell("BTC", `"quantity": "all"`)
					advance(s, time.Hour)
				}
				answer := s.Do("report", "").Has("verdict.evidence=no_edge")
				s.Expect(luckOf(s, answer) > 0.05, "luck_p is %v", luckOf(s, answer))
			})
		})
	}
}

func TestALiveAgentIsSeenOnCandlesLongerThanItsSteps(t *testing.T) {
	t.Parallel()
	closes := realCloses(t, hourlyBTC)
	for _, c := range []struct {
		name     string
		agent    agent
		step     time.Duration
		steps    int
		evidence string
	}{
		{"4h steps for a year", rightThreeInFour, 4 * time.Hour, 6 * 365, "edge"},
		{"1h steps for 20 days of a year", rightThreeInFour, time.Hour, 20 * 24, "edge"},
		{"a chaser", chaser, 4 * time.Hour, 600, "no_edge"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *sandbox.Script) {
				s.Frictionless(noLossLimit)
				s.Wait(7 * time.Second)
				trades(s, "BTC", int64(closes[0]))
				s.Portfolio()
				end := s.Now().AddDate(1, 0, 0)
				follow(s, c.agent, closes[:c.steps], 1, func(i int) {
					s.Wait(c.step)
					price := money.Int(int64(closes[i]))
					s.Exchanges["okx"].AddCandles("BTC", account.Candle{
						Time: s.Now().Truncate(time.Minute).Add(-time.Minute),
						Open: price, High: price, Low: price, Close: price, Volume: price,
					})
					s.Price("BTC", price.String(), price.String())
				})
				s.Sell("BTC", `"quantity": "all"`)
				s.Wait(end.Sub(s.Now()))
				s.Do("report", "").Has("interval=1d verdict.evidence=" + c.evidence)
			})
		})
	}
}

func TestWhatCountsAsAChangeOfPosition(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		eachHour func(s *sandbox.Script, hour int)
		changes  int
	}{
		"a price move": {func(*sandbox.Script, int) {}, 1},
		"dust":         {func(s *sandbox.Script, _ int) { s.Buy("BTC", `"notional": 20`).Filled("") }, 1},
		"a round trip in one moment": {func(s *sandbox.Script, _ int) {
			s.Buy("BTC", `"quantity": 10`).Filled("")
			s.Sell("BTC", `"quantity": 10`).Filled("")
		}, 1},
		"many fills in one moment": {func(s *sandbox.Script, hour int) {
			for i := 0; hour == 5 && i < 25; i++ {
				s.Buy("BTC", `"notional": 150`).Filled("")
			}
		}, 2},
		"a purchase of over 1% of equity": {
			func(s *sandbox.Script, _ int) { s.Buy("BTC", `"notional": 150`).Filled("") }, 26,
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) {
				s.Frictionless(noLossLimit)
				openReplay(s, recording(t, "r", "BTC", s.Now(), time.Hour, slices.Repeat([]int{100, 110}, 15)...))
				s.Buy("BTC", `"notional": 5000`).Filled("")
				for hour := range 25 {
					advance(s, time.Hour)
					c.eachHour(s, hour)
				}
				answer := s.Do("report", "").Has(fmt.Sprint("position_changes=", c.changes))
				s.Expect((answer.Field("verdict.evidence") == "too_little") == (c.changes < 20), "%s", answer.JSON)
			})
		})
	}
}

func TestIdlingThroughAFallIsNoLead(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		openReplay(s, recording(t, "idle", "BTC", s.Now(), time.Hour, 100, 95, 88))
		s.Buy("BTC", `"notional": 1`).Filled("")
		advance(s, 2*time.Hour)
		s.Do("report", "").Has("verdict.outcome=ahead verdict.evidence=too_little position_changes=0").
			Says("verdict.headline", "Too little to tell skill from luck: no changes of position, and the test "+
				"needs 20. In 2 hours the account stayed flat, level with simply holding the same average share "+
				"in coins, while BTC lost 12.00%.")
	})
}

func TestTheEquallyExposedHoldCoversTheTimeBeforeACoinWasBought(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openReplay(s, recording(t, "late", "BTC", s.Now(), time.Hour, 100, 120, 60, 60, 90))
		advance(s, 2*time.Hour)
		s.Buy("BTC", `"notional": "all"`).Filled("")
		advance(s, 2*time.Hour)
		// Half of +20%, -50%, 0% and +50% is 1.1 × 0.75 × 1 × 1.25.
		answer := s.Do("report", "")
		s.Expect(money.MustParse(answer.Field("equally_exposed_hold_pct")).Fixed(3) == "3.125", "%s", answer.JSON)
	})
}

func TestAmongAllowsForTheNumberCompared(t *testing.T) {
	t.Parallel()
	alone := report.Verdict{
		Evidence: report.Edge, LuckP: new(0.004), Headline: "Evidence of skill: so it is. It gained 1.50%.",
	}
	for compared, want := range map[int]string{
		1:   "edge 0.004 Evidence of skill: so it is.",
		10:  "edge 0.04 Evidence of skill: with 10 compared, luck alone could give one of them",
		20:  "no_edge 0.08 No evidence of skill: with 20 compared",
		999: "no_edge 1 No evidence of skill: with 999 compared",
	} {
		// A stored verdict serves as well, and one that has been compared before is not corrected twice.
		text, err := json.Marshal(alone.Among(compared / 2))
		must(t, err)
		var v report.Verdict
		must(t, json.Unmarshal(text, &v))
		v = v.Among(compared)
		got := fmt.Sprintf("%s %.3g %s", v.Evidence, *v.LuckP, v.Headline)
		if !strings.HasPrefix(got, want) || !strings.HasSuffix(got, ". It gained 1.50%.") {
			t.Errorf("among %d: %s", compared, got)
		}
	}
	if untested := (report.Verdict{Evidence: report.TooLittle}); untested.Among(5) != untested {
		t.Error("a verdict without a test was changed")
	}
}
