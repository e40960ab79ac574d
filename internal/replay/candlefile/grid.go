package candlefile

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// A grid is the moments at which a replay's candles open: every interval, from offset seconds after 1970 began.
type grid struct{ interval, offset int64 }

// delay is how long after a time the next candle opens, or 0 if one opens then.
func (g grid) delay(t int64) int64 {
	return (g.interval - (t+g.interval-g.offset)%g.interval) % g.interval
}

// IsSummerOf reports whether days or weeks that open at one moment are an hour ahead
// of those that open at another, as they are under daylight saving.
func IsSummerOf(summer, winter time.Time, interval time.Duration) bool {
	return interval >= seconds(day) && (winter.Sub(summer)-time.Hour)%interval == 0
}

// joining moves the grid of a file that has only summer's days to that of the files beside it.
func (g grid) joining(others time.Time) grid {
	if !others.IsZero() && IsSummerOf(time.Unix(g.offset, 0), others, seconds(g.interval)) {
		g.offset = (g.offset + hour) % g.interval
	}
	return g
}

// offsets counts the candles by how far they are off the UTC grid.
type offsets struct {
	interval int64
	counts   map[int64]int
	total    int
}

func (o *offsets) add(e *entry) error {
	// A time with a fraction of a second is when an exchange came back from an outage, and sets no pattern.
	if !e.roundedUp {
		o.counts[e.Time%o.interval]++
		o.total++
	}
	return nil
}

// grid takes the commonest offset or, across daylight saving, that of winter. Winter's candles
// open an hour later in UTC, so on their grid even a day of 25 hours is shown only once it has closed.
func (o *offsets) grid() grid {
	if o.total == 0 {
		return grid{interval: o.interval}
	}
	commonest := slices.MaxFunc(slices.Collect(maps.Keys(o.counts)), func(a, b int64) int {
		return cmp.Or(cmp.Compare(o.counts[a], o.counts[b]), cmp.Compare(b, a))
	})
	winter := (commonest + hour) % o.interval
	if n := o.counts[winter]; o.interval >= day && n > 0 || o.interval > 2*hour && n*10 >= o.total {
		return grid{o.interval, winter}
	}
	return grid{o.interval, commonest}
}

// An aligner puts candles on a grid. It only ever moves one later, so that no price is seen before it happened.
type aligner struct {
	grid
	tally *tally
	each  func(Row) error
	// waiting is passed on once it is clear that the next candle does not claim its place.
	waiting entry
	// lastDelay is that of the last candle off the grid, and lastDisplaced the time of the last that lost its place.
	lastDelay, lastDisplaced int64
}

const evenlySpaced = "Keep candles of one interval, evenly spaced"

func (a *aligner) add(e *entry) (err error) {
	if w := &a.waiting; w.line > 0 && e.Time <= w.Time+a.delay(w.Time) {
		a.displace(w)
	} else {
		err = a.flush()
	}
	a.waiting = *e
	return err
}

// displace drops a candle for one that opens nearer to its place. A run of them is a second
// series over the same time, as some files have where an exchange changed the start of its day, and is one flaw.
func (a *aligner) displace(e *entry) {
	a.tally.note(displaced, e.line)
	if e.Time != a.lastDisplaced+a.interval {
		a.tally.charge(a.offGrid(e))
	}
	a.lastDisplaced = e.Time
}

func (a *aligner) flush() error {
	e := &a.waiting
	if e.line == 0 {
		return nil
	}
	delay := a.delay(e.Time)
	if delay > 0 || e.roundedUp {
		a.tally.note(moved, e.line)
	}
	if delay > 0 {
		// Candles that share one shift are sound. It is a shift that keeps changing that casts doubt on the times.
		if a.lastDelay != 0 && delay != a.lastDelay {
			a.tally.charge(a.offGrid(e))
		}
		a.lastDelay = delay
	}
	row := e.Row
	row.Time += delay
	return a.each(row)
}

func (a *aligner) offGrid(e *entry) *flaw {
	return flawed(e.line, evenlySpaced, "the time %s is out of step with candles of %s",
		stamp(e.Time), Span(seconds(a.interval)))
}
