package candlefile

import (
	"cmp"
	"context"
	"errors"
	"io"
)

// gathered is a file's rows after one reading of its text.
type gathered struct {
	spool spool
	tally tally
	// ticksOnly counts the rows with price changes and no volume.
	ticksOnly int
	// doubts are warnings of the file as a whole.
	doubts []string
	stock  stockRows
}

// errRoundedLater is how gather asks to be run again, on another column of times.
var errRoundedLater = errors.New("the times have lost digits further down")

func (g *gathered) gather(ctx context.Context, s *source, hints hints, progress func(done int64)) error {
	spelling, err := survey(ctx, s, hints)
	if err != nil {
		return err
	}
	t, err := openTable(s, hints, progress)
	if err != nil {
		return err
	}
	reader := rowReader{spelling: spelling, tally: &g.tally, inUTC: t.stock.saysUTC}
	g.stock.conventions = t.stock.conventions
	var (
		c cells
		e entry
	)
	for ; ctx.Err() == nil; g.tally.rows++ {
		if err = t.next(&c); err == nil && hints.ofStock {
			err = g.stock.noteAction(&reader, &c)
		} else if err == nil && c.stock.hasAction() {
			g.tally.note(ignoredAction, c.line)
		}
		if err == nil && c.isGap() {
			continue // The row is there for its split or dividend alone.
		}
		if err == nil {
			err = reader.read(&c, &e)
		}
		if err == nil {
			err = g.keep(&e)
		}
		if err == nil {
			continue
		}
		f, isFlaw := asFlaw(err)
		switch {
		case errors.Is(err, io.EOF):
			g.tally.changes[tooEarly] = t.tooEarly
			return cmp.Or(g.noteTickers(t.tickers, hints.coin), g.finish(reader.closingTimes))
		case !isFlaw:
			return err
		}
		if err := reader.skip(f, t.mayAvoidUnix(&c)); err != nil {
			return err
		}
		if e.lost = true; e.line == f.line && e.Time != 0 {
			if err := g.keep(&e); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (g *gathered) keep(e *entry) error {
	if g.spool.count == maxCandles {
		return refuse(e.line, "the file has more than the limit of %d million candles. "+
			"Cut it to the period that you need, or split it", maxCandles/1_000_000)
	}
	if e.ticks.Digits > 0 && e.Volume.Digits == 0 {
		g.ticksOnly++
	}
	return g.spool.add(e)
}

func (g *gathered) finish(closingTimes changed) error {
	if 2*closingTimes.rows > g.spool.count {
		return refuse(closingTimes.line, "the time %.40q is not on a whole second, "+
			"so it may be when the candle closed. Give the time that it opened", closingTimes.reason)
	}
	return g.tally.check()
}

// usesTicks reports whether MetaTrader's count of price changes stands in for a volume that the broker left at zero.
func (g *gathered) usesTicks() bool { return 2*g.ticksOnly > g.spool.count }
