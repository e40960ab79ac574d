package candlefile

import (
	"time"

	"attest/internal/nyse"
)

// Lengths in seconds.
const (
	halfHour    = hour / 2
	fullSession = int64(nyse.FullSession / time.Second)
	// shortestNight is the least time between a day's last bar and the next day's first.
	shortestNight = 8 * hour
	// shortestDay is the least time between the rows of two days, as from one bell to that of a half day.
	shortestDay = 20 * hour
)

// stockSteps learns how long a stock's candles are, from the times between them.
type stockSteps struct {
	days, shorter int
	// withinDays has the steps that show a bar's length, which a night does not. Nor does a day's first
	// step if it leads from a half hour to a whole one: bars that keep to the clock begin with a short one.
	withinDays steps
	isMidDay   bool
	// shortestFirst and longestFirst are of those first steps.
	shortestFirst, longestFirst int64
}

func (s *stockSteps) add(e *entry, next int64) error {
	step := next - e.Time
	if next == 0 || step == 0 {
		return nil
	}
	isFirst := !s.isMidDay
	if s.isMidDay = step < shortestNight; step >= shortestDay {
		s.days++
		return nil
	}
	switch s.shorter++; {
	case !s.isMidDay:
	case isFirst && e.Time%hour == halfHour && next%hour == 0:
		if s.longestFirst == 0 || step < s.shortestFirst {
			s.shortestFirst = step
		}
		s.longestFirst = max(s.longestFirst, step)
	default:
		within := &s.withinDays
		within.times, within.last = max(within.times, 1), e.Time
		within.candles = within.times
		return within.add(&entry{Row: Row{Time: next}, line: e.line})
	}
	return nil
}

func (s *stockSteps) areDays() bool { return s.days > 0 && 10*s.shorter <= s.days }

// interval returns a length that no bar exceeds, so that none is shown before it has closed.
func (s *stockSteps) interval() (interval int64, doubts []string, err error) {
	switch {
	case s.withinDays.times > 0 || s.longestFirst == 0:
		if interval, _, err = s.withinDays.interval(); err != nil {
			return 0, nil, err
		}
		return interval, s.withinDays.doubt(interval), nil
	case s.longestFirst == halfHour:
		return halfHour, nil, nil
	// Each session has two bars, of which the second runs to the bell.
	case max(s.longestFirst, fullSession-s.shortestFirst) <= 4*hour:
		return 4 * hour, nil, nil
	}
	return 6 * hour, nil, nil
}
