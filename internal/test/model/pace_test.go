package model_test

import (
	"cmp"
	"os"
	"strings"
	"time"

	"attest/internal/api"
	feed "attest/internal/market"
	"attest/internal/market/synthetic"
	"attest/internal/test/model"
)

const (
	// rest gives every exchange its turns back.
	rest = 3 * time.Second
	// mostCallsToCatchUp is ample for three days in pages of one candle, with their marks and funding.
	mostCallsToCatchUp = 100
	outOfTime          = "more history than one call has time for"
)

// setPace makes the exchanges lifelike. The venues of perpetuals are not: with marks and funding to read, ordinary
// calls would run out of time, which the model never does. And it knows only minutes, so they keep them all.
func (s *simulation) setPace() {
	s.Must(s.BeLifelike())
	s.OpenCache = s.openCache
	s.delayVenues(0)
}

func (s *simulation) delayVenues(delay time.Duration) {
	for _, venue := range s.Venues {
		venue.SetHabits(synthetic.Habits{Delay: delay})
	}
	s.restart()
}

// pause lets time pass for the exchanges' pacing. The market's clock stands still.
func (s *simulation) pause() { time.Sleep(rest) }

// forgetMarket restarts without the market cache. That holds the pacing too, so the exchanges get a rest first.
func (s *simulation) forgetMarket() {
	s.pause()
	must(s.t, os.RemoveAll(s.Home.Cache()))
	s.cache = nil
	s.restart()
}

// openCache uses the file for one seed in ten, since writing it at each request doubles a run's time.
// The others keep the cache in memory, from one restart to the next.
func (s *simulation) openCache() *feed.Cache {
	if s.seed%10 == 1 {
		return feed.OpenCache(s.Home.Cache())
	}
	s.cache = cmp.Or(s.cache, feed.OpenCache(""))
	return s.cache
}

// catchUpSlowly settles in pages so small that calls run out of time. With pages of the real size, four coins never do.
// The model settles in one go, and must come to the same books. Quotes are stale meanwhile, since what they
// would fill depends on how far each call came.
func (s *simulation) catchUpSlowly() {
	for _, name := range s.venues {
		s.setVenue(name, model.Venue{Lag: time.Hour})
		s.source(name).SetPageSize(1)
	}
	if s.perps {
		s.delayVenues(150 * time.Millisecond)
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
	s.setPace()
	s.endOutages()
}

func (s *simulation) runsOutOfTime() bool {
	return strings.Contains(s.call("get_orders", api.Args{"limit": 1}).Field("settling.reason"), outOfTime)
}
