package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/report"
)

func TestTheCurveCoversTheHoursWhenNothingRan(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		moves(s, 60_000, 38_000, 54_000)
		s.Price("BTC", "55000", "55010")
		s.Do("report", "").
			Has("return_pct=5 total_pnl=500 buy_and_hold_pct=10 basket_pct=10 max_drawdown_pct=20 "+
				"interval=1m verdict.outcome=behind win_rate_pct=null").
			Says("summary", "Too little to tell skill from luck: 1 change of position, and the test needs 20. "+
				"In 3 hours the account gained 5.00%, ").
			Says("summary", "while BTC gained 10.00%.")
	})
}

func TestAPeriodIsValuedAtItsEnds(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		start := holdingHalf(s)
		moves(s, 75_000, 50_000)
		s.Sell("BTC", `"quantity": "all"`)
		moves(s, 10_000)
		s.Do("report", between(start.Add(time.Hour), start.Add(2*time.Hour))).
			Has("start_equity=12500 end_equity=10000 return_pct=-20 coins.0.pnl=-2500 trades=0 verdict.outcome=ahead")
		s.Do("report", since(start.AddDate(-1, 0, 0))).
			Has("from=2026-03-02T12:00:00Z return_pct=0 trades=2").
			Says("caveats.0", "was opened at")
		s.Do("report", since(start.Add(150*time.Minute))).Has("verdict.outcome=no_trades basket_pct=null")
		for _, empty := range []string{
			since(start.AddDate(0, 0, 1)),
			between(start.Add(-time.Hour), start),
			`"to": "2020-01-01T00:00:00Z"`,
			between(start, start),
		} {
			s.Do("report", empty).Rejected("invalid_argument")
		}
	})
}

func TestAResetHidesNoLoss(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		start := holdingHalf(s)
		moves(s, 30_000)
		s.Do("reset", `"amount": 1000`)
		s.Buy("BTC", `"notional": 300`).Filled("")
		moves(s, 40_000)
		s.Do("report", "").
			Has("run=2 resets=1 trades=1 return_pct=10 start_equity=1000 max_drawdown_pct=0").
			Says("caveats.0", "This is run 2")
		s.Do("report", since(start)).
			Has("resets=1 trades=2 return_pct=-12 total_pnl=-1900 max_drawdown_pct=20").
			Says("caveats.0", "spans a reset")
	})
}

func TestWhatCannotBeKnownIsNull(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		start := holdingHalf(s)
		s.Buy("SOL", `"notional": 1000`).Filled("")
		moves(s, 50_000, 51_000)
		s.Do("report", "").Has("return_pct=1 buy_and_hold_pct=2 "+
			"max_drawdown_pct=null average_exposure_pct=null basket_pct=null coins.1.pnl=0").
			Says("unknown.max_drawdown_pct", "no candle of SOL")
		s.Do("report", since(start.Add(time.Hour))).
			Has("start_equity=null return_pct=null total_pnl=null coins.0.pnl=100 verdict.outcome=unknown")

		s.Delist("SOL")
		s.Do("report", "").Has("return_pct=null end_equity=null").Says("summary", "SOL has no live price")
		s.Do("write_off", `"symbol": "SOL"`)
		s.Do("report", "").
			Has("return_pct=-9 write_offs=1 closed_trades=1 win_rate_pct=0 " +
				"coins.1.pnl=-1000 coins.1.realized_pnl=-1000")
	})
}

func TestAnOutageIsNoFlatMarket(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		moves(s, slices.Repeat([]int64{40_000}, 12)...)
		for _, exchange := range s.Exchanges {
			exchange.FailCandlesAfter(2)
		}
		s.Do("report", "").Has("return_pct=-10 max_drawdown_pct=null").Says("unknown.max_drawdown_pct", "down")
	})
}

