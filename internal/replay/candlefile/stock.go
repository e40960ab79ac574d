package candlefile

import (
	"context"
	"time"
)

// A placer puts a stock's rows on the exchange's calendar.
type placer interface {
	// place gives a row the time at which its candle opened, or reports that it lies outside the regular hours.
	// Next is the time of the row after it, or 0.
	place(e *entry, next int64) (inHours bool)
	// dayOf returns a moment of the row's day, no later than that day's open.
	dayOf(e *entry) time.Time
	// verdict refuses rows that do not fit the calendar as a whole, or else may have something to say of them.
	verdict() (doubts []string, err error)
}

// deliverStock is findGrid and deliver for a stock, whose candles keep to sessions and not to a grid.
func (g *gathered) deliverStock(ctx context.Context, each func(Row) error) (summary Summary, err error) {
	if g.tally.changes[sorted], err = g.spool.sort(ctx); err != nil {
		return summary, err
	}
	calendar, interval, err := g.choosePlacer(ctx)
	if err != nil {
		return summary, err
	}
	if err := g.keepSessions(ctx, calendar); err != nil {
		return summary, err
	}
	doubts, err := calendar.verdict()
	if err != nil {
		return summary, err
	}
	if err := distinct(ctx, &g.spool, &g.tally, func(*entry) error { return nil }); err != nil {
		return summary, err
	}
	if summary, err = g.deliver(ctx, grid{interval: 1}, each); err != nil {
		return summary, err
	} else if summary.Candles < 2 {
		return summary, refuse(0, "fewer than two of its candles lie in the NYSE's regular hours, 09:30 to 16:00 "+
			"in New York on a trading day. See that it is of a US stock, and that its times have the right zone")
	}
	g.doubts = append(g.doubts, doubts...)
	summary.Interval, summary.Conventions = seconds(interval), g.stock.conventions
	summary.Actions, err = g.stock.actionsByDay(calendar)
	return summary, err
}

// choosePlacer tells days from shorter candles.
func (g *gathered) choosePlacer(ctx context.Context) (_ placer, interval int64, err error) {
	between := stockSteps{withinDays: steps{spacings: map[int64]*spacing{}}}
	if err := g.inPairs(ctx, between.add); err != nil || between.areDays() {
		return &dailyRows{tally: &g.tally}, day, err
	}
	interval, doubts, err := between.interval()
	if err != nil {
		return nil, 0, err
	}
	g.doubts = append(g.doubts, doubts...)
	rows := &intradayRows{tally: &g.tally, interval: interval}
	return rows, interval, rows.chooseZone(ctx, g)
}

// keepSessions leaves in the spool the rows of the regular hours, each at the time that its candle opened.
func (g *gathered) keepSessions(ctx context.Context, calendar placer) error {
	var kept spool
	err := g.inPairs(ctx, func(e *entry, next int64) error {
		if !calendar.place(e, next) {
			return nil
		}
		return kept.add(e)
	})
	g.spool.close()
	if g.spool = kept; err == nil {
		_, err = g.spool.sort(ctx)
	}
	return err
}

// inPairs visits the entries oldest first, each with the time of the next, or 0 for the last.
func (g *gathered) inPairs(ctx context.Context, each func(e *entry, next int64) error) error {
	var waiting entry
	err := g.spool.oldestFirst(ctx, func(e *entry) (err error) {
		if waiting.line > 0 {
			err = each(&waiting, e.Time)
		}
		waiting = *e
		return err
	})
	if err != nil || waiting.line == 0 {
		return err
	}
	return each(&waiting, 0)
}
