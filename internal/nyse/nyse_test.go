package nyse_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"attest/internal/nyse"
	"attest/internal/test/testkit"
)

func TestTheRulesGiveEveryClosureFrom2000To2028(t *testing.T) {
	want, err := os.ReadFile(testkit.Shared(t, "stocks/data/nyse_closures_2000-2028.csv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(want))[1:]
	for date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() <= 2028; date = date.AddDate(0, 0, 1) {
		closes := "closed"
		if session, opens := nyse.On(date.Date()); opens {
			closes = session.Closes.In(nyse.Zone()).Format("15:04")
		}
		if weekday := date.Weekday(); closes == "16:00" && weekday%6 != 0 || closes == "closed" && weekday%6 == 0 {
			continue
		}
		if got := date.Format(time.DateOnly) + "," + closes; len(lines) == 0 || got != lines[0] {
			t.Fatalf("the rules give %s, and the file goes on with %v", got, lines[:min(1, len(lines))])
		}
		lines = lines[1:]
	}
	if len(lines) > 0 {
		t.Errorf("the rules miss %v", lines)
	}
}

func TestTheSessionsAroundATime(t *testing.T) {
	for at, want := range map[string]string{
		"2026-03-06T14:29:59Z": "03-05T21:00 03-06T14:30",
		"2026-03-06T14:30:00Z": "03-06T21:00 03-06T14:30",
		"2026-03-06T21:00:00Z": "03-06T21:00 03-09T13:30", // The clocks change that weekend.
		"2026-04-03T15:00:00Z": "04-02T20:00 04-06T13:30",
		"2026-11-27T18:00:00Z": "11-27T18:00 11-30T14:30",
		"2027-01-01T03:00:00Z": "12-31T21:00 01-04T14:30",
	} {
		now, _ := time.Parse(time.RFC3339, at)
		got := nyse.Latest(now).Closes.Format("01-02T15:04 ") + nyse.From(now).Opens.Format("01-02T15:04")
		if got != want {
			t.Errorf("at %s, the latest close and the coming open are %s, not %s", at, got, want)
		}
	}
}
