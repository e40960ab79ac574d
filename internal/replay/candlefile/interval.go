package candlefile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// steadyRun is how many equal steps in a row prove that they are an interval and not gaps.
const steadyRun = 20

// dailyRun is how many steps of whole days in a row prove daily candles, whose weekends keep a steadyRun from forming.
const dailyRun = 5

// Lengths in seconds.
const (
	quarterHour = 15 * 60
	hour        = 60 * 60
	day         = 24 * hour
)

// steps learns the interval from the times between candles.
type steps struct {
	// times counts the candles too that were lost to a flaw.
	times, candles int
	last           int64
	lastLine       int
	// step leads to the last candle, and run counts the steps in a row that were equal to it.
	step int64
	run  int
	// current is the spacing of step.
	current  *spacing
	spacings map[int64]*spacing
	// days counts the latest steps in a row that were whole days, and dailyLine is where they first made a dailyRun.
	days, dailyLine int
	// uneven is set if the candles may not all be whole intervals apart, whatever spacings says.
	uneven bool
}

// A spacing is what is known of the steps of one length.
type spacing struct {
	count, line int
	// time is that of the candle after the first such step.
	time int64
	// recurs is set by two such steps in a row, and steady by a steadyRun.
	recurs, steady bool
}

func (s *steps) add(e *entry) error {
	if !e.lost {
		s.candles++
	}
	if s.times > 0 {
		s.note(e.Time-s.last, e.line)
	}
	s.times, s.last, s.lastLine, s.uneven = s.times+1, e.Time, e.line, s.uneven || e.roundedUp
	return nil
}

func (s *steps) note(step int64, line int) {
	if step != s.step {
		length := ignoringDaylightSaving(step)
		if s.spacings[length] == nil {
			s.spacings[length] = &spacing{line: line, time: s.last + step}
		}
		s.step, s.run, s.current, s.uneven = step, 0, s.spacings[length], s.uneven || length != step
	}
	s.current.count++
	if s.run++; s.run == steadyRun && !s.current.steady {
		s.current.line, s.current.steady = line, true
	}
	s.current.recurs = s.current.recurs || s.run > 1
	if ignoringDaylightSaving(step)%day != 0 || !isUsualOpening(s.last+step, day) {
		s.days = 0
	} else if s.days++; s.days == dailyRun && s.dailyLine == 0 {
		s.dailyLine = line
	}
}

// isUsualOpening reports whether some market opens candles of that length at that time. Rows at 09:59, 10:59
// and 11:59 are not hours, but the few minutes that someone kept.
func isUsualOpening(t, length int64) bool { return t%length == 0 || t%quarterHour == 0 }

// ignoringDaylightSaving rounds a step that is one hour off whole days.
func ignoringDaylightSaving(step int64) int64 {
	if days := (step + hour) / day * day; days > 0 && (step == days-hour || step == days+hour) {
		return days
	}
	return step
}

// interval returns the length of a candle in seconds, and whether every step is a multiple of it.
func (s *steps) interval() (interval int64, even bool, err error) {
	if s.candles < 2 {
		return 0, false, refuse(s.lastLine, "the file has fewer than two candles, so their interval is unknown. "+
			"Export a longer period")
	}
	lengths := slices.Sorted(maps.Keys(s.spacings))
	offStep := func(interval int64) int {
		return slices.IndexFunc(lengths, func(length int64) bool { return length%interval != 0 })
	}
	commonest := s.commonest()
	usual := s.spacings[commonest]
	count, ofShortest := usual.count, s.spacings[lengths[0]].count
	prevails := count >= 3 && 2*count > s.times-1 && (usual.steady || isUsualOpening(usual.time, commonest))
	shortestIsRare := ofShortest < 3 || 2*ofShortest <= count || count >= 10 && 4*ofShortest <= 3*count
	switch odd := offStep(lengths[0]); {
	case prevails && shortestIsRare:
		// One stray row must not halve the interval, which would show every candle before its close.
		interval = commonest
	case odd < 0:
		interval = lengths[0]
	case count > 1:
		interval = commonest
	default:
		return 0, false, s.refuseBoth(lengths[0], lengths[odd])
	}
	if seconds(interval) > maxInterval {
		return 0, false, refuse(s.spacings[interval].line, "the candles are %s apart, and the limit is %s. "+
			"Export shorter ones", Span(seconds(interval)), Span(maxInterval))
	}
	for _, length := range lengths {
		if length != interval && s.spacings[length].steady {
			return 0, false, s.refuseBoth(interval, length)
		}
	}
	if interval < day && s.dailyLine > 0 {
		return 0, false, refuse(s.dailyLine, "the candles here are whole days apart, but others are %s apart, "+
			"so the interval is ambiguous. Keep candles of one interval", Span(seconds(interval)))
	}
	return interval, !s.uneven && offStep(interval) < 0, nil
}

// commonest returns the most frequent length of a step, and of several the shortest.
func (s *steps) commonest() int64 {
	return slices.MaxFunc(slices.Sorted(maps.Keys(s.spacings)), func(a, b int64) int {
		return s.spacings[a].count - s.spacings[b].count
	})
}

// doubt warns of an interval that a few stray rows may have shortened, in a file too small to tell.
func (s *steps) doubt(interval int64) []string {
	commonest := s.commonest()
	usual, chosen := s.spacings[commonest], s.spacings[interval]
	if !usual.recurs || usual.count <= chosen.count {
		return nil
	}
	return []string{fmt.Sprintf("took the candles to be %s long, as the step to the one at %s shows, "+
		"though more are %s apart; if they are that long, delete the rows in between",
		Span(seconds(interval)), stamp(chosen.time), Span(seconds(commonest)))}
}

func (s *steps) refuseBoth(one, other int64) error {
	return refuse(s.spacings[one].line, "this candle is %s from the one before, but others are %s apart, "+
		"so the interval is ambiguous. Keep candles of one interval", Span(seconds(one)), Span(seconds(other)))
}

func seconds(n int64) time.Duration { return time.Duration(n) * time.Second }

func stamp(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// Span writes a length of time in the largest unit that divides it: 90m, 4h, 1d.
func Span(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if d%unit.length == 0 {
			return strconv.FormatInt(int64(d/unit.length), 10) + unit.name
		}
	}
	return strconv.FormatInt(int64(d/time.Second), 10) + "s"
}
