package account

import "time"

// A track is one kind of thing that happens to an account as time passes, oldest
// first. Candles are the only track so far.
type track interface {
	// knownUntil is the time before which the track lacks nothing.
	knownUntil() time.Time
	// next returns the time of the first happening not yet played, if there is one.
	next() (at time.Time, ok bool)
	// play applies that happening to the books. If it cannot without more
	// prices, it says which.
	play(d *draft, at time.Time) Needs
}

// A timeline plays its tracks together in order of time. Happenings of one moment
// go in the order of their tracks.
type timeline []track

// settle plays the timeline as far as every track is known. It never stops inside
// a moment, so any number of steps gives the same events as one.
func (t timeline) settle(s State, from time.Time) Settlement {
	d, through := draft{State: s.Clone()}, t.knownUntil(from)
	var (
		moment       time.Time
		eventsBefore int
	)
	for d.NeedsSettling() {
		due, at := t.next(through)
		if due == nil {
			break
		}
		if !at.Equal(moment) {
			moment, eventsBefore = at, len(d.events)
		}
		if needs := due.play(&d, at); needs.Any() {
			return Settlement{Events: d.events[:eventsBefore], Through: at, Needs: needs}
		}
	}
	return Settlement{Events: d.events, Through: through}
}

func (t timeline) knownUntil(from time.Time) (through time.Time) {
	for i, track := range t {
		if until := track.knownUntil(); i == 0 || until.Before(through) {
			through = until
		}
	}
	if through.Before(from) {
		return from
	}
	return through
}

// next returns the track whose happening comes first, or nil if none comes before a time.
func (t timeline) next(before time.Time) (due track, at time.Time) {
	at = before
	for _, track := range t {
		if when, ok := track.next(); ok && when.Before(at) {
			due, at = track, when
		}
	}
	return due, at
}
