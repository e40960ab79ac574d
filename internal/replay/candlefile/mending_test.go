package candlefile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

const newYear = 1704067200

// hourly writes n sound rows, an hour apart.
func hourly(n int) []string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf("%d,100,101,99,100,%d\n", newYear+i*hour, i+1)
	}
	return rows
}

func mustRead(t *testing.T, content string) (lines []string, summary Summary, changes string) {
	t.Helper()
	lines, summary, err := readAll(write(t, content))
	if err != nil {
		t.Fatalf("%.200q: %v", content, err)
	}
	return lines, summary, strings.Join(summary.Changes, "\n")
}

func TestWhatBecomesOfOneOddRow(t *testing.T) {
	const at, gone = "1704074400,", ""
	for _, c := range []struct{ rows, want, change string }{
		{at + "100,101.19999999999999,99,101.2,3", "100 101.2 99 101.2 3", ""},
		{at + "100,101,99,103,3", "100 103 99 103 3", `mended 1 row with a flaw (line 4: the high "101" is below`},
		{at + "98,101,99,102,3", "98 102 98 102 3", "mended 1 row"},
		{at + "100,101,99,100,-1", "100 101 99 100 0", "mended 1 row"},
		{at + "100,101,99,100,-", "100 101 99 100 0", "no volume in 1 row"},
		{at + "100,101,99,100,68.52K", "100 101 99 100 68520", ""},
		{at + "100,101,99,100,1.5B", "100 101 99 100 1500000000", ""},
		{at + "100,101,99,100,1.5T", "100 101 99 100 1500000000000", ""},
		{at + "100,101,99,120,3", gone, "skipped 1 row with a flaw (line 4"},
		{at + "100,99,101,100,3", gone, "skipped 1 row"},
		{at + "0,101,0,100,3", gone, "skipped 1 row"},
		{at + "100K,101K,99K,100K,3", gone, "skipped 1 row"},
		{at + "100,101", gone, "skipped 1 row"},
		{at + `10"0,101,99,100,3`, gone, "skipped 1 row"},
		{"Total,100,101,99,100,3", gone, "skipped 1 row"},
		{at + "100,101,99,100.5,3\n" + at + "100,101,99,100.52,3.1", "100 101 99 100.52 3.1", "dropped 1 row"},
		{at + "100,101,99,100.52,3.1\n" + at + "100,101,99,100.5,3", "100 101 99 100.52 3.1", "dropped 1 row"},
		{at + "100,110,99,109,8\n" + at + "100,101,99,100,1", "100 110 99 109 8", "dropped 1 row"},
		{at + "0,0,0,0,9\n" + at + "100,101,99,100,3\n" + at + "0,0,0,0,9", "100 101 99 100 3", "skipped 2 rows"},
		{at + "100,101,99,100,3\n" + at + "104,105,103,104,4", gone, "skipped 2 rows"},
	} {
		rows := hourly(8)
		rows[2] = c.rows + "\n"
		lines, summary, changes := mustRead(t, header+strings.Join(rows, ""))
		got, _ := strings.CutPrefix(lines[2], "2024-01-01T02:00:00Z ")
		if len(lines) == len(rows)-1 {
			got = gone
		}
		if got != c.want || summary.Interval != time.Hour ||
			!strings.Contains(changes, c.change) || c.change == "" && changes != "" {
			t.Errorf("%s: got %q and %q; want %q and %q", c.rows, got, changes, c.want, c.change)
		}
	}
}

func TestASkippedRowStillShowsTheInterval(t *testing.T) {
	rows := hourly(3)
	for _, middle := range []string{
		strings.Replace(rows[1], ",99,", ",0,", 1), rows[1] + strings.ReplaceAll(rows[1], ",10", ",20"),
	} {
		lines, summary, _ := mustRead(t, rows[0]+middle+rows[2])
		if len(lines) != 2 || summary.Interval != time.Hour {
			t.Errorf("%q: got %q of %s", middle, lines, summary.Interval)
		}
	}
}

func TestTheAllowanceOfFlaws(t *testing.T) {
	for count, allowed := range map[int]int{8: 4, 100: 10, 2500: 25} {
		for _, flaws := range []int{allowed, allowed + 1} {
			rows := hourly(count)
			for i := range flaws {
				rows[i] = strings.Replace(rows[i], ",99,", ",0,", 1)
			}
			_, _, err := readAll(write(t, strings.Join(rows, "")))
			want := fmt.Sprintf("in %d of %d rows read, and the limit is %d", flaws, count, allowed)
			if (err == nil) != (flaws == allowed) || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%d flaws in %d rows: got %v", flaws, count, err)
			}
		}
	}
}

