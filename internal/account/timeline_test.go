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

func (t *scriptedTrack) isKnownAt(_ *State, at time.Time) bool { return at.Before(minute(t.known)) }

func (t *scriptedTrack) next() (time.Time, bool) {
	if len(t.minutes) == 0 {
		return time.Time{}, false
	}
	return minute(t.minutes[0]), true
}

func (t *scriptedTrack) needs(_ *State, at time.Time) (needs Needs) {
	if at.Minute() == t.stopsAt {
		needs.Opens = []Symbol{"BTCUSDT"}
	}
	return needs
}

func (t *scriptedTrack) play(d *draft, at time.Time) {
	t.minutes, d.events = t.minutes[1:], append(d.events, Resumed{Date: fmt.Sprint(t.name, at.Minute())})
}

func TestATimelinePlaysItsTracksInOrderOfTime(t *testing.T) {
	for _, c := range []struct {
		known, stopsAt int
		events         string
	}{
		{known: 9, events: "[{b1} {a2} {a4} {b4} {a6}]"},
		{known: 4, events: "[{b1} {a2}]"},
		// What the first track has at minute 4 waits too, since a moment is played whole.
		{known: 9, stopsAt: 4, events: "[{b1} {a2}]"},
	} {
		var d draft
		needs := timeline{
			&scriptedTrack{name: "a", minutes: []int{2, 4, 6}, known: 20},
			&scriptedTrack{name: "b", minutes: []int{1, 4}, known: c.known, stopsAt: c.stopsAt},
		}.play(&d)
		if fmt.Sprint(d.events) != c.events || needs.Any() != (c.stopsAt > 0) {
			t.Errorf("%+v: got %v, and it needs %v", c, d.events, needs)
		}
	}
}
