package candlefile

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

// readings are the ways that a file might spell one kind of value. Each value
// rules out those that cannot read it.
type readings[R any, V comparable] struct {
	open []R
	read func(R, string) (V, error)
	// example is the first value on which the open readings differed.
	example     string
	exampleLine int
	// provedAt is the line that last ruled a reading out.
	provedAt int
}

// weigh rules out the readings that cannot read a value. A value that none can read
// is simply wrong, so it rules out nothing.
func (r *readings[R, V]) weigh(text string, line int) {
	if len(r.open) == 1 {
		return
	}
	var (
		fitting []R
		values  []V
	)
	for _, reading := range r.open {
		if value, err := r.read(reading, text); err == nil {
			fitting, values = append(fitting, reading), append(values, value)
		}
	}
	if len(fitting) > 0 && len(fitting) < len(r.open) {
		r.open, r.provedAt = fitting, line
	}
	if r.example == "" && len(slices.Compact(values)) > 1 {
		r.example, r.exampleLine = text, line
	}
}

func (r *readings[R, V]) ambiguous() bool { return len(r.open) > 1 && r.example != "" }

type dateReadings struct {
	readings[*timeReader, time.Time]
}

func newDateReadings() *dateReadings {
	return &dateReadings{readings[*timeReader, time.Time]{
		open: []*timeReader{{order: dayFirst}, {order: monthFirst}, {order: yearFirst}}, read: (*timeReader).parse,
	}}
}

// choose returns the order of dates, unless it is ambiguous. By convention, a date
// written with points starts with its day.
func (r *dateReadings) choose() (_ *timeReader, ok bool) {
	date, _, _ := strings.Cut(r.example, " ")
	return r.open[0], !r.ambiguous() || r.open[0].order == dayFirst && strings.Count(date, ".") == 2
}

// A spelling is how one file writes its times and numbers.
type spelling struct {
	dates *timeReader
	// orderKnown is false if the survey met no time that needs an order.
	orderKnown bool
	// mark is the decimal separator, and markLine the line that settled it.
	mark     byte
	markLine int
}

// survey reads as much of a file as it takes to know its spelling. That is
// usually one row.
func survey(s *source, coin string) (spelling, error) {
	t, err := openTable(s, coin, nil)
	if err != nil {
		return spelling{}, err
	}
	dates, marks := newDateReadings(), &readings[byte, Number]{
		open: []byte{'.', ','}, read: func(mark byte, text string) (Number, error) { return parseNumber(text, mark) },
	}
	orderMatters := false
	for orderMatters && len(dates.open) > 1 || len(marks.open) > 1 {
		c, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return spelling{}, err
		}
		if _, err := dates.open[0].parse(c.time); err != nil && !isTime(c.time) {
			return spelling{}, refuse(c.line, "the time %.40q %v", c.time, err)
		}
		orderMatters = orderMatters || needsOrder(c.time)
		if orderMatters {
			dates.weigh(c.time, c.line)
		}
		for _, text := range c.numbers[:c.count] {
			if !isDigits(text) {
				marks.weigh(text, c.line)
			}
		}
	}
	reader, ok := dates.choose()
	if !ok {
		return spelling{}, refuse(dates.exampleLine, "the time %.40q is ambiguous, and no other row settles it: it %v",
			dates.example, errTwoDates)
	}
	// Where commas separate the columns, a point is a decimal point unless proved otherwise.
	if marks.ambiguous() && (t.separator != ',' || !strings.Contains(marks.example, ".")) {
		return spelling{}, refuse(marks.exampleLine, "the number %.40q is ambiguous, "+
			"and no other row settles whether it has decimals or thousands. "+
			"Save the numbers without separators of thousands, and with four decimals or more", marks.example)
	}
	return spelling{reader, orderMatters, marks.open[0], marks.provedAt}, nil
}

// needsOrder reports a date in figures that does not start with a whole year.
func needsOrder(text string) bool {
	at := strings.IndexAny(text[:min(len(text), 3)], "/-.")
	return at > 0 && at+1 < len(text) && isDigits(text[at+1:at+2])
}

// row reads a candle, and refuses one that no market could have made.
func (s spelling) row(c cells) (Row, error) {
	opened, err := s.time(c)
	if err != nil {
		return Row{}, err
	}
	var n [len(numberNames)]Number
	for i, text := range c.numbers[:c.count] {
		if n[i], err = parseNumber(text, s.mark); err != nil {
			return Row{}, s.refuseNumber(c.line, numberNames[i], text, err)
		}
		if n[i].Digits == 0 && i < prices {
			return Row{}, refuse(c.line, "the %s is %.40q, but a price must be above zero. "+
				"Correct it, or delete the row", numberNames[i], text)
		}
	}
	const open, high, low, closing, volume = 0, 1, 2, 3, 4
	for _, pair := range [...][2]int{{high, low}, {high, open}, {high, closing}, {open, low}, {closing, low}} {
		if upper, lower := pair[0], pair[1]; n[upper].Below(n[lower]) {
			return Row{}, refuse(c.line, "the %s %.40q is below the %s %.40q. "+
				"Correct the row, or if the columns are in another order, name them in a header",
				numberNames[upper], c.numbers[upper], numberNames[lower], c.numbers[lower])
		}
	}
	return Row{opened.Unix(), n[open], n[high], n[low], n[closing], n[volume], c.count == prices}, nil
}

func (s spelling) time(c cells) (time.Time, error) {
	t, err := s.dates.parse(c.time)
	switch {
	case err != nil && isTime(c.time), err == nil && !s.orderKnown && needsOrder(c.time):
		return t, refuse(c.line, "the time %.40q is not spelled like those above it. "+
			"Write all dates with the year first, like 2024-01-31", c.time)
	case err != nil:
		return t, refuse(c.line, "the time %.40q %v", c.time, err)
	case t.Nanosecond() != 0:
		return t, refuse(c.line, "the time %.40q is not on a whole second, so it may be when the candle closed. "+
			"Give the time that it opened", c.time)
	}
	return t, nil
}

func (s spelling) refuseNumber(line int, name, text string, cause error) error {
	for _, mark := range []byte{'.', ','} {
		if _, err := parseNumber(text, mark); err == nil {
			return refuse(line, "the %s %.40q does not have its decimals after a %q, as line %d has. "+
				"Write all numbers in one way", name, text, s.mark, s.markLine)
		}
	}
	return refuse(line, "the %s %.40q %v. Correct it, or delete the row", name, text, cause)
}
