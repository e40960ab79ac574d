// Package nyse is the calendar of the New York Stock Exchange's regular hours. It is written as
// rules, which hold from 2000 on. For earlier years it lacks the closures that no rule gives.
package nyse

import (
	"sync"
	"time"
	_ "time/tzdata" // Not every machine has New York's zone.
)

// Zone returns New York's time zone.
func Zone() *time.Location { return zone() }

var zone = sync.OnceValue(func() *time.Location {
	location, _ := time.LoadLocation("America/New_York") // It is built in.
	return location
})

// FullSession is how long the market is open on a usual day.
const FullSession = 6*time.Hour + 30*time.Minute

// A Session is one day's regular hours, in UTC. The market is open at Opens, and closed at Closes.
type Session struct {
	Opens, Closes time.Time
}

// Holds reports whether a time lies in the session.
func (s Session) Holds(t time.Time) bool { return !t.Before(s.Opens) && t.Before(s.Closes) }

// On returns the session of a date, if the market opens then.
func On(year int, month time.Month, day int) (s Session, opens bool) {
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if isWeekend(date) || isHoliday(date) {
		return Session{}, false
	}
	closingHour := 16
	if closesEarly(date) {
		closingHour = 13
	}
	at := func(hour, minute int) time.Time { return time.Date(year, month, day, hour, minute, 0, 0, Zone()).UTC() }
	return Session{at(9, 30), at(closingHour, 0)}, true
}

// From returns the session that is under way at a time or, while the market is closed, the next.
func From(t time.Time) Session {
	for year, month, day := t.In(Zone()).Date(); ; day++ {
		if s, opens := On(year, month, day); opens && s.Closes.After(t) {
			return s
		}
	}
}

// Latest returns the session that is under way at a time or, while the market is closed, the last.
func Latest(t time.Time) Session {
	for year, month, day := t.In(Zone()).Date(); ; day-- {
		if s, opens := On(year, month, day); opens && !s.Opens.After(t) {
			return s
		}
	}
}
