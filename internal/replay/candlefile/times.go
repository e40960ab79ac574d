package candlefile

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A dateOrder is one way to read a date such as 01/02/03.
type dateOrder int

const (
	dayFirst dateOrder = iota
	monthFirst
	yearFirst
)

var dateOrders = []dateOrder{dayFirst, monthFirst, yearFirst}

// Each error completes a sentence that begins with the offending text.
var (
	errNotATime = errors.New("is not a time that attest can read. " +
		"Write it like 2024-01-31 14:30, in UTC or with an offset such as +01:00")
	errRounded = errors.New("has lost digits, as happens when a spreadsheet saves a long number. " +
		"Use the original file, or format the column as a whole number before saving")
	errTwoDates = errors.New("can be read as more than one date. Write dates with the year first, like 2024-01-31")
)

// ParseTime reads a time that someone typed: a date, a date with a time of day,
// or a Unix time. Without a zone it is UTC. A date that has two readings is refused.
func ParseTime(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	dates := newDateReadings()
	dates.weigh(text, 0)
	reader, ok := dates.choose()
	if !ok {
		return time.Time{}, fmt.Errorf("%.40q %w", text, errTwoDates)
	}
	t, err := reader.parse(text)
	if err != nil {
		return t, fmt.Errorf("%.40q %w", text, errNotATime)
	}
	return t, nil
}

func isTime(text string) bool {
	for _, order := range dateOrders {
		if _, err := (&timeReader{order: order}).parse(text); err == nil {
			return true
		}
	}
	return false
}

func isTimeOfDay(text string) bool {
	return strings.Contains(text, ":") && !isTime(strings.TrimSpace(text))
}

// isRounded reports a Unix time in a spreadsheet's short form, such as 1.61E+12.
func isRounded(text string) bool {
	mantissa, _, scientific := strings.Cut(strings.ToUpper(text), "E+")
	return scientific && isDigits(strings.NewReplacer(".", "", ",", "").Replace(mantissa))
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// A timeReader reads times under one order of day, month and year.
type timeReader struct {
	order dateOrder
	// layout is the one that matched last, and is tried first.
	layout string
	// zone is that of the last time read.
	zone writtenZone
}

// A writtenZone is what a time's own text says of its zone. A time that says nothing is read as UTC.
type writtenZone struct {
	isGiven bool
	// minutes is the offset from UTC.
	minutes int16
}

func (r *timeReader) parse(text string) (time.Time, error) {
	const longest = 64
	if len(text) > longest {
		return time.Time{}, errNotATime
	}
	t, ok := parseCount(text)
	if ok {
		// A spreadsheet's count of days has no zone, unlike a Unix time.
		const dayDigits = len("45292")
		r.zone = writtenZone{isGiven: len(text) > dayDigits && text[dayDigits] != '.' && text[dayDigits] != ','}
	} else {
		t, ok = r.parseWritten(strings.ToUpper(text))
		_, offset := t.Zone()
		r.zone = writtenZone{strings.ContainsAny(r.layout, "ZUG"), int16(offset / 60)} // Z07, UTC or GMT
	}
	switch year := t.UTC().Year(); {
	case ok && year >= 1970 && year < 2200:
		return t.UTC(), nil
	case isRounded(text):
		return time.Time{}, errRounded
	}
	return time.Time{}, errNotATime
}

// parseCount reads a time that is one number. Its length gives its unit, since
// a Unix time has had ten digits of seconds since 2001.
func parseCount(text string) (time.Time, bool) {
	whole, fraction := text, ""
	if !isDigits(text) {
		text = ungroup(ungroup(text, '.'), ',')
		whole, fraction, _ = strings.Cut(strings.Replace(text, ",", ".", 1), ".")
		if !isDigits(whole) || fraction != "" && !isDigits(fraction) {
			return time.Time{}, false
		}
	}
	switch len(whole) {
	case 5:
		// Spreadsheets count days, and 1970 began on this one.
		const epochDay = 25569
		days, err := strconv.ParseFloat(whole+"."+fraction, 64)
		return time.Unix(int64(math.Round((days-epochDay)*day)), 0), err == nil
	case 10, 13, 16, 19:
		seconds, err := strconv.ParseInt(whole[:10], 10, 64)
		var nanoseconds int64
		if rest := strings.TrimRight(whole[10:]+fraction, "0"); rest != "" {
			nanoseconds, err = strconv.ParseInt((rest + "00000000")[:9], 10, 64)
		}
		return time.Unix(seconds, nanoseconds), err == nil
	}
	return time.Time{}, false
}

func (r *timeReader) parseWritten(text string) (time.Time, bool) {
	text = strings.ReplaceAll(text, "\u202f", " ") // Newer systems put one before AM.
	if t, err := time.Parse(r.layout, text); err == nil {
		return t, true
	}
	for _, date := range dateLayouts(r.order) {
		if _, err := time.Parse(date, text); err != nil && !hasExtraText(err) {
			continue
		}
		for _, clock := range clockLayouts() {
			// Digits that run on from a short date are more likely a damaged Unix time.
			if isDigits(clock) && isDigits(date) && len(date) < len("20060102") {
				continue
			}
			if t, err := time.Parse(date+clock, text); err == nil {
				r.layout = date + clock
				return t, true
			}
		}
	}
	return time.Time{}, false
}

// hasExtraText reports that a layout fitted the start of the text.
func hasExtraText(err error) bool {
	failure, ok := errors.AsType[*time.ParseError](err)
	return ok && failure.LayoutElem == "" && failure.ValueElem != ""
}

func dateLayouts(order dateOrder) []string {
	layouts := []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
		"Mon, 2 Jan 2006", "Mon Jan 2 2006",
	}
	numeric := [][]string{
		dayFirst:   {"2/1/2006", "2/1/06"},
		monthFirst: {"1/2/2006", "1/2/06"},
		yearFirst:  {"06/1/2"},
	}
	sixDigits := []string{dayFirst: "020106", monthFirst: "010206", yearFirst: "060102"}
	layouts = append(layouts, sixDigits[order])
	for _, separator := range []string{"/", "-", "."} {
		for _, layout := range numeric[order] {
			layouts = append(layouts, strings.ReplaceAll(layout, "/", separator))
		}
	}
	return layouts
}

// clockLayouts accepts no zone names but UTC and GMT, since the others are ambiguous.
var clockLayouts = sync.OnceValue(func() []string {
	layouts := []string{""}
	zones := []string{
		"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700",
		" UTC", " GMT", " UTC-07:00", " GMT-07:00", " GMT-0700", " -0700 UTC",
	}
	clocks := []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM", "03-PM", "150405", "15:4:5", "15:4"}
	for _, zone := range zones {
		for _, clock := range clocks {
			layouts = append(layouts, " "+clock+zone, "T"+clock+zone, ", "+clock+zone)
		}
	}
	return append(layouts, "150405", "1504")
})
