package service_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

var reportSeeds = flag.Uint64("report-seeds", 1,
	"number of histories on which continued reports are compared; above 1, every report of each is")

// A twinReports asks for each report twice: from a service that goes on from its last one, and from nothing.
type twinReports struct {
	*sandbox.Script
	t *testing.T
	// newProcess returns a service that has nothing in memory.
	newProcess func() *service.Service
	// outage is set while a new process could not get the candles that this one has.
	outage bool
	// market is that of the account, and liquidated is set once a report has had a liquidation.
	market     account.Market
	liquidated bool
	// asked counts the reports that were compared, and continued those that took under half of the steps.
	asked, continued int
	// sampled counts those that were offered for comparing.
	sampled   int
	intervals map[string]bool
	longest   time.Duration
}

func newTwinReports(t *testing.T, s *sandbox.Script) *twinReports {
	return &twinReports{Script: s, t: t, newProcess: s.NewService, market: account.Spot, intervals: map[string]bool{}}
}

func (w *twinReports) ask(caller api.Caller, args api.Args) (r *api.Report, steps int) {
	w.t.Helper()
	request := w.Who.With("report", args)
	request.Progress = func(_, _ int64) { steps++ }
	r, rejection, err := api.Ask[api.Report](w.Context, caller, request)
	if err != nil || rejection != nil {
		w.t.Fatalf("no report: %v %v", err, rejection)
	}
	w.liquidated = w.liquidated || r.Perpetuals != nil && r.Liquidations > 0
	w.intervals[r.Interval], w.longest = true, max(w.longest, r.To.Sub(r.From))
	return r, steps
}

func (w *twinReports) compare(args api.Args) *api.Report {
	w.t.Helper()
	got, steps := w.ask(w.Service, args)
	var want *api.Report
	var allSteps int
	if w.outage {
		w.Service.WithoutFolds(func() { want, allSteps = w.ask(w.Service, args) })
	} else {
		other := w.newProcess()
		want, allSteps = w.ask(other, args)
		must(w.t, other.Close())
	}
	gotFields, wantFields := fieldsOf(w.t, got), fieldsOf(w.t, want)
	for _, name := range slices.Sorted(maps.Keys(wantFields)) {
		if string(gotFields[name]) != string(wantFields[name]) {
			w.t.Fatalf("report %d %v: %s is\n%.900s\nbut from nothing it is\n%.900s",
				w.asked, args, name, gotFields[name], wantFields[name])
		}
	}
	w.asked++
	if 2*steps < allSteps {
		w.continued++
	}
	return got
}

func fieldsOf(t *testing.T, r *api.Report) (fields map[string]json.RawMessage) {
	text, err := json.Marshal(r.Report)
	must(t, err)
	must(t, json.Unmarshal(text, &fields))
	return fields
}

// sample is compare for one report in five, since building from nothing takes most of the time.
// The others still go on from the last, so a fault in one shows in a later one. A long run compares all.
func (w *twinReports) sample(args api.Args) *api.Report {
	w.t.Helper()
	if w.sampled++; w.sampled%5 == 0 || *reportSeeds > 1 {
		return w.compare(args)
	}
	r, _ := w.ask(w.Service, args)
	return r
}

// askPeriods asks for the run, for all runs, for a period whose start moves, and for one that has ended.
func (w *twinReports) askPeriods(ask func(api.Args) *api.Report) {
	w.t.Helper()
	now := ask(nil).To
	opened := ask(api.Args{"from": "2000-01-01T00:00:00Z"}).From
	if ended := now.Truncate(3 * time.Hour); ended.After(opened) {
		ask(api.Args{"from": opened, "to": ended})
	}
	ask(api.Args{"from": now.Add(-5 * time.Hour).Truncate(time.Hour)})
}

