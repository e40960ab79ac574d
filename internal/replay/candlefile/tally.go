package candlefile

import (
	"errors"
	"fmt"
)

// A file may have flawsAlways flawed rows, or one in rowsPerFlaw if that is more.
const (
	flawsAlways = 10
	rowsPerFlaw = 100
	// mostFlaws are too many for a file of any length, so reading can stop there.
	mostFlaws = maxCandles / rowsPerFlaw
	// maxBadTimes is lower than the share of a large file, since each is tried in every known spelling.
	maxBadTimes = 1000
)

// A flaw is what is wrong with one row. Unlike an Error, it leaves the other rows readable.
type flaw struct {
	line   int
	reason string
	// remedy is told only if the file is refused.
	remedy string
}

const correctIt = "Correct it, or delete the row"

func flawed(line int, remedy, format string, args ...any) *flaw {
	return &flaw{line, fmt.Sprintf(format, args...), remedy}
}

func (f *flaw) Error() string { return f.reason }

func asFlaw(err error) (*flaw, bool) { return errors.AsType[*flaw](err) }

// A change is one kind of thing that reading does to a row.
type change int

const (
	skipped change = iota
	mended
	sorted
	repeated
	copied
	moved
	displaced
	swapped
	noVolume
	ignoredAction
	tooEarly
	onClosedDay
	outsideHours
	straddling
	kindsOfChange
)

var changeWording = [kindsOfChange]string{
	skipped:   "skipped %s with a flaw",
	mended:    "mended %s with a flaw",
	sorted:    "sorted %s out of order",
	repeated:  "dropped %s with a repeated time and the same or nearly the same prices",
	copied:    "dropped %s that repeated another",
	moved:     "moved %s later, to open in step with the other candles",
	displaced: "skipped %s out of step and overlapping another candle",
	swapped:   "swapped back the two volumes of %s",
	noVolume:  "found no volume in %s; such a candle counts as having had trades",

	ignoredAction: "ignored the split or dividend of %s; if this is a stock, open the account with --market stocks",
	tooEarly:      "left out %s from before 1970",
	onClosedDay:   "left out %s of days on which the NYSE is closed",
	outsideHours:  "left out %s outside the regular hours, which fill nothing",
	straddling:    "left out %s that mix trades from inside and outside the regular hours; shorter bars would not",
}

// A tally counts what was done to the rows of a file, and decides whether that is too much.
type tally struct {
	// rows counts those with prices, flawed or not.
	rows    int
	changes [kindsOfChange]changed
	// flaws counts the rows that use up the allowance, and firstFlaw is the highest in the file.
	flaws     int
	firstFlaw *flaw
}

// changed is how many rows had one change, and the highest of them in the file.
type changed struct {
	rows, line int
	reason     string
}

func (c *changed) add(line int) {
	if c.rows++; c.rows == 1 || line < c.line {
		c.line = line
	}
}

// A direction counts the steps from one row to the next that lead to a later and to an earlier time.
type direction struct{ rises, falls changed }

func (d *direction) add(from, to int64, line int) {
	if to > from {
		d.rises.add(line)
	} else if to < from {
		d.falls.add(line)
	}
}

// against returns the steps that go against most others, which are the rows out of order.
func (d *direction) against() changed {
	if d.falls.rows > d.rises.rows {
		return d.rises
	}
	return d.falls
}

func (t *tally) note(kind change, line int) { t.changes[kind].add(line) }

// noteFlaw notes a change that counts against the allowance.
func (t *tally) noteFlaw(kind change, f *flaw) {
	t.note(kind, f.line)
	if c := &t.changes[kind]; c.line == f.line {
		c.reason = f.reason
	}
	t.charge(f)
}

func (t *tally) charge(f *flaw) {
	if t.flaws++; t.firstFlaw == nil || f.line < t.firstFlaw.line {
		t.firstFlaw = f
	}
}

// check refuses a file with too many flaws. Where most rows have one, the fault is
// in how the columns were understood, however short the file is.
func (t *tally) check() error {
	if allowed := min(max(flawsAlways, t.rows/rowsPerFlaw), t.rows/2); t.flaws > allowed {
		return t.refusal(allowed)
	}
	return nil
}

func (t *tally) refusal(allowed int) error {
	f := t.firstFlaw
	return refuse(f.line, "%s. %s. Flaws were found in %d of %s read, and the limit is %d",
		f.reason, f.remedy, t.flaws, countRows(t.rows), allowed)
}

// warnings words each kind of change. The unit is what a place in the file is called.
func (t *tally) warnings(unit string) (warnings []string) {
	for kind, c := range t.changes {
		if c.rows == 0 {
			continue
		}
		place := fmt.Sprintf("%s %d", unit, c.line)
		if c.rows > 1 {
			place = "first at " + place
		}
		if c.reason != "" {
			place += ": " + c.reason
		}
		warnings = append(warnings, fmt.Sprintf(changeWording[kind]+" (%s)", countRows(c.rows), place))
	}
	return warnings
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
