package model_test

import (
	"os"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/market/synthetic"
	"attest/internal/test/model"
)

const (
	// mostCallsToCatchUp is ample for three days in pages of one candle.
	mostCallsToCatchUp = 20
	outOfTime          = "more history than one call has time for"
)

func (s *simulation) beLifelike() {
	s.Must(s.BeLifelike())
	// The model knows only minutes, and settles in one go. So Hyperliquid keeps them all, and gives them unpaced.
	s.Venues[model.Hyperliquid].SetHabits(synthetic.Habits{Delay: 150 * time.Millisecond})
	s.restart()
}

// pause lets time pass for the exchanges' pacing. The market's clock stands still.
func (s *simulation) pause() { time.Sleep(s.rest) }

// forgetMarket restarts without the market cache. That holds the pacing too, so the exchanges get a rest first.
func (s *simulation) forgetMarket() {
	s.pause()
	must(s.t, os.RemoveAll(s.Home.Cache()))
	s.restart()
}

// catchUpSlowly settles in pages so small that calls run out of time. With pages of the real size, four coins never do.
// The model settles in one go, and must come to the same books. Quotes are stale meanwhile, since what they
// would fill depends on how far each call came.
func (s *simulation) catchUpSlowly() {
	for _, name := range s.venues {
		s.setVenue(name, model.Venue{Lag: time.Hour})
		s.source(name).SetPageSize(1)
	}
	for calls := 1; s.runsOutOfTime(); calls++ {
		if calls == mostCallsToCatchUp {
			s.fail("settling is still behind after %d calls", calls)
		}
		s.tally["call ran out of time"]++
		if s.chance(50) {
			s.restart()
		}
	}
	s.readPortfolio()
	s.beLifelike()
	s.endOutages()
}

func (s *simulation) runsOutOfTime() bool {
	return strings.Contains(s.call("get_orders", api.Args{"limit": 1}).Field("settling.reason"), outOfTime)
}