// trade places an order at the market, or one that rests near a price.
func (w *twinReports) trade(random *rand.Rand, coin string, price float64) {
	size := fmt.Sprintf(`"notional": %d`, 200+random.IntN(900))
	if w.market == account.Perps {
		size += `, "leverage": 80`
	}
	switch random.IntN(6) {
	case 0:
		w.Sell(coin, size)
	case 1:
		w.Sell(coin, `"quantity": "all"`)
	case 2:
		w.Buy(coin, fmt.Sprintf(`%s, "limit_price": %.2f, "time_in_force": "gtc"`, size, price*0.998))
	case 3:
		w.Buy(coin, fmt.Sprintf(`%s, "stop_loss": %.2f, "take_profit": %.2f`, size, price*0.99, price*1.01))
	default:
		w.Buy(coin, size)
	}
}

var walkingCoins = []string{"BTC", "ETH", "SOL"}

// A walkingMarket moves its prices at random as time passes. Each exchange is a cent dearer than the one before.
type walkingMarket struct {
	*sandbox.Script
	random *rand.Rand
	cents  map[string]int64
	next   time.Time
}

func newWalkingMarket(s *sandbox.Script, random *rand.Rand) *walkingMarket {
	cents := map[string]int64{"BTC": 5_000_000, "ETH": 300_000, "SOL": 100_000}
	m := &walkingMarket{s, random, cents, s.Now().Add(-4 * 24 * time.Hour)}
	for _, coin := range walkingCoins {
		m.AddFunding(coin, hourlyRates(s.Now())...)
	}
	m.pass(0)
	return m
}

func (m *walkingMarket) pass(d time.Duration) {
	m.Wait(d)
	exchanges := slices.Sorted(maps.Keys(m.Exchanges))
	for ; !m.next.Add(time.Minute).After(m.Now()); m.next = m.next.Add(time.Minute) {
		for _, coin := range walkingCoins {
			was := m.cents[coin]
			is := was + was*(m.random.Int64N(21)-10)/10_000
			m.cents[coin] = is
			for i, name := range exchanges {
				price := func(cents int64) money.Amount { return money.New(cents+int64(i), -2) }
				candle := account.Candle{
					Time: m.next, Open: price(was), Close: price(is),
					High: price(max(was, is)), Low: price(min(was, is)), Volume: money.Int(1000),
				}
				m.Exchanges[name].AddCandles(coin, candle)
				if i == 0 {
					m.AddPerpCandles(coin, candle)
				}
			}
		}
	}
	for coin, cents := range m.cents {
		m.Price(coin, money.New(cents, -2).String(), money.New(cents+1, -2).String())
		m.PricePerp(coin, money.New(cents, -2).String(), money.New(cents+1, -2).String(), "")
	}
}

// hourlyRates has a month of funding from a time on, of either sign.
func hourlyRates(from time.Time) (rates []account.FundingRate) {
	for hour := range 30 * 24 {
		at := from.Truncate(time.Hour).Add(time.Duration(hour) * time.Hour)
		rates = append(rates, account.FundingRate{Time: at, Rate: money.New(int64(hour%5-1), -4)})
	}
	return rates
}

