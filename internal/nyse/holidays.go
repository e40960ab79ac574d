package nyse

import (
	"slices"
	"time"
)

// Each date in this file is midnight UTC of a day in New York.

// oneOffClosures are for the attacks of 2001, a hurricane, and days of mourning.
var oneOffClosures = []string{
	"2001-09-11", "2001-09-12", "2001-09-13", "2001-09-14", "2004-06-11", "2007-01-02",
	"2012-10-29", "2012-10-30", "2018-12-05", "2025-01-09",
}

const firstJuneteenth = 2022

func isWeekend(date time.Time) bool {
	return date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
}

func isHoliday(date time.Time) bool {
	return isYearlyHoliday(date) || slices.Contains(oneOffClosures, date.Format(time.DateOnly))
}

func isYearlyHoliday(date time.Time) bool {
	switch year, month, _ := date.Date(); month {
	case time.January:
		// On a Saturday, New Year's Day is not made up for: its Friday lies in another year.
		return date.Equal(observed(year, month, 1)) || date.Equal(nth(3, time.Monday, year, month))
	case time.February:
		return date.Equal(nth(3, time.Monday, year, month))
	case time.March, time.April:
		return date.Equal(easter(year).AddDate(0, 0, -2))
	case time.May:
		return date.Equal(nth(1, time.Monday, year, time.June).AddDate(0, 0, -7))
	case time.June:
		return year >= firstJuneteenth && date.Equal(observed(year, month, 19))
	case time.July:
		return date.Equal(observed(year, month, 4))
	case time.September:
		return date.Equal(nth(1, time.Monday, year, month))
	case time.November:
		return date.Equal(thanksgiving(year))
	case time.December:
		return date.Equal(observed(year, month, 25))
	default:
		return false
	}
}

// closesEarly is asked of a day on which the market opens.
func closesEarly(date time.Time) bool {
	switch date.Format(time.DateOnly) {
	case "2002-07-05", "2003-12-26":
		return true
	case "2002-07-03":
		return false
	}
	_, month, day := date.Date()
	isEve := month == time.July && day == 3 || month == time.December && day == 24
	return isEve || month == time.November && date.Equal(thanksgiving(date.Year()).AddDate(0, 0, 1))
}

// observed moves a holiday from a weekend to the nearest weekday.
func observed(year int, month time.Month, day int) time.Time {
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	switch date.Weekday() {
	case time.Saturday:
		return date.AddDate(0, 0, -1)
	case time.Sunday:
		return date.AddDate(0, 0, 1)
	}
	return date
}

func nth(n int, weekday time.Weekday, year int, month time.Month) time.Time {
	first := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	return first.AddDate(0, 0, int(weekday-first.Weekday()+7)%7+7*(n-1))
}

func thanksgiving(year int) time.Time { return nth(4, time.Thursday, year, time.November) }

// easter is the Sunday after the first full moon of spring, as the Gregorian tables have that moon.
func easter(year int) time.Time {
	placeInMoonCycle, century := year%19, year/100
	skippedLeapDays, moonDrift := century-century/4, (8*century+13)/25
	afterEquinox := (19*placeInMoonCycle + 15 + skippedLeapDays - moonDrift) % 30
	if afterEquinox == 29 || afterEquinox == 28 && placeInMoonCycle > 10 {
		afterEquinox--
	}
	fullMoon := time.Date(year, time.March, 21+afterEquinox, 0, 0, 0, 0, time.UTC)
	return fullMoon.AddDate(0, 0, 7-int(fullMoon.Weekday()))
}
