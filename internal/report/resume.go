package report

import (
	"context"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// unsettled is how long after a live close its candle may still arrive, or a fill be dated before it.
const unsettled = 3 * time.Minute

// resume goes on from where an earlier walk stood, if a walk from the start would come to the
// same point. Failing that, it skips the entries before the period if it can.
func (w *walk) resume(ctx context.Context) error {
	if w.subject.Folds == nil {
		return nil
	}
	w.fold = w.emptyFold()
	kept, before := w.subject.Folds.get(w.fold.foldKey)
	goesOn, err := w.canGoOnFrom(ctx, kept)
	if err != nil {
		return err
	}
	if goesOn {
		w.fold, w.progress, w.history.series = kept, kept.final.clone(w.sampler.slotting), withoutWindows(kept.series)
	} else if err := w.skipTo(ctx, before); err != nil {
		return err
	}
	for symbol, last := range w.pins {
		w.pin(symbol, last)
	}
	return nil
}

func (w *walk) emptyFold() fold {
	f := fold{
		foldKey: foldKey{ledger: w.subject.Ledger, account: w.subject.Name, from: w.from.UTC()},
		shape:   shape{grid: w.history.grid, slotWidth: w.sampler.width, curveWidth: w.curve.width},
	}
	if w.wholeRun {
		f.run = w.subject.State.Number
	}
	if !w.toNow {
		f.until = w.to.UTC()
	}
	if origin := w.subject.Market.Origin; origin != nil {
		f.shape.origin = origin(w.benchmark)
	}
	return f
}

func (w *walk) canGoOnFrom(ctx context.Context, kept fold) (bool, error) {
	expired := !kept.expires.IsZero() && !w.subject.Now.Before(kept.expires)
	if kept.final == nil || kept.shape != w.fold.shape || kept.to.After(w.to) || expired {
		return false, nil
	}
	if same, err := w.journalHas(ctx, &kept.final.books); !same || err != nil {
		return false, err
	}
	for symbol, known := range kept.actions {
		// The source may have been late with one.
		if all, err := w.history.actionsOf(ctx, symbol); err != nil || !all.until(kept.actionsUntil).equal(known) {
			return false, nil //nolint:nilerr // The report says what is unknown.
		}
	}
	// A fill that was settled late may belong before closes that have been measured without it.
	moved, err := w.nextMove(ctx, &kept.final.books)
	return err == nil && !moved.Before(kept.final.measured), err
}

// skipTo starts the walk at some books from before its period, if they are this journal's.
func (w *walk) skipTo(ctx context.Context, before *books) error {
	if before == nil || w.wholeRun && before.state.Number >= w.subject.State.Number {
		return nil
	}
	has, err := w.journalHas(ctx, before)
	if has {
		w.books = before.clone()
	}
	return err
}

// journalHas reports whether books are those of a part of this journal. Their head stands for all their entries.
func (w *walk) journalHas(ctx context.Context, b *books) (bool, error) {
	if b.state.Seq > w.subject.State.Seq {
		return false, nil
	}
	return w.subject.Ledger.HasEntry(ctx, w.subject.Name, b.state.Seq, b.head)
}

// nextMove returns when money first moved after some books, or else the period's end. No later entry moves it earlier.
func (w *walk) nextMove(ctx context.Context, b *books) (time.Time, error) {
	for page, err := range w.pagesAfter(ctx, b) {
		if err != nil {
			return w.to, err
		}
		for _, row := range page {
			if row.Err != nil {
				return w.to, w.damaged(row.Seq, row.Err)
			}
			if at, movesMoney := b.timeOf(row.Entry); movesMoney {
				return at, nil
			}
		}
	}
	return w.to, nil
}

// horizon is the time from which closes may yet change, and so are not kept for the next report.
func (w *walk) horizon() time.Time {
	if w.history.recorded {
		return w.to
	}
	if w.history.keepsHours {
		return market.Earliest(w.to.Add(-unsettled), market.StockCandlesFinalBefore(w.history.interval, w.subject.Now))
	}
	return w.to.Add(-unsettled)
}

// keep leaves the walk, as it stands between two entries, for the next report.
// It is called often, so that a report whose caller gives up has not worked in vain.
func (w *walk) keep() {
	if w.subject.Folds == nil || w.state.Seq == 0 || w.entered && w.history.provisional {
		return
	}
	if !w.entered {
		w.fold.before = new(w.books.clone())
	}
	if !w.history.provisional {
		w.fold.final, w.fold.to = new(w.clone(w.sampler.slotting)), w.to
		w.fold.series = withoutWindows(w.history.series)
		if w.history.doubtful && w.fold.expires.IsZero() {
			w.fold.expires = w.subject.Now.Add(recheckAfter)
		}
	}
	w.putFold()
}

func (w *walk) putFold() {
	if w.subject.Folds == nil {
		return
	}
	w.fold.actions, w.fold.actionsUntil = map[account.Symbol]actions{}, w.to
	for symbol, found := range w.history.lookups {
		if found.err == nil {
			w.fold.actions[symbol] = found.until(w.to)
		}
	}
	w.subject.Folds.put(w.fold)
}

// keepForTheLastTime comes before a step that a later report may take differently. Nothing after it is kept.
func (w *walk) keepForTheLastTime() {
	if !w.history.provisional {
		w.keep()
		w.history.provisional = true
	}
}

func withoutWindows(all map[account.Symbol]*series) map[account.Symbol]*series {
	bare := make(map[account.Symbol]*series, len(all))
	for symbol, s := range all {
		bare[symbol] = s.withoutWindow()
	}
	return bare
}

func (b *books) clone() books {
	c := *b
	c.state, c.pins, c.sunk = b.state.Clone(), maps.Clone(b.pins), maps.Clone(b.sunk)
	return c
}

// clone returns a copy whose sampler has other slots, which begin as its own do.
func (p *progress) clone(s slotting) progress {
	c := *p
	c.books, c.curve.kept, c.changes.moves = p.books.clone(), slices.Clone(p.curve.kept), slices.Clone(p.changes.moves)
	c.stakes = make(map[account.Symbol]*stake, len(p.stakes))
	for symbol, s := range p.stakes {
		c.stakes[symbol] = new(*s)
	}
	c.sampler.slotting, c.sampler.tracks = s, make([]*track, len(p.sampler.tracks))
	for i, t := range p.sampler.tracks {
		copied := *t
		copied.exposure, copied.returns = slices.Clone(t.exposure), make([]float64, s.slots)
		copy(copied.returns, t.returns)
		c.sampler.tracks[i] = &copied
	}
	return c
}
