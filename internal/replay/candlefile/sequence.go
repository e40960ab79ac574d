package candlefile

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// steadyRun is how many equal steps in a row prove that they are an interval and not gaps.
const steadyRun = 20

// A sequence checks that candles follow one another, and learns their interval.
type sequence struct {
	count    int
	first    int64
	last     Row
	lastLine int
	traded   bool
	// step leads to the last candle. It is negative if the newest come first.
	step int64
	// run counts the steps in a row that were equal to it.
	run     int
	spacing map[int64]spacing
}

// A spacing is what is known of the steps of one length.
type spacing struct {
	line   int
	steady bool
}

// add returns false for a candle that only repeats the one before.
func (s *sequence) add(row Row, line int) (fresh bool, err error) {
	step := row.Time - s.last.Time
	switch {
	case s.count == 0:
		s.first, s.spacing = row.Time, map[int64]spacing{}
	case row == s.last:
		return false, nil
	case row.NoVolume != s.last.NoVolume:
		return false, refuse(line, "of this row and that on line %d, only one has a volume. "+
			"Give it in every row or in none", s.lastLine)
	case step == 0:
		return false, refuse(line, "the time %s is also on line %d, with other figures. "+
			"Keep one coin to a file and one row to a time, and see that the time of day was saved",
			stamp(row.Time), s.lastLine)
	case s.step != 0 && (step < 0) != (s.step < 0):
		return false, refuse(line, "the time %s is out of order after %s on line %d. Sort the rows by time",
			stamp(row.Time), stamp(s.last.Time), s.lastLine)
	case s.count == maxCandles:
		return false, refuse(line, "the file has more than the limit of %d million candles. "+
			"Cut it to the period that you need, or split it", maxCandles/1_000_000)
	default:
		s.noteStep(step, line)
	}
	s.count, s.last, s.lastLine = s.count+1, row, line
	s.traded = s.traded || row.Volume.Digits > 0
	return true, nil
}

func (s *sequence) noteStep(step int64, line int) {
	length := max(step, -step)
	if step != s.step {
		s.step, s.run = step, 0
		if _, seen := s.spacing[length]; !seen {
			s.spacing[length] = spacing{line: line}
		}
	}
	s.run++
	if s.run == steadyRun {
		s.spacing[length] = spacing{line: line, steady: true}
	}
}

// summary takes the shortest step for the interval. Every other must be a gap
// of whole candles: an hour's candle taken for a minute's would show the future.
func (s *sequence) summary() (Summary, error) {
	if s.count < 2 {
		return Summary{}, refuse(s.lastLine, "the file has fewer than two candles, so their interval is unknown. "+
			"Export a longer period")
	}
	lengths := slices.Sorted(maps.Keys(s.spacing))
	shortest := lengths[0]
	interval, line := time.Duration(shortest)*time.Second, s.spacing[shortest].line
	if interval > maxInterval {
		return Summary{}, refuse(line, "the candles are %s apart, and the limit is %s. Export shorter ones",
			Span(interval), Span(maxInterval))
	}
	for _, length := range lengths[1:] {
		if other := s.spacing[length]; other.steady || length%shortest != 0 {
			return Summary{}, refuse(line, "this candle is %s from the one before, "+
				"but that on line %d is %s from its own, so the interval is ambiguous. "+
				"Keep candles of one interval, evenly spaced in UTC",
				Span(interval), other.line, Span(time.Duration(length)*time.Second))
		}
	}
	return Summary{
		Candles: s.count, Interval: interval, NoVolume: s.last.NoVolume, NoTrades: !s.last.NoVolume && !s.traded,
		First: time.Unix(min(s.first, s.last.Time), 0).UTC(), Last: time.Unix(max(s.first, s.last.Time), 0).UTC(),
	}, nil
}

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
