package account

import (
	"fmt"
	"testing"
	"time"
)

// A scriptedTrack records a named event at each of its minutes.
type scriptedTrack struct {
	name    string
	minutes []int
	known   int
	// stopsAt is a minute that it needs a price for.
	stopsAt int
}

func minute(n int) time.Time { return time.Date(2026, time.March, 2, 12, n, 0, 0, time.UTC) }

func (t *scriptedTrack) knownUntil() time.Time { return minute(t.known) }

func (t *scriptedTrack) next() (time.Time, bool) {
	if len(t.minutes) == 0 {
		return time.Time{}, false
	}
	return minute(t.minutes[0]), true
}

func (t *scriptedTrack) play(d *draft, at time.Time) Needs {
	if at.Minute() == t.stopsAt {
		return Needs{Opens: []Symbol{"BTCUSDT"}}
	}
	t.minutes, d.events = t.minutes[1:], append(d.events, Resumed{Date: fmt.Sprint(t.name, at.Minute())})
	return Needs{}
}

func TestATimelinePlaysItsTracksInOrderOfTime(t *testing.T) {
	for _, c := range []struct {
		known, stopsAt, through int
		events                  string
	}{
		{known: 9, through: 9, events: "[{b1} {a2} {a4} {b4} {a6}]"},
		{known: 4, through: 4, events: "[{b1} {a2}]"},
		// What the first track did at minute 4 waits too, or the next step would repeat it.
		{known: 9, stopsAt: 4, through: 4, events: "[{b1} {a2}]"},
	} {
		tracks := timeline{
			&scriptedTrack{name: "a", minutes: []int{2, 4, 6}, known: 20},
			&scriptedTrack{name: "b", minutes: []int{1, 4}, known: c.known, stopsAt: c.stopsAt},
		}
		got := tracks.settle(State{Run: Run{Open: []Resting{{}}}}, minute(0))
		needs := got.Any()
		if fmt.Sprint(got.Events) != c.events || !got.Through.Equal(minute(c.through)) || needs != (c.stopsAt > 0) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
