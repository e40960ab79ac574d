package market

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// maxInterval is the longest candle that may be asked for.
	maxInterval = 1000 * day
)

// Intervals names the lengths of candle that every source has, shortest first.
// All are cut at UTC.
func Intervals() []string { return []string{"1m", "5m", "15m", "30m", "1h", "4h", "1d"} }

// SourceInterval returns the longest of Intervals that divides a length, or 0 if none does.
func SourceInterval(interval time.Duration) time.Duration {
	for _, name := range slices.Backward(Intervals()) {
		if part := readLength(name); interval >= part && interval%part == 0 {
			return part
		}
	}
	return 0
}

// IntervalName names a whole number of seconds in the longest unit that divides it: "90m", "1w".
func IntervalName(interval time.Duration) string {
	for _, unit := range []string{"w", "d", "h", "m"} {
		if length := unitLength(unit); interval%length == 0 {
			return fmt.Sprintf("%d%s", interval/length, unit)
		}
	}
	return fmt.Sprintf("%ds", interval/time.Second)
}

// ParseInterval reads a length of candle as people write it: "1H", "90m", "2 hours", "weekly".
func ParseInterval(text string) (time.Duration, error) {
	const remedy = "use a whole number of minutes, hours, days or weeks, such as 1m, 15m, 2h, 1d or 1w"
	text = strings.TrimSpace(text)
	if strings.TrimLeft(text, "0123456789 -") == "M" {
		return 0, fmt.Errorf("interval %q could mean months, which are not offered; %s", Excerpt(text), remedy)
	}
	interval := readLength(strings.ToLower(text))
	if interval == 0 {
		return 0, fmt.Errorf("interval %q is not offered; %s, up to %s",
			Excerpt(text), remedy, IntervalName(maxInterval))
	}
	return interval, nil
}

// readLength reads a unit with an optional count before it, or returns 0.
func readLength(text string) time.Duration {
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseInt(cmp.Or(strings.TrimSuffix(text, unit), "1"), 10, 64)
	length := unitLength(strings.TrimLeft(unit, " -"))
	if err != nil || length == 0 || time.Duration(count) > maxInterval/length {
		return 0
	}
	return time.Duration(count) * length
}

func unitLength(unit string) time.Duration {
	switch unit {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours", "hourly":
		return time.Hour
	case "d", "day", "days", "daily":
		return day
	case "w", "wk", "wks", "week", "weeks", "weekly":
		return week
	}
	return 0
}

// Aggregate joins candles, oldest first, into those of a longer interval, cut at
// UTC. The first and the last are partial if the given ones stop inside them. Go counts
// time from a Monday, so that is when weeks begin.
func Aggregate(candles []account.Candle, interval time.Duration) (joined []account.Candle) {
	for _, candle := range candles {
		candle.Time = candle.Time.Truncate(interval)
		joined = Join(joined, candle)
	}
	return joined
}

// Join adds a candle to a list, as a part of the last one if they have the same time.
func Join(candles []account.Candle, next account.Candle) []account.Candle {
	if len(candles) == 0 || !candles[len(candles)-1].Time.Equal(next.Time) {
		return append(candles, next)
	}
	last := &candles[len(candles)-1]
	last.High, last.Low, last.Close = money.Max(last.High, next.High), money.Min(last.Low, next.Low), next.Close
	last.Volume, last.NoVolume = last.Volume.Add(next.Volume), last.NoVolume || next.NoVolume
	return candles
}

// roundUp returns the first opening time that is not before t.
func roundUp(t time.Time, interval time.Duration) time.Time {
	return t.Add(interval - 1).Truncate(interval).UTC()
}

// Stamp writes a time in UTC, as RFC 3339.
func Stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Earliest is min for times.
func Earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// Latest is max for times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
