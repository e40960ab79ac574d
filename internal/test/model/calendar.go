package model

import (
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // New York must load on any machine.
)

var newYork, _ = time.LoadLocation("America/New_York")

// A Session is one day's regular hours at the NYSE.
type Session struct{ Open, Close time.Time }

// IsHalfDay reports whether the session closes early.
func (s Session) IsHalfDay() bool { return s.Close.Sub(s.Open) < 6*time.Hour }

// These are the days that follow from no rule.
var (
	oddClosures = []string{
		"2001-09-11", "2001-09-12", "2001-09-13", "2001-09-14", "2004-06-11", "2007-01-02", "2012-10-29", "2012-10-30",
		"2018-12-05", "2025-01-09",
	}
	oddHalfDays = map[string]bool{"2002-07-03": false, "2002-07-05": true, "2003-12-26": true}
)

// sessions holds each date's Session once it has been worked out.
var sessions sync.Map

// SessionOn returns the session of a date, which is given as any time on it in UTC.
func SessionOn(date time.Time) (session Session, trades bool) {
	date = date.UTC().Truncate(24 * time.Hour)
	known, isKnown := sessions.Load(date.Unix())
	if !isKnown {
		known = workOutSession(date)
		sessions.Store(date.Unix(), known)
	}
	return known.(Session), known != Session{}
}

func workOutSession(date time.Time) Session {
	if isWeekend(date) || IsHoliday(date) {
		return Session{}
	}
	at := func(hour, minute int) time.Time {
		return time.Date(date.Year(), date.Month(), date.Day(), hour, minute, 0, 0, newYork).UTC()
	}
	if isHalfDay(date) {
		return Session{at(9, 30), at(13, 0)}
	}
	return Session{at(9, 30), at(16, 0)}
}

// SessionAfter is the first session that closes after a time: the one under way, or else the next.
func SessionAfter(t time.Time) Session {
	for date := t; ; date = date.Add(24 * time.Hour) {
		if session, trades := SessionOn(date); trades && session.Close.After(t) {
			return session
		}
	}
}

// InHours reports whether the market is open at a time.
func InHours(t time.Time) bool { return !SessionAfter(t).Open.After(t) }

func isWeekend(date time.Time) bool {
	return date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
}

// IsHoliday reports whether a date is a weekday on which the market stays closed.
func IsHoliday(date time.Time) bool {
	if isWeekend(date) {
		return false
	}
	observes := func(month time.Month, day int) bool {
		return isOn(date, month, day) || date.Weekday() == time.Monday && isOn(date, month, day+1) ||
			date.Weekday() == time.Friday && isOn(date, month, day-1) // December 31 is no day of January.
	}
	return observes(time.January, 1) || observes(time.July, 4) || observes(time.December, 25) ||
		observes(time.June, 19) && date.Year() >= 2022 ||
		isInWeekFrom(date, time.Monday, time.January, 15) || isInWeekFrom(date, time.Monday, time.February, 15) ||
		isInWeekFrom(date, time.Monday, time.May, 25) || isInWeekFrom(date, time.Monday, time.September, 1) ||
		isInWeekFrom(date, time.Thursday, time.November, 22) ||
		dateOf(date.AddDate(0, 0, 2)) == dateOf(easter(date.Year())) || slices.Contains(oddClosures, dateOf(date))
}

// isHalfDay is for a date that trades.
func isHalfDay(date time.Time) bool {
	if isHalf, isOdd := oddHalfDays[dateOf(date)]; isOdd {
		return isHalf
	}
	return isInWeekFrom(date, time.Friday, time.November, 23) || isOn(date, time.July, 3) ||
		isOn(date, time.December, 24)
}

func isOn(date time.Time, month time.Month, day int) bool {
	return date.Month() == month && date.Day() == day
}

func isInWeekFrom(date time.Time, weekday time.Weekday, month time.Month, first int) bool {
	return date.Weekday() == weekday && date.Month() == month && date.Day() >= first && date.Day() < first+7
}

// easter is the Sunday after the paschal full moon, for the years 1900 to 2199.
func easter(year int) time.Time {
	golden := year % 19
	days := (19*golden + 24) % 30
	if days == 29 || days == 28 && golden > 10 {
		days--
	}
	fullMoon := time.Date(year, time.March, 21+days, 0, 0, 0, 0, time.UTC)
	return fullMoon.AddDate(0, 0, 7-int(fullMoon.Weekday()))
}