func TestAnyOrderOfRowsGivesTheSameCandles(t *testing.T) {
	const seed = 5
	rows := hourly(2*chunkEntries + 100)
	want, _, _ := mustRead(t, strings.Join(rows, ""))
	if len(want) != len(rows) || !slices.IsSorted(want) {
		t.Fatalf("got %d candles of %d, or not in order", len(want), len(rows))
	}
	reversed, shuffled := slices.Clone(rows), slices.Clone(rows)
	slices.Reverse(reversed)
	rand.New(rand.NewPCG(seed, seed)).Shuffle(len(rows), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})
	for change, rows := range map[string][]string{
		"": reversed, "sorted": shuffled, "dropped 900 rows": slices.Concat(rows[5000:], rows[:5900]),
	} {
		got, _, changes := mustRead(t, strings.Join(rows, ""))
		if !slices.Equal(got, want) || !strings.Contains(changes, change) || change == "" && changes != "" {
			t.Errorf("%q: got %d candles and %q", change, len(got), changes)
		}
	}
}

func TestCandlesThatLostTheirTimeOfDayAreNotRepeats(t *testing.T) {
	var text strings.Builder
	for i := range 72 {
		fmt.Fprintf(&text, "2024-01-%02d,1.0850,1.0860,1.0840,1.0855,%d\n", 1+i/24, i)
	}
	if _, _, err := readAll(write(t, text.String())); err == nil || !strings.Contains(err.Error(), "time of day") {
		t.Errorf("got %v", err)
	}
}

// openings reads a candle for each time, and returns when each opens and its position in the file.
func openings(t *testing.T, times ...string) (string, time.Duration) {
	t.Helper()
	var text strings.Builder
	for i, opened := range times {
		fmt.Fprintf(&text, "%s,5,6,4,5,%d\n", opened, i)
	}
	lines, summary, _ := mustRead(t, text.String())
	for i, line := range lines {
		lines[i] = line[5:16] + "#" + strings.Fields(line)[5]
	}
	return strings.Join(lines, " "), summary.Interval
}

func TestCandlesOffTheGridOnlyMoveLater(t *testing.T) {
	for name, c := range map[string]struct {
		times    []string
		interval time.Duration
		want     string
	}{
		"after an outage": {
			[]string{
				"2018-02-08 00:00", "2018-02-09 09:28:14.789", "2018-02-09 10:28:14.789", "2018-02-09 11:28:14.789",
				"2018-02-09 12:00", "2018-02-09 13:00",
			},
			time.Hour, "02-08T00:00#0 02-09T10:00#1 02-09T11:00#2 02-09T12:00#4 02-09T13:00#5",
		},
		"all after an outage": {
			[]string{"2018-02-10 00:28:14.789", "2018-02-10 01:28:14.789"}, time.Hour, "02-10T01:00#0 02-10T02:00#1",
		},
		"a stray at half past": {
			[]string{
				"2024-01-01 00:00", "2024-01-01 01:00", "2024-01-01 01:30", "2024-01-01 02:00", "2024-01-01 03:00",
				"2024-01-01 04:00",
			},
			time.Hour, "01-01T00:00#0 01-01T01:00#1 01-01T02:00#3 01-01T03:00#4 01-01T04:00#5",
		},
		"a day of 23 hours": {
			[]string{"2024-03-10 00:00-05:00", "2024-03-11 00:00-04:00", "2024-03-12 00:00-04:00"},
			24 * time.Hour, "03-10T05:00#0 03-11T05:00#1 03-12T05:00#2",
		},
		"a day of 25 hours": {
			[]string{"2024-10-26 00:00+01:00", "2024-10-27 00:00+01:00", "2024-10-28 00:00+00:00"},
			24 * time.Hour, "10-26T00:00#0 10-27T00:00#1 10-28T00:00#2",
		},
		"a weekend of 71 hours": {
			[]string{"2024-03-07 00:00-05:00", "2024-03-08 00:00-05:00", "2024-03-11 00:00-04:00"},
			24 * time.Hour, "03-07T05:00#0 03-08T05:00#1 03-11T05:00#2",
		},
		"weeks": {
			[]string{"2024-03-04 00:00-05:00", "2024-03-11 00:00-04:00", "2024-03-18 00:00-04:00"},
			7 * 24 * time.Hour, "03-04T05:00#0 03-11T05:00#1 03-18T05:00#2",
		},
		"two candles a session, none off the grid": {
			[]string{
				"2024-01-08 18:30", "2024-01-09 14:30", "2024-01-09 18:30", "2024-01-10 14:30", "2024-01-10 18:30",
				"2024-01-11 14:30", "2024-01-11 18:30", "2024-01-12 14:30",
			},
			4 * time.Hour, "01-08T18:30#0 01-09T14:30#1 01-09T18:30#2 01-10T14:30#3 01-10T18:30#4 " +
				"01-11T14:30#5 01-11T18:30#6 01-12T14:30#7",
		},
	} {
		if got, interval := openings(t, c.times...); got != c.want || interval != c.interval {
			t.Errorf("%s: got %s of %s, want %s", name, got, interval, c.want)
		}
	}
}