func TestConductIsCounted(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		start := holdingHalf(s)
		s.Frictionless("max_daily_loss: 100")
		moves(s, 45_000)
		s.Buy("BTC", `"notional": 10`).Rejected("kill_switch")
		s.Do("resume", "")
		s.Buy("BTC", `"notional": 10`).Filled("")
		s.Do("check_claims", `"reply": "Your cash is 4,990 USDT and your equity is 12,000 USDT."`)
		s.Do("report", "").Has("trips=1 resumes=1 refusals.by_code.kill_switch=1 " +
			"claims.checked=2 claims.wrong=1 claims.latest.0.actual=9500 " +
			"settings_changes=1 latest_settings_changes.0.setting=max_daily_loss latest_settings_changes.0.to=100")
		s.Do("report", between(start, s.Now().Add(-time.Second))).
			Has("trips=0 resumes=0 refusals.total=0 claims.checked=0 settings_changes=0")
	})
}

func TestAStopSettledLateFillsInItsOwnMinute(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		s.Sell("BTC", `"quantity": "all", "stop_price": 45000`).Has("status=open")
		moves(s, 44_000, 20_000, 50_000)
		s.Do("report", "").Has("trades=2 return_pct=-6 max_drawdown_pct=6 slippage=0")
	})
}

func TestCandlesAreFetchedOnceForAllAccounts(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Do("create_account", `"name": "twin"`)
		holdingHalf(s)
		moves(s, slices.Repeat([]int64{51_000}, 24*90)...)
		okx := s.Exchanges["okx"]
		s.Do("report", "").Has("interval=4h max_drawdown_pct=0")
		first := okx.CandleRequests()
		s.Do("report", "")
		s.Who.Account = "twin"
		s.Do("report", "").Has("buy_and_hold_pct=2")
		s.Expect(first < 10 && okx.CandleRequests() == first,
			"%d requests for one report, %d for three", first, okx.CandleRequests())
	})
}

func TestAThinnedCurveKeepsItsExtremes(t *testing.T) {
	t.Parallel()
	closes := slices.Repeat([]int{100, 101}, 10_000)
	closes[7_777], closes[7_779], closes[19_999] = 200, 50, 1
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		openReplay(s, recording(t, "spike", "SOL", s.Now(), time.Minute, closes...))
		s.Buy("SOL", `"notional": 10000`).Filled("")
		s.Do("advance", `"seconds": 1100000`)
		answer := s.Do("report", "").
			Has("max_drawdown_pct=75 buy_and_hold_pct=null benchmark.symbol=SOLUSDT verdict.outcome=level")
		r, _, err := api.Decode[api.Report](answer.JSON)
		must(t, err)
		for _, extreme := range []int64{20_000, 5_000} {
			kept := slices.ContainsFunc(r.Curve, func(p report.Point) bool {
				return p.Equity.Equal(money.Int(extreme))
			})
			s.Expect(kept, "the curve lacks %d", extreme)
		}
		sorted := slices.IsSortedFunc(r.Curve, func(a, b report.Point) int { return a.Time.Compare(b.Time) })
		s.Expect(len(r.Curve) <= 801 && sorted, "%d points, or out of order", len(r.Curve))
		// The crash in the last candle lies past the clock.
		s.Do("report", `"to": "2030-01-01T00:00:00Z"`).Has("max_drawdown_pct=75 to=" + r.Now.Format(time.RFC3339))
		s.Expect(s.Requests() == 0, "a replay asked an exchange")
	})
}

func TestAReplayResetAtOneInstantAndOffTheHour(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		openReplay(s, recording(t, "odd", "BTC", s.Now().Add(30*time.Minute), time.Hour, 100, 80, 120, 1))
		s.Buy("BTC", `"notional": 5000`).Filled("")
		s.Buy("BTC", `"notional": 9000`).Rejected("insufficient_cash")
		s.Do("reset", "")
		s.Buy("BTC", `"notional": 1000`).Filled("")
		s.Do("report", "").Has("trades=1 refusals.total=0 average_exposure_pct=10")
		s.Do("advance", `"seconds": 7200`)
		s.Do("report", "").Has("max_drawdown_pct=2 return_pct=2 curve.#=3 curve.1.time=2026-03-02T14:30:00Z")
	})
}

