package candlefile

import "context"

// nearlyAgree is how far apart the prices of two rows may be, for both to be the same candle.
const nearlyAgree = 0.01

// repeats leaves one candle to each time.
type repeats struct {
	tally *tally
	// best is the fullest row of the time at hand, and lines are those of all its rows.
	best  entry
	lines []int
	// conflict is set if those rows are not of one candle.
	conflict bool
	// unequal are the dropped rows that were not exact copies.
	unequal changed
}

// distinct visits one entry for each time, oldest first, and notes in t the rows that it leaves out.
// The entry is lost if no row of that time can be used.
func distinct(ctx context.Context, rows *spool, t *tally, each func(*entry) error) error {
	r := repeats{tally: t}
	err := rows.oldestFirst(ctx, func(e *entry) error {
		var err error
		switch {
		case len(r.lines) == 0:
		case e.Time != r.best.Time:
			err = r.finish(each)
		case e.lost:
			return nil
		case !r.best.lost:
			r.weigh(e)
			return nil
		}
		r.best, r.lines, r.conflict = *e, append(r.lines[:0], e.line), false
		return err
	})
	if err != nil {
		return err
	}
	if err := r.finish(each); err != nil {
		return err
	}
	// In a quiet market, candles that have lost part of their time nearly agree too.
	if r.unequal.rows > max(flawsAlways, rows.count/3) {
		return refuse(r.unequal.line, "this row repeats the time of another with other figures, "+
			"as do %d of %s, and the limit is a third. %s", r.unequal.rows, countRows(rows.count), oneRowToATime)
	}
	return nil
}

const oneRowToATime = "Keep one coin to a file and one row to a time, and see that the time of day was saved"

func (r *repeats) weigh(e *entry) {
	r.lines = append(r.lines, e.line)
	if e.Row == r.best.Row {
		return
	}
	lesser := *e
	if isFuller(&e.Row, &r.best.Row) {
		r.best, lesser = *e, r.best
	}
	if !pricesAgree(&lesser.Row, &r.best.Row) && !isUnfinished(&lesser.Row, &r.best.Row) {
		r.conflict = true
	} else {
		r.unequal.add(e.line)
	}
}

// finish passes on the candle of the time at hand. Of rows that conflict, none can be trusted.
func (r *repeats) finish(each func(*entry) error) error {
	if r.conflict {
		f := flawed(0, oneRowToATime, "the time %s is on %d rows with different prices",
			stamp(r.best.Time), len(r.lines))
		for _, line := range r.lines {
			r.tally.noteFlaw(skipped, &flaw{line, f.reason, f.remedy})
		}
		r.best.lost = true
		return each(&r.best)
	}
	for _, line := range r.lines {
		if line != r.best.line {
			r.tally.note(repeated, line)
		}
	}
	if len(r.lines) == 0 {
		return nil
	}
	return each(&r.best)
}

// isFuller prefers the row that saw more trades. The prices break a tie, so that the order of rows does not.
func isFuller(a, b *Row) bool {
	for _, pair := range [...][2]Number{
		{a.Volume, b.Volume}, {a.High, b.High}, {b.Low, a.Low}, {a.Close, b.Close}, {a.Open, b.Open},
	} {
		if pair[0] != pair[1] {
			return pair[1].Below(pair[0])
		}
	}
	return b.NoVolume
}

func pricesAgree(a, b *Row) bool {
	return a.Open.within(nearlyAgree, b.Open) && a.High.within(nearlyAgree, b.High) &&
		a.Low.within(nearlyAgree, b.Low) && a.Close.within(nearlyAgree, b.Close)
}

// isUnfinished reports whether part is the whole candle as it stood before it closed.
func isUnfinished(part, whole *Row) bool {
	return part.Open == whole.Open && part.Volume.Below(whole.Volume) &&
		!whole.High.Below(part.High) && !part.Low.Below(whole.Low)
}
