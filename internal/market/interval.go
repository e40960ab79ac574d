package market

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const day = 24 * time.Hour

// Intervals names the lengths of candle that every source has, shortest first.
// All are cut at UTC.
func Intervals() []string { return []string{"1m", "5m", "15m", "30m", "1h", "4h", "1d"} }

// IntervalName returns a length's name among Intervals, or "" if it has none.
func IntervalName(interval time.Duration) string {
	for _, name := range Intervals() {
		if readLength(name) == interval {
			return name
		}
	}
	return ""
}

// ParseInterval reads one of Intervals as people write it: "1H", "60m", "1 hour", "daily".
func ParseInterval(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	choices := strings.Join(Intervals(), ", ")
	if strings.TrimLeft(text, "0123456789 -") == "M" {
		return 0, fmt.Errorf("interval %q could mean months, which are not offered; use one of %s",
			Excerpt(text), choices)
	}
	interval := readLength(strings.ToLower(text))
	if IntervalName(interval) == "" {
		return 0, fmt.Errorf("interval %q is not offered; use one of %s", Excerpt(text), choices)
	}
	return interval, nil
}

// readLength reads a unit with an optional count before it, or returns 0.
func readLength(text string) time.Duration {
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16)
	if unit == text {
		count = 1
	} else if err != nil {
		return 0
	}
	switch strings.TrimLeft(unit, " -") {
	case "m", "min", "mins", "minute", "minutes":
		return time.Duration(count) * time.Minute
	case "h", "hr", "hrs", "hour", "hours", "hourly":
		return time.Duration(count) * time.Hour
	case "d", "day", "days", "daily":
		return time.Duration(count) * day
	}
	return 0
}

// Aggregate joins candles, oldest first, into those of a longer interval, cut at
// UTC. The first and the last are partial if the given ones stop inside them.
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