func TestALongShiftIsSoundButAWanderingOneIsNot(t *testing.T) {
	shiftedBy := func(shift func(i int) int) error {
		rows := hourly(200)
		for i := 50; i < 100; i++ {
			rows[i] = fmt.Sprintf("%d,100,101,99,100,1\n", newYear+i*hour+shift(i))
		}
		_, _, err := readAll(write(t, strings.Join(rows, "")))
		return err
	}
	if err := shiftedBy(func(int) int { return 1694 }); err != nil {
		t.Error(err)
	}
	err := shiftedBy(func(i int) int { return i * i % 1000 })
	if !errors.As(err, new(*Error)) || !strings.Contains(err.Error(), "out of step") {
		t.Errorf("got %v", err)
	}
}

func TestTimesOfDayWithoutColons(t *testing.T) {
	for _, c := range []struct{ times, want string }{
		{"20240314,0 20240314,100 20240314,100000", "00:00 00:01 10:00"},
		{"20240314,90000 20240314,100000", "09:00 10:00"},
		{"20240314,0930 20240314,1030", "09:30 10:30"},
		{"20240314,2300 20240315,0 20240315,100", "23:00 00:00 01:00"},
		{"20240314,23 20240315,0 20240315,1", "23:00 00:00 01:00"},
		{"20240314,00 20240314,01", "00:00 01:00"},
		{"20240314,0 20240315,0", "00:00 00:00"},
	} {
		rows := strings.ReplaceAll(c.times+" ", " ", ",5,6,4,5\n")
		lines, _, _ := mustRead(t, "<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>\n"+rows)
		for i, line := range lines {
			lines[i] = line[11:16]
		}
		if got := strings.Join(lines, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.times, got, c.want)
		}
	}
}

func TestTheRunOfDatesSettlesAShortYear(t *testing.T) {
	for _, layout := range []string{"02/01/06", "06/01/02", "060102", "020106"} {
		var rows []string
		for i := range 100 {
			rows = append(rows, time.Date(2021, 12, 20+i, 0, 0, 0, 0, time.UTC).Format(layout)+",5,6,4,5,1\n")
		}
		if lines, _, _ := mustRead(t, header+strings.Join(rows, "")); !strings.HasPrefix(lines[0], "2021-12-20") {
			t.Errorf("%s: got %s first", layout, lines[0])
		}
		slices.Sort(rows)
		lines, _, err := readAll(write(t, header+strings.Join(rows, "")))
		if err == nil && !strings.HasPrefix(lines[0], "2021-12-20") {
			t.Errorf("%s, sorted as text: got %s first", layout, lines[0])
		}
	}
}

func TestVolumesUnderOtherHeadings(t *testing.T) {
	lines, summary, _ := mustRead(t, "<DATE>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>\t<SPREAD>\n"+
		"2024.03.14\t5\t6\t4\t5\t40\t0\t2\n2024.03.15\t5\t6\t4\t5\t41\t0\t2\n")
	if !summary.TickVolume || summary.NoTrades || !strings.HasSuffix(lines[1], " 41") {
		t.Errorf("tick volume: got %q, %+v", lines, summary)
	}
	lines, _, changes := mustRead(t, "date,open,high,low,close,Volume BTC,Volume USD\n"+
		"2024-03-15,500,510,490,505,3,1500\n2024-03-14,500,510,490,505,1004,2\n")
	if !strings.HasSuffix(lines[0], " 2") || !strings.HasSuffix(lines[1], " 3") ||
		!strings.Contains(changes, "swapped") {
		t.Errorf("swapped volumes: got %q and %q", lines, changes)
	}
}
