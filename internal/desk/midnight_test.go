package desk_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
)

// holdPastMidnight buys ten SOL at 100. The day's last minute closes at 110, and the clock stops at midnight.
func holdPastMidnight(s *sandbox.Script) {
	s.Buy("SOL", `"quantity": 10`).Filled("")
	s.Wait(12*time.Hour - time.Minute)
	trade(s, "SOL", 1, 110)
}

func TestMidnightIsLookedUpOnceADay(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		holdPastMidnight(s)
		s.Wait(20 * time.Hour)
		for range 3 {
			s.Do("get_pnl", "").Has("today.start_equity=10100 today.pnl=-100 warnings.#=0")
			s.Must(s.Restart())
		}
		s.Expect(s.Exchanges["okx"].CandleRequests() == 1, "%d requests", s.Exchanges["okx"].CandleRequests())
		s.Do("check_claims", `"reply": "We are up $300 today."`).Has("notes.#=1")
	})
}

func TestAReportAtMidnightMayBeOfTheDayThatEnded(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		holdPastMidnight(s)
		s.Price("SOL", "110", "110")
		s.Do("get_pnl", "").Has("today.pnl=0")
		s.Do("check_claims", `"reply": "Today's P&L: +$250."`).Has("notes.#=0")
	})
}

func TestAnOrderWithItsQuotesAtHandStillLooksMidnightUp(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		holdPastMidnight(s)
		s.Settings("sources: okx", "quote_cache_seconds: 2", "max_daily_loss: 90")
		s.Wait(time.Hour)
		s.Do("get_quote", `"symbol": "SOL"`)
		s.Buy("SOL", `"quantity": 1`).Rejected("kill_switch")
	})
}

func TestAnAccountOfCashNeedsNoEntryToKnowItsDay(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Do("get_pnl", "").Has("today.start_basis=opening_balance today.pnl=0")
		s.Wait(24 * time.Hour)
		s.Do("get_pnl", "").Has("today.start_basis=midnight today.start_equity=10000")
		s.Do("verify", "").Has("entries=1")
	})
}

func TestLivePricesStandInJustAfterMidnight(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10`)
		s.Wait(12*time.Hour + time.Second)
		s.Do("get_pnl", "").Has("today.start_basis=midnight today.start_equity=10000 warnings.#=0")
	})
}

func TestAStopThatFillsOvernightCountsFromMidnight(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10, "stop_loss": 50`)
		trade(s, "SOL", 12*60, 110)
		trade(s, "SOL", 60, 70)
		trade(s, "SOL", 60, 40)
		s.Portfolio().Has("positions.#=0 today.start_equity=10100 today.pnl=-700 kill_switch.tripped=true")
	})
}

func TestAWriteOffCountsTowardsADayThatNothingHadStarted(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		holdPastMidnight(s)
		s.Wait(time.Hour)
		s.Do("write_off", `"symbol": "SOL"`).Has("status=done")
		s.Portfolio().Has("today.pnl=-1100 kill_switch.tripped=true")
	})
}

func TestASaleBeforeTheDayHasStartedStillCountsFromMidnight(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("BTC", `"notional": 500`)
		holdPastMidnight(s)
		s.Wait(time.Hour)
		s.Delist("BTC")
		s.Sell("SOL", `"quantity": "all"`).Filled("")
		s.Price("BTC", "50000", "50000")
		s.Exchanges["okx"].AddCandles("BTC", flat(s.Now().Add(-time.Hour-time.Minute), 1, 50_000)...)
		s.Portfolio().Has("today.start_basis=midnight today.start_equity=10100 today.pnl=-100")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestAReplayStartsItsDayFromTheLastCloseBeforeAGap(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		path := filepath.Join(t.TempDir(), "sol.csv")
		s.Must(os.WriteFile(path, []byte("time,open,high,low,close\n"+
			"2024-01-05 14:00,100,100,100,100\n2024-01-05 15:00,100,110,100,110\n"+
			"2024-01-08 09:00,90,90,80,80\n2024-01-08 10:00,80,80,80,80\n"), 0o600))
		s.Who.Account = "past"
		_, rejection, err := s.Service.CreateReplay(s.Context, service.NewReplay{
			Name: "past", Files: []service.ReplayFile{{Coin: "SOL", Path: path}}, AgentClock: true,
		})
		s.Expect(rejection == nil && err == nil, "%v %v", rejection, err)
		s.Buy("SOL", `"quantity": 10`).Filled("")
		s.Do("advance_time", `"hours": 67`).Has("now=2024-01-08T10:00:00Z")
		s.Do("get_pnl", "").Has("today.start_basis=midnight today.start_equity=10100 today.pnl=-300")
	})
}