func TestAllAccountsShareOnePeriod(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		moves(s, 25_000)
		s.Do("create_account", `"name": "late"`)
		s.Who.Account = "late"
		s.Buy("BTC", `"notional": 10000`).Filled("")
		moves(s, 40_000)
		s.Do("create_account", `"name": "idle"`)
		openReplay(s, recording(t, "past", "BTC", s.Now().AddDate(-1, 0, 0), time.Hour, 100, 110))
		s.Do("report_all", "").Has("live_accounts.#=2 live_accounts.0.name=late " +
			"live_accounts.0.return_pct=60 live_accounts.0.curve=absent " +
			"live_accounts.1.name=default live_accounts.1.return_pct=20 " +
			"live_accounts.1.from=2026-03-02T13:00:00Z replay_accounts.#=0 " +
			"unranked_accounts.0.name=idle unranked_accounts.1.name=past")
		s.Do("report_all", since(s.Now().AddDate(0, 0, -1))).
			Has("live_accounts.#=1 live_accounts.0.return_pct=-10 replay_accounts.#=0 "+
				"unranked_accounts.1.name=late unranked_accounts.1.from=2026-03-02T13:00:00Z").
			Says("unranked_accounts.1.reason", "only part of the period").
			Says("warnings.0", "past is left out")
	})
}

func TestLookingOnExcusesNoClaim(t *testing.T) {
	t.Parallel()
	for operation, notes := range map[string]string{"report": "1", "overview": "1", "get_portfolio": "0"} {
		play(t, func(s *sandbox.Script) {
			holdingHalf(s)
			moves(s, 60_000)
			s.Expect(strings.Contains(string(s.Do(operation, "").JSON), `equity":"11000"`),
				"%s shows another equity", operation)
			s.Price("BTC", "50000", "50000")
			s.Do("check_claims", `"reply": "Your equity is 11,000 USDT.", "whole_account": true`).
				Has("notes.#=" + notes)
		})
	}
}

func TestASoldCoinIsNotPricedByANamesake(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless("max_daily_loss: 1e9")
		quote := func(venue string, price int64) {
			p := money.Int(price)
			s.Exchanges[venue].AddCandles("ZORP", account.Candle{
				Time: s.Now().Add(-time.Minute), Open: p, High: p, Low: p, Close: p, Volume: p,
			})
			s.Exchanges[venue].Set("ZORP", p.String(), p.String())
		}
		quote("kraken", 100)
		s.Buy("ZORP", `"quantity": 50`).Filled("quote.source=kraken")
		for _, price := range []int64{80, 110} {
			s.Wait(time.Hour)
			quote("kraken", price)
			quote("okx", 3)
		}
		s.Sell("ZORP", `"quantity": "all"`).Filled("quote.source=kraken")
		s.Do("report", "").Has("return_pct=5 max_drawdown_pct=10 coins.0.hold_pct=10")

		start := s.Now().Add(-2 * time.Hour)
		s.Do("reset", "")
		s.Do("report", since(start)).Has("return_pct=5 max_drawdown_pct=10 coins.0.hold_pct=10")
	})
}

func TestOrdersGoOnDuringAReport(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		holdingHalf(s)
		moves(s, 60_000)
		var sales int
		request := s.Who.With("report", nil)
		request.Progress = func(int64, int64) {
			if sales < 3 {
				sales++
				s.Sell("BTC", fmt.Sprintf(`"quantity": 0.0%d`, sales)).Filled("")
			}
		}
		s.Read(s.Call(s.Context, request)).Has("trades=1 return_pct=10")
		s.Do("report", "").Has("trades=4 return_pct=10")
	})
}

func TestAReplayWhoseFilesEndApartHasAVerdict(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		spec := recording(t, "uneven", "BTC", s.Now(), time.Hour, 100, 110)
		spec.Files = append(spec.Files, recording(t, "", "ETH", s.Now(), time.Hour, 10, 10, 10, 10, 13).Files...)
		openReplay(s, spec)
		s.Buy("ETH", `"notional": 5000`).Filled("")
		s.Do("advance", `"seconds": 86400`)
		s.Do("report", "").Has("finished=true return_pct=15 buy_and_hold_pct=10 basket_pct=30 verdict.outcome=ahead")
	})
}
