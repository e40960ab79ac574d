package candlefile

import (
	"context"
	"time"
)

// findGrid learns when the candles open, and notes the rows that are out of order or repeat a time.
func (g *gathered) findGrid(ctx context.Context) (grid, error) {
	var err error
	if g.tally.changes[sorted], err = g.spool.sort(ctx); err != nil {
		return grid{}, err
	}
	between := steps{spacings: map[int64]*spacing{}}
	if err := distinct(ctx, &g.spool, &g.tally, between.add); err != nil {
		return grid{}, err
	}
	if err := g.tally.check(); err != nil {
		return grid{}, err
	}
	if f := g.tally.firstFlaw; f != nil && between.candles < 2 {
		return grid{}, refuse(f.line, "%s, which leaves fewer than two candles. %s", f.reason, f.remedy)
	}
	interval, even, err := between.interval()
	if err != nil {
		return grid{}, err
	}
	g.doubts = between.doubt(interval)
	if even {
		return grid{interval, between.last % interval}, nil
	}
	votes := offsets{interval: interval, counts: map[int64]int{}}
	err = distinct(ctx, &g.spool, new(tally), votes.add)
	return votes.grid(), err
}

// deliver passes on the candles, oldest first and on the grid.
func (g *gathered) deliver(ctx context.Context, on grid, each func(Row) error) (Summary, error) {
	var (
		summary           = Summary{Interval: seconds(on.interval), TickVolume: g.usesTicks()}
		first, last       int64
		unknown           changed
		hasVolume, traded bool
	)
	aligned := aligner{grid: on, tally: &g.tally, each: func(row Row) error {
		if summary.Candles++; summary.Candles == 1 {
			first = row.Time
		}
		last, traded = row.Time, traded || row.Volume.Digits > 0
		return each(row)
	}}
	err := distinct(ctx, &g.spool, new(tally), func(e *entry) error {
		if e.lost {
			return nil
		}
		if summary.TickVolume {
			e.Volume, e.NoVolume = e.ticks, false
		}
		if e.NoVolume {
			unknown.add(e.line)
		} else {
			hasVolume = true
		}
		return aligned.add(e)
	})
	if err == nil {
		err = aligned.flush()
	}
	if err != nil {
		return Summary{}, err
	}
	if hasVolume {
		g.tally.changes[noVolume] = unknown
	}
	summary.First, summary.Last = time.Unix(first, 0).UTC(), time.Unix(last, 0).UTC()
	summary.NoVolume, summary.NoTrades = !hasVolume, hasVolume && !traded
	return summary, g.tally.check()
}
