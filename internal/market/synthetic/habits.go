package synthetic

import (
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
	// A request is refused if Limit others came in the Window before it.
	Limit  int
	Window time.Duration
	// Reach is how many of the latest candles of one length it keeps, or 0 for all.
	Reach int64
}

// SetHabits must come before a feed is made of the source.
func (s *Source) SetHabits(habits Habits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.habits = habits
}

// Refused counts the requests that were over the limit.
func (s *Source) Refused() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refused
}

// arrive lets a request take its time, and refuses one that is over the limit.
func (s *Source) arrive(ctx context.Context) error {
	delay, admitted := s.admit(ctx.Value(ownLimit{}) == nil)
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if !admitted {
		return &market.Failure{Kind: market.RateLimited, Reason: "too many requests"}
	}
	return nil
}

// ownLimit marks a request that a real exchange counts against another limit, such as for the top of a book.
type ownLimit struct{}

func (s *Source) admit(counts bool) (delay time.Duration, admitted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.habits.Limit == 0 || !counts {
		return s.habits.Delay, true
	}
	s.arrivals = slices.DeleteFunc(s.arrivals, func(at time.Time) bool { return time.Since(at) >= s.habits.Window })
	if admitted = len(s.arrivals) < s.habits.Limit; !admitted {
		s.refused++
	}
	s.arrivals = append(s.arrivals, time.Now())
	return s.habits.Delay, admitted
}
