package market_test

import (
	"fmt"
	"testing"
	"time"

	"attest/internal/market"
)

func TestParseInterval(t *testing.T) {
	for text, want := range map[string]string{
		"1m": "1m", "minute": "1m", "5 Min": "5m", " 15-minute ": "15m", "30m": "30m", "1H": "1h", "60m": "1h",
		"1 hour": "1h", "hourly": "1h", "240min": "4h", "1D": "1d", "24h": "1d", "Daily": "1d",
		"3m": "3m", "120m": "2h", "90 minutes": "90m", "12H": "12h", "3d": "3d", "7d": "1w", "1wk": "1w",
		"weekly": "1w", "10s": "10s", "60s": "1m", "1000d": "1000d",
	} {
		interval, err := market.ParseInterval(text)
		equal(t, err, nil)
		equal(t, market.IntervalName(interval), want)
	}
	for _, text := range []string{
		"", "1M", "M", "1 month", "1mo", "0m", "-1m", "60", "1.5h", "1001d", "99999999w", "99999999999999999999m",
	} {
		_, err := market.ParseInterval(text)
		contains(t, fmt.Sprint(err), "use a whole number of minutes, hours, days or weeks")
	}
}

func TestAggregate(t *testing.T) {
	equal(t, fmt.Sprint(market.Aggregate(minutes(3, 7), 5*time.Minute)),
		"[{2000-01-01 00:00:00 +0000 UTC 103 106 102 105 2 false false <nil>} "+
			"{2000-01-01 00:05:00 +0000 UTC 105 108 104 107 2 false false <nil>}]")
}
