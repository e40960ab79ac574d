package model_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"attest/internal/api"
	feed "attest/internal/market"
	"attest/internal/test/model"
)

const (
	// rest gives every source its turns back. Hyperliquid's take the longest.
	rest = time.Minute
	// mostCallsToCatchUp is ample for some days in small pages.
	mostCallsToCatchUp = 500
	outOfTime          = "more history than one call has time for"
)

// setPace makes the sources lifelike. But Hyperliquid keeps all its minutes, since the model knows no longer candles.
func (s *simulation) setPace() {
	s.Must(s.BeLifelike())
	habits := s.Venues[model.Hyperliquid].Habits()
	habits.Reach = 0
	s.Venues[model.Hyperliquid].SetHabits(habits)
	s.OpenCache = s.openCache
	s.restart()
}

// pause lets time pass for the sources' pacing. The market's clock stands still.
func (s *simulation) pause() { time.Sleep(rest) }

func (s *simulation) checkRateLimits() {
	for _, name := range s.venues {
		if s.source(name).Refused() > 0 {
			s.fail("the rate limit of %s was broken", name)
		}
	}
}

// forgetMarket restarts without the market cache. That holds the pacing too, so the exchanges get a rest first.
func (s *simulation) forgetMarket() {
	s.pause()
	must(s.t, os.RemoveAll(s.Home.Cache()))
	s.cache = nil
	s.restart()
}

// openCache uses the file for one seed in fifty, since it is written at each request, which slows a run.
// The others keep the cache in memory, from one restart to the next.
func (s *simulation) openCache() *feed.Cache {
	if s.seed%50 == 1 {
		return feed.OpenCache(s.Home.Cache())
	}
	s.cache = cmp.Or(s.cache, feed.OpenCache(""))
	return s.cache
}

// caughtUp returns the account, ready for a call. The model never runs out of time, so a backlog that
// one call may not have time for is settled first.
func (s *simulation) caughtUp() *model.Account {
	if s.mostBacklog > 0 && s.account().Backlog() > s.mostBacklog {
		s.catchUp()
	}
	return s.account()
}

// catchUpSlowly settles in pages so small that calls run out of time.
func (s *simulation) catchUpSlowly() {
	for _, source := range s.sources() {
		source.SetPageSize(s.smallPage)
	}
	s.catchUp()
	s.setPace()
}

// catchUp calls until settling is done, mostly without a rest, which presses on the rate limits. The model settles in
// one go, and must come to the same books. Quotes are stale meanwhile, since what they would fill depends on how far
// each call came.
func (s *simulation) catchUp() {
	for _, name := range s.venues {
		venue := s.world.Venues[name]
		defer s.setVenue(name, venue)
		venue.Lag = time.Hour
		s.setVenue(name, venue)
	}
	for calls := 1; s.runsOutOfTime(); calls++ {
		if calls == mostCallsToCatchUp {
			s.fail("settling is still behind after %d calls", calls)
		}
		s.tally["call ran out of time"]++
		// These take nothing from chance, so that a seed's steps do not hang on how many calls it takes.
		if (s.step+calls)%3 == 0 {
			s.restart()
		}
		if calls%5 == 0 { // The prices for one fill can take more turns than come up during a call.
			s.pause()
		}
	}
	s.compare("get_portfolio", nil, s.account().Portfolio())
}

func (s *simulation) runsOutOfTime() bool {
	answer := s.callAtOnce("get_orders", api.Args{"limit": 1})
	s.note("  = %s", answer.Field("settling"))
	// The reason is that of the coin which is furthest behind, and others may be short of time beside it.
	couldGoOn := func(coin string) bool {
		return s.world.GivesCandles(coin) && strings.Contains(answer.Field("settling.symbols"), coin)
	}
	return strings.Contains(answer.Field("settling.reason"), outOfTime) || slices.ContainsFunc(s.coins, couldGoOn)
}
