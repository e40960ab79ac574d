package candlefile

import "strings"

// MetaStock and its kin write a time of day as bare digits, and a spreadsheet drops their
// leading zeros. So 1000 is ten o'clock in one file, and ten past midnight in another.
const (
	hoursOnly   = 2
	withMinutes = 4
	withSeconds = 6
)

func isBareClock(text string) bool { return len(text) <= withSeconds && isDigits(text) }

// timeText joins the date and the time of day. Digits is how many a bare time of day has in full.
func (c *cells) timeText(digits int) string {
	switch {
	case c.clock == "":
		return c.time
	case !isBareClock(c.clock):
		return c.time + " " + c.clock
	case len(c.clock) > digits:
		digits = len(c.clock) + len(c.clock)%2
	}
	full := strings.Repeat("0", digits-len(c.clock)) + c.clock + "0000"
	return c.time + " " + full[:2] + ":" + full[2:4] + ":" + full[4:6]
}

// clockReadings learns how many digits a file's bare times of day have in full.
type clockReadings struct {
	longest int
	// padded is set by a leading zero, which shows that none were dropped.
	padded bool
	// days counts the changes of date.
	days int
	date string
	// example is the first time that is not midnight.
	example     string
	exampleLine int
}

func (r *clockReadings) weigh(c *cells) {
	if !isBareClock(c.clock) {
		return
	}
	if c.time != r.date {
		r.days, r.date = r.days+1, c.time
	}
	r.longest, r.padded = max(r.longest, len(c.clock)), r.padded || len(c.clock) > 1 && c.clock[0] == '0'
	if r.example == "" && strings.Trim(c.clock, "0") != "" {
		r.example, r.exampleLine = c.clock, c.line
	}
}

// open reports whether more rows may change the answer. A whole day shows the longest that a time gets.
func (r *clockReadings) open() bool {
	return r.days > 0 && r.longest <= withMinutes && !r.padded && (r.days < 3 || r.example == "" && r.days < 30)
}

func (r *clockReadings) digits() (int, error) {
	if r.days == 1 && r.open() && r.example != "" {
		return 0, refuse(r.exampleLine, "the time of day %q is ambiguous, and no other row settles it. "+
			"Write it like 14:30", r.example)
	}
	if r.example == "" && !r.padded {
		return withSeconds, nil
	}
	return max(hoursOnly, r.longest+r.longest%2), nil
}
