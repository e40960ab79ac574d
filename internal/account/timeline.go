package account

import "time"

// A track is one kind of thing that happens to an account as time passes, oldest
// first. Candles are the only track so far, and funding rides on them.
type track interface {
	// isKnownAt reports whether the track has found all its happenings up to a time, and at it.
	isKnownAt(s *State, at time.Time) bool
	// next returns the time of the first happening not yet played, if it has found one.
	next() (at time.Time, ok bool)
	// needs says which prices that happening cannot be played without.
	needs(s *State, at time.Time) Needs
	play(d *draft, at time.Time)
}

// A timeline plays its tracks together in order of time. Happenings of one moment
// go in the order of their tracks.
type timeline []track

// play goes on as far as every track is known, or until prices are needed. It never
// stops inside a moment, so any number of steps gives the same books as one.
func (t timeline) play(d *draft) Needs {
	for {
		due, at := t.next()
		if due == nil || !t.isKnownAt(&d.State, at) {
			return Needs{}
		}
		for _, track := range due {
			if needs := track.needs(&d.State, at); needs.Any() {
				return needs
			}
		}
		for _, track := range due {
			track.play(d, at)
		}
	}
}

func (t timeline) isKnownAt(s *State, at time.Time) bool {
	for _, track := range t {
		if !track.isKnownAt(s, at) {
			return false
		}
	}
	return true
}

// next returns the first time at which something happens, and the tracks that it happens on.
func (t timeline) next() (due []track, at time.Time) {
	for _, candidate := range t {
		switch when, ok := candidate.next(); {
		case ok && (due == nil || when.Before(at)):
			due, at = []track{candidate}, when
		case ok && when.Equal(at):
			due = append(due, candidate)
		}
	}
	return due, at
}
