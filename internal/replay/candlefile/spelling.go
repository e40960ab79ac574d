package candlefile

import (
	"cmp"
	"context"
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
	// courses has, for each order, which ways the dates have run when read so.
	courses [yearFirst + 1]course
}

// A course is the way that a file's dates run under one reading.
type course struct {
	last, earliest, latest time.Time
	rises, falls           int
}

func (c course) turns() int { return min(c.rises, c.falls) }

func (c course) span() time.Duration { return c.latest.Sub(c.earliest) }

// follow notes which way a date leads under each open reading.
func (r *dateReadings) follow(text string) {
	for _, reader := range r.open {
		t, err := reader.parse(text)
		if err != nil {
			continue
		}
		c := &r.courses[reader.order]
		switch {
		case c.last.IsZero():
			c.earliest, c.latest = t, t
		case t.Before(c.last):
			c.falls++
		case t.After(c.last):
			c.rises++
		}
		if c.last = t; t.Before(c.earliest) {
			c.earliest = t
		} else if t.After(c.latest) {
			c.latest = t
		}
	}
}

// inSequence returns the reading under which the dates run one way, if under every other they keep turning
// back. That tells 20/12/21 in 2021 from the same in 2020. It must also be the reading that keeps them
// closest together, since dates that were sorted as text run one way under a wrong one.
func (r *dateReadings) inSequence() *timeReader {
	found := slices.MinFunc(r.open, func(a, b *timeReader) int {
		return cmp.Compare(r.courses[a.order].span(), r.courses[b.order].span())
	})
	for _, reader := range r.open {
		if turns := r.courses[reader.order].turns(); reader == found && turns > 0 || reader != found && turns < 2 {
			return nil
		}
	}
	return found
}

func newDateReadings() *dateReadings {
	return &dateReadings{readings: readings[*timeReader, time.Time]{
		open: []*timeReader{{order: dayFirst}, {order: monthFirst}, {order: yearFirst}}, read: (*timeReader).parse,
	}}
}

// choose returns the order of dates, unless it is ambiguous. By convention, a date
// written with points starts with its day.
func (r *dateReadings) choose() (_ *timeReader, ok bool) {
	if reader := r.inSequence(); reader != nil {
		return reader, true
	}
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
	// clockDigits is how many a time of day without colons has in full.
	clockDigits int
}

// survey reads as much of a file as it takes to know its spelling. That is
// usually one row.
func survey(ctx context.Context, s *source, hints hints) (spelling, error) {
	t, err := openTable(s, hints, nil)
	if err != nil {
		return spelling{}, err
	}
	dates, marks := newDateReadings(), &readings[byte, Number]{
		open: []byte{'.', ','}, read: func(mark byte, text string) (Number, error) { return parseVolume(text, mark) },
	}
	if hints.ofRates {
		marks.open = marks.open[:1] // A rate has no thousands, so either mark is its decimal one.
	}
	var (
		c                      cells
		clocks                 clockReadings
		hasBegun, orderMatters bool
		flaws, badTimes        int
	)
	for !hasBegun || orderMatters && len(dates.open) > 1 || len(marks.open) > 1 || clocks.open() {
		err := cmp.Or(ctx.Err(), t.next(&c))
		if _, isFlaw := asFlaw(err); isFlaw {
			if flaws++; flaws > mostFlaws {
				break // The reading proper says why.
			}
			continue
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return spelling{}, err
		}
		text := c.timeText(withSeconds)
		if isBareClock(c.clock) {
			text = c.time
		}
		if _, err := dates.open[0].parse(text); err != nil && !isTime(text) {
			if badTimes++; badTimes > maxBadTimes {
				break
			}
			continue
		}
		hasBegun = true
		clocks.weigh(&c)
		if orderMatters = orderMatters || needsOrder(text); orderMatters {
			dates.weigh(text, c.line)
			dates.follow(text)
		}
		for _, text := range c.numbers {
			if text != "" && !isDigits(text) {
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
	clockDigits, err := clocks.digits()
	return spelling{reader, orderMatters, marks.open[0], marks.provedAt, clockDigits}, err
}

// needsOrder reports a date in figures that does not start with a whole year.
func needsOrder(text string) bool {
	if date, _, _ := strings.Cut(text, " "); len(date) == len("240131") && isDigits(date) {
		return true
	}
	at := strings.IndexAny(text[:min(len(text), 3)], "/-.")
	return at > 0 && at+1 < len(text) && isDigits(text[at+1:at+2])
}
