package candlefile

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// rowsAt writes a sound row at each number of minutes into 2024.
func rowsAt(minutes ...int) string {
	var text strings.Builder
	for _, minute := range minutes {
		fmt.Fprintf(&text, "%d,100,101,99,100,1\n", newYear+minute*60)
	}
	return text.String()
}

func TestWhatWouldBeMisreadIsRefused(t *testing.T) {
	const d = 24 * 60
	two := func(columns, first, second string) string {
		return columns + ",open,high,low,close\n" + first + ",5,6,4,5\n" + second + ",5,6,4,5\n"
	}
	for content, cause := range map[string]string{
		rowsAt(0, d, 2*d, 3*d, 4*d, 7*d) + strings.Join(hourly(300)[200:], ""):       "whole days apart",
		header + rowsAt(0, 1) + "time,close,high,low,open,volume\n" + rowsAt(2, 3):   `"close" where the first has`,
		header + rowsAt(0, 1) + "time,open,high,low,close,turnover\n" + rowsAt(2, 3): `"turnover" where the first`,
		two("Date,Time (EST)", "2024-01-01,17:00", "2024-01-02,17:00"):               `"Time (EST)" changes the`,
		two("date,hour,minute", "2024-01-01,09,30", "2024-01-01,10,30"):              `"minute" changes the`,
		two("time,Timezone", "2024-01-01 09:00,EST", "2024-01-01 10:00,EST"):         `"Timezone" changes the`,
	} {
		if _, _, err := readAll(write(t, content)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80q: got %v, want %q", content, err, cause)
		}
	}
	for _, content := range []string{
		header + rowsAt(0, 1) + "Time,Open,High,Low,Close,Volume\n" + rowsAt(2, 3),
		two("time,tz", "2024-01-01 09:00-05:00,EST", "2024-01-01 10:00-05:00,EST"),
		two("time,tz", "1704067200,EST", "1704070800,EST"),
		two("time,tz", "2024-01-01 09:00,UTC", "2024-01-01 10:00,UTC"),
		two("time,minute", "2024-01-01 09:30,30", "2024-01-01 10:30,30"),
		two("date,time_close", "2024-01-01,23:59:59", "2024-01-02,23:59:59"),
		two("<DTYYMMDD>,<TIME>", "991230,100000", "991230,110000"),
	} {
		if _, _, changes := mustRead(t, content); changes != "" {
			t.Errorf("%.80q: got %q", content, changes)
		}
	}
}

func TestStrayRowsNeverShortenTheIntervalInSilence(t *testing.T) {
	_, summary, _ := mustRead(t, strings.Join(hourly(30), "")+rowsAt(30, 330, 630, 930, 1230, 1530))
	if summary.Interval != time.Hour || summary.Candles != 30 {
		t.Errorf("got %d candles of %s", summary.Candles, summary.Interval)
	}
	if _, _, changes := mustRead(t, rowsAt(0, 60, 120, 150)); !strings.Contains(changes, "more are 1h apart") {
		t.Errorf("got %q", changes)
	}
}

func TestOneOddRowCostsOnlyItself(t *testing.T) {
	const apart, rest = "date,time,open,high,low,close\n", "2024-01-01,01:00,5,6,4,5\n2024-01-01,02:00,5,6,4,5\n"
	for _, c := range []struct {
		content string
		candles int
		change  string
	}{
		{apart + rest + "2024-01-02,,5,6,4,5\n", 2, "the time of day is missing"},
		{apart + "2024-01-01,,5,6,4,5\n" + rest, 2, "the time of day is missing"},
		{apart + "2024-01-01,00:00,5\"0,6,4,5\n" + rest, 2, "line 2: a quotation mark"},
		{"time,open,high,low,close,note\n1704067200,5,6,4,5,\"a\nb\"\n" + rowsAt(1, 2), 3, ""},
		{"1704067200,5,6,4,5,\n" + rowsAt(1, 2), 3, "no volume in 1 row"},
		{"[[1704067200,5,6,4,5,5],[1704067260,5,6,4,5,5],[1704067320,6,6,5,5]]", 2, "after 5 of 6 columns"},
	} {
		lines, summary, changes := mustRead(t, c.content)
		if len(lines) != c.candles || summary.Interval > time.Hour || !strings.Contains(changes, c.change) {
			t.Errorf("%q: got %q and %q", c.content, lines, changes)
		}
	}
}

func TestAFewKeptMinutesAreStillMinutes(t *testing.T) {
	const d = 24 * 60
	for _, minutes := range [][]int{
		{58, 59, d + 59, 2*d + 59, 3*d + 59, 4*d + 59, 5*d + 59, 6*d + 59},
		{58, 59, 119, 179, 239, 299, 359},
	} {
		_, summary, _ := mustRead(t, rowsAt(minutes...))
		if summary.Interval != time.Minute || summary.Candles != len(minutes) {
			t.Errorf("%v: got %d candles of %s", minutes, summary.Candles, summary.Interval)
		}
	}
}