func writeRates(t *testing.T, rates []account.FundingRate) string {
	text := []byte("time,rate\n")
	for _, rate := range rates {
		text = fmt.Appendf(text, "%d,%s\n", rate.Time.Unix(), rate.Rate)
	}
	path := filepath.Join(t.TempDir(), "funding.csv")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

func (m *walkingMarket) failCandles(coin string, fail bool) {
	for _, exchange := range m.Exchanges {
		exchange.FailCandlesOf(coin, fail)
	}
	for _, venue := range m.Venues {
		venue.FailCandlesOf(coin, fail)
	}
}

func (m *walkingMarket) failOKX(fail bool) {
	m.Exchanges["okx"].Fail(fail)
	m.Venues["okx"].Fail(fail)
}

// pastAnyPause is longer than a feed leaves a failed exchange alone.
const pastAnyPause = 11 * time.Minute

func eachSeed(t *testing.T, history func(*twinReports, *rand.Rand)) {
	for _, market := range []account.Market{account.Spot, account.Perps} {
		if market == account.Spot || testkit.IsThorough() {
			eachSeedOn(t, market, history)
		}
	}
}

func eachSeedOn(t *testing.T, market account.Market, history func(*twinReports, *rand.Rand)) {
	for seed := range *reportSeeds {
		t.Run(fmt.Sprint(market, " seed ", seed), func(t *testing.T) {
			t.Parallel()
			play(t, func(s *sandbox.Script) {
				s.Settings("dedupe_window_seconds: 0", "max_daily_loss: 60",
					"max_leverage: 80", "market: "+string(market))
				w := newTwinReports(t, s)
				w.market = market
				history(w, rand.New(rand.NewPCG(seed, 18)))
				t.Logf("%d of %d reports went on from the last; intervals %v", w.continued, w.asked, w.intervals)
				s.Expect(w.liquidated == (market == account.Perps), "liquidated: %t", w.liquidated)
				s.Expect(w.longest > 12_000*time.Minute, "no period was too long for slots of a minute")
				s.Expect(w.continued > w.asked/3, "only %d of %d reports went on from the last", w.continued, w.asked)
			})
		})
	}
}

func TestAContinuedLiveReportEqualsOneFromNothing(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(w *twinReports, random *rand.Rand) {
		m := newWalkingMarket(w.Script, random)
		for step := range 60 {
			coin := walkingCoins[random.IntN(min(1+step/10, len(walkingCoins)))]
			trade := func() { w.trade(random, coin, float64(m.cents[coin])/100) }
			switch kind := random.IntN(20); {
			case step%25 == 24: // to longer candles and wider slots
				m.pass(time.Duration(step*step) * 4 * time.Minute)
			case kind == 0:
				w.Do("reset", "")
			case kind == 1:
				w.Do("resume", "")
			case kind == 2: // a fill on another venue
				m.failOKX(true)
				trade()
				m.failOKX(false)
				m.pass(pastAnyPause)
			case kind < 5: // an outage, after which resting orders are settled late
				trade()
				m.failCandles(coin, true)
				m.pass(time.Duration(random.IntN(3600)) * time.Second)
				w.outage = true
				w.askPeriods(w.compare)
				w.outage = false
				m.failCandles(coin, false)
				m.pass(pastAnyPause)
			case kind < 13:
				trade()
				m.pass(time.Duration(random.IntN(3)) * 30 * time.Second)
			default:
				m.pass(time.Duration(random.IntN(1_200_000)) * time.Millisecond)
			}
			w.askPeriods(w.sample)
		}
		w.Expect(len(w.intervals) > 1, "the interval never changed")
	})
}

func TestAContinuedReplayReportEqualsOneFromNothing(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(w *twinReports, random *rand.Rand) {
		const minutes = 20_000
		prices := map[string][]int{}
		file := func(coin string, length int) string {
			prices[coin] = []int{500_000}
			for n := range minutes {
				prices[coin] = append(prices[coin], prices[coin][n]+random.IntN(1001)-500)
			}
			return writeMinutes(w.t, length, func(n int) int { return prices[coin][n] })
		}
		// One coin's candles end long before the other's.
		spec := service.NewReplay{Files: []service.ReplayFile{{Coin: "ETH", Path: file("ETH", 11_000)}}}
		if w.market == account.Perps {
			spec.Funding = []service.ReplayFile{{Coin: "BTC", Path: writeRates(w.t, hourlyRates(replayMinute(0)))}}
		}
		openReplay(w.Script, file("BTC", minutes), spec)
		for step, minute := 0, 0; step < 60; step++ {
			coin := walkingCoins[random.IntN(min(1+step/10, 2))]
			advance := func(by int) {
				minute = min(minute+by, minutes)
				advanceClock(w.Script, time.Duration(by)*time.Minute)
			}
			switch kind := random.IntN(20); {
			case step == 50: // to wider slots
				advance(12_000)
			case kind == 0:
				w.Do("reset", "")
			case kind == 1:
				w.Do("resume", "")
			case kind < 13:
				w.trade(random, coin, float64(prices[coin][minute])/100)
				advance(random.IntN(3))
			default:
				advance(1 + random.IntN(20+step))
			}
			w.askPeriods(w.sample)
		}
	})
}

