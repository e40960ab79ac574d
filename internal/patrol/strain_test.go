package patrol_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/market"
	"attest/internal/market/synthetic"
	"attest/internal/patrol"
	"attest/internal/service"
	"attest/internal/settings"
)

// playRunning is play with the patrol running by itself, on a fake clock.
func playRunning(t *testing.T, before, during func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		play(t, "sources: okx", func(s *scene) {
			before(s)
			ctx, stop := context.WithCancel(s.Context)
			var running sync.WaitGroup
			running.Go(func() { s.patrol.Run(ctx) })
			during(s)
			stop()
			running.Wait()
			s.log.Reset()
		})
	})
}

// pass moves the market's clock and the patrol's together.
func (s *scene) pass(seconds int, eachSecond func()) {
	for range seconds {
		s.Wait(time.Second)
		eachSecond()
		time.Sleep(time.Second)
	}
}

func (s *scene) expectSold(name string) {
	s.Expect(len(s.stored(name).State.Positions) == 0, "the stop of %s has not filled", name)
}

// expectANewStopToFill gives the patrol three rounds for a stop that is crossed as soon as it is placed.
func (s *scene) expectANewStopToFill(eachSecond func()) {
	s.open("newcomer")
	s.Buy("BTC", `"notional": 100, "stop_loss": 45000`).Filled("")
	s.Price("BTC", "44000", "44000")
	s.pass(20, eachSecond)
	s.expectSold("newcomer")
}

func TestASlowExchangeStillShowsItsCandles(t *testing.T) {
	playRunning(t, func(s *scene) { s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Filled("") }, func(s *scene) {
		s.pass(10, func() {})
		s.Exchanges["okx"].SetHabits(synthetic.Habits{Delay: 2600 * time.Millisecond})
		s.addMinute("SOL", s.Now().Truncate(time.Minute).Add(time.Minute), "100", "100", "80", "100")
		s.pass(130, func() {})
		s.expectSold("default")
	})
}

func TestARisingMarketHoldsUpNoNewOrder(t *testing.T) {
	playRunning(t, func(s *scene) {
		for n := range 50 {
			s.open(fmt.Sprint("trailing-", n))
			s.Buy("SOL", `"quantity": 1, "trail_pct": 10`).Filled("")
		}
	}, func(s *scene) {
		price := 100.0
		rise := func() {
			price += 0.1
			s.Price("SOL", cents(price), cents(price))
		}
		s.pass(5, rise)
		s.Exchanges["okx"].SetHabits(synthetic.Habits{Delay: 600 * time.Millisecond})
		s.pass(15, rise)
		s.expectANewStopToFill(rise)
	})
}

func TestAccountsThatAreStuckHoldUpNoOther(t *testing.T) {
	playRunning(t, func(s *scene) {
		for n := range 40 {
			s.open(fmt.Sprint("stuck-", n))
			s.Buy("SOL", `"quantity": 1, "stop_loss": 50`).Filled("")
		}
		s.Wait(5 * time.Minute)
		s.Exchanges["okx"].HangCandlesOf("SOL")
	}, func(s *scene) {
		s.pass(10, func() {})
		s.expectANewStopToFill(func() {})
	})
}

func TestAServerWithoutPricesSaysSoAndHandsOver(t *testing.T) {
	const accounts = 20
	play(t, "sources: okx", func(s *scene) {
		for n := range accounts {
			s.open(fmt.Sprint("agent-", n))
			s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Filled("")
		}
		ownExchange := synthetic.New("okx", s.Now)
		ownExchange.Set("SOL", "100", "100")
		elsewhere := service.New(s.Home, service.World{
			Now: s.Now, Cache: market.OpenCache(""),
			Source: func(string, settings.Market) market.Source { return ownExchange },
		})
		defer elsewhere.Close()
		var log strings.Builder
		cutOff := patrol.New(elsewhere, slog.New(slog.NewTextHandler(&log, nil)))
		rounds := func(n int) {
			for range n {
				cutOff.Round(s.Context)
				s.patrol.Round(s.Context)
				s.Wait(5 * time.Second)
			}
		}
		rounds(2)
		ownExchange.Fail(true)
		s.Price("SOL", "85", "85")
		rounds(9)
		for n := range accounts {
			s.expectSold(fmt.Sprint("agent-", n))
		}
		s.Expect(strings.Count(log.String(), "SOLUSDT") == 1, "it logged %s", &log)
	})
}
