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
		return 0, fmt.Errorf("interval %q could mean months, which are not offered; use one of %s", Excerpt(text), choices)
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
func Aggregate(candles []account.Candle, interval time.Duration) []account.Candle {
	var joined []account.Candle
	for _, c := range candles {
		c.Time = c.Time.Truncate(interval)
		if len(joined) == 0 || !joined[len(joined)-1].Time.Equal(c.Time) {
			joined = append(joined, c)
			continue
		}
		last := &joined[len(joined)-1]
		last.High, last.Low = money.Max(last.High, c.High), money.Min(last.Low, c.Low)
		last.Close, last.Volume = c.Close, last.Volume.Add(c.Volume)
	}
	return joined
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
