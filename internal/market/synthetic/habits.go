package synthetic

import (
	"cmp"
	"context"
	"slices"
	"time"

	"attest/internal/market"
)

// Habits make a source as slow and as strict as a real one. The zero value has none.
// They go by the machine's clock, as a feed's pacing does.
type Habits struct {
	// Pace is what the source asks a feed to keep to.
	Pace market.Pace
	// Delay is how long an answer takes.
	Delay time.Duration
	// A request is refused if it brings the weight of those in the last Window above Limit. Zero is no limit.
	Limit  int
	Window time.Duration
	// Weigh gives the weight of a request for so many rows. Without it, each weighs 1.
	Weigh func(endpoint Endpoint, rows int) int
	// OwnLimits take the place of Limit for the endpoints that are counted by themselves.
	OwnLimits map[Endpoint]int
	// Reach is how many of the latest candles of one length it keeps, or 0 for all.
	Reach int64
}

// An Endpoint is a kind of request.
type Endpoint int

// Those from Marks to MarkCandles are of perpetuals, and Actions is of stocks.
const (
	Clock Endpoint = iota
	Tickers
	Book
	TopOfBook
	Rules
	Candles
	Marks
	Tiers
	Schedule
	Funding
	MarkCandles
	Actions
)

// An arrival is a request as a limit counts it.
type arrival struct {
	at       time.Time
	endpoint Endpoint
	weight   int
}

// SetHabits must come before a feed is made of the source.
func (s *Source) SetHabits(habits Habits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.habits = habits
}

// Habits returns those that were set.
func (s *Source) Habits() Habits {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.habits
}

// Refused counts the requests that were over the limit.
func (s *Source) Refused() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refused
}

// receive lets a request for so many rows take its time, and returns the source's. It fails if the request
// is over the limit, or the source or that endpoint is down.
func (s *Source) receive(ctx context.Context, endpoint Endpoint, rows int) (time.Time, error) {
	delay, admitted := s.admit(endpoint, rows)
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}
	if !admitted {
		return time.Time{}, &market.Failure{Kind: market.RateLimited, Reason: "too many requests"}
	}
	now := s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	if s.down || s.failing[endpoint] {
		return time.Time{}, down()
	}
	return now, nil
}

func down() error { return &market.Failure{Kind: market.Down, Reason: "down"} }

func (s *Source) admit(endpoint Endpoint, rows int) (delay time.Duration, admitted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	habits, arrived := s.habits, arrival{time.Now(), endpoint, 1}
	if habits.Limit == 0 {
		return habits.Delay, true
	}
	if habits.Weigh != nil {
		arrived.weight = habits.Weigh(endpoint, rows)
	}
	isOver := func(a arrival) bool { return arrived.at.Sub(a.at) >= habits.Window }
	s.arrivals = append(slices.DeleteFunc(s.arrivals, isOver), arrived)

	used, own := 0, habits.OwnLimits[endpoint]
	for _, a := range s.arrivals {
		if a.endpoint == endpoint || own == 0 && habits.OwnLimits[a.endpoint] == 0 {
			used += a.weight
		}
	}
	if admitted = used <= cmp.Or(own, habits.Limit); !admitted {
		s.refused++
	}
	return habits.Delay, admitted
}