// In small steps, the interval and the slots each change while all else stays the same.
func TestAContinuedReportCrossesToLongerCandlesAndWiderSlots(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		w, m := newTwinReports(t, s), newWalkingMarket(s, rand.New(rand.NewPCG(1, 1)))
		start := s.Now()
		s.Buy("BTC", `"notional": 1000`).Filled("")
		for _, limit := range []time.Duration{1500 * time.Minute, 12_000 * time.Minute} {
			m.pass(start.Add(limit - 2*time.Minute).Sub(s.Now()))
			for range 5 {
				s.Buy("BTC", `"notional": 500`).Filled("")
				w.compare(nil)
				m.pass(time.Minute)
			}
		}
		s.Expect(len(w.intervals) == 3, "the intervals are %v", w.intervals)
	})
}

func TestAFillSettledLateGoesBeforeTheClosesAlreadyMeasured(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		w, m := newTwinReports(t, s), newWalkingMarket(s, rand.New(rand.NewPCG(1, 1)))
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Buy("SOL", fmt.Sprintf(`"notional": 500, "limit_price": %d, "time_in_force": "gtc"`, m.cents["SOL"]/100-1))
		m.failCandles("SOL", true)
		m.cents["SOL"] /= 2
		m.pass(time.Hour)
		s.Do("report", "").Has("trades=1 unknown.max_drawdown_pct=absent")
		m.failCandles("SOL", false)
		m.pass(pastAnyPause)
		s.Expect(w.compare(nil).Trades == 2, "the limit order has not filled")
	})
}

func TestCandlesThatAnExchangeAddsLaterAreTakenIn(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		w, start := newTwinReports(t, s), s.Now()
		add := func(minute, price int64) {
			p := money.Int(price)
			s.Exchanges["okx"].AddCandles("BTC", account.Candle{
				Time: start.Add(time.Duration(minute) * time.Minute), Open: p, High: p, Low: p, Close: p, Volume: p,
			})
		}
		s.Buy("BTC", `"notional": 1000`).Filled("")
		s.Wait(time.Hour)
		s.Expect(w.compare(nil).MaxDrawdownPct == nil, "a drawdown with no candles")
		add(-1, 50_000)
		s.Wait(5 * time.Minute)
		s.Expect(w.compare(nil).MaxDrawdownPct.Below(money.Int(1)), "a drawdown in a flat market")
		add(30, 25_000)
		s.Wait(5 * time.Minute)
		s.Expect(w.compare(nil).MaxDrawdownPct.Above(money.Int(4)), "the fall is missed")
	})
}

func TestAnAccountOpenedAgainGetsNothingOfTheOldOnesReport(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		w := newTwinReports(t, s)
		for _, c := range []struct{ slope, notional int }{{1, 500}, {1, 900}, {-1, 900}} {
			openReplay(s, writeMinutes(t, 200, func(n int) int { return 100_000 + c.slope*n }), service.NewReplay{})
			s.Buy("BTC", fmt.Sprint(`"notional": `, c.notional)).Filled("")
			advanceClock(s, time.Hour)
			w.askPeriods(w.compare)
			_, err := s.Service.DeleteReplay(s.Context, s.Who.Account)
			must(t, err)
		}
	})
}

func TestAReportThatIsGivenUpHasNotWorkedInVain(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		w := newTwinReports(t, s)
		openReplay(s, writeMinutes(t, 3000, func(n int) int { return 100_000 + n%77 }), service.NewReplay{})
		s.Buy("BTC", `"notional": 500`).Filled("")
		advanceClock(s, 2900*time.Minute)
		ctx, giveUp := context.WithCancel(s.Context)
		defer giveUp()
		request := s.Who.With("report", nil)
		request.Progress = func(done, _ int64) {
			if done > 2500 {
				giveUp()
			}
		}
		_, err := s.Call(ctx, request)
		s.Expect(err != nil, "the report went on")
		w.compare(nil)
		s.Expect(w.continued == 1, "the next report began again")
	})
}
