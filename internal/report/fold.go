package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
)

// readJournal folds the journal as far as the period's end.
func (w *walk) readJournal(ctx context.Context) error {
	for page, err := range w.pagesAfter(ctx, &w.books) {
		if err != nil {
			return err
		}
		for _, row := range page {
			if row.Err != nil {
				return w.damaged(row.Seq, row.Err)
			}
			at, movesMoney := w.timeOf(row.Entry)
			if movesMoney && !w.toNow && !at.Before(w.to) {
				return nil
			}
			if err := w.take(ctx, row.Entry.Event, at, movesMoney); err != nil {
				return w.damaged(row.Seq, err)
			}
			w.head = row.Entry.Hash
		}
		w.keep()
		w.showProgress()
	}
	if w.state.Seq < w.subject.State.Seq {
		return w.damaged(w.state.Seq+1, errors.New("it is missing"))
	}
	return nil
}

// pagesAfter yields the entries that follow some books. It ends at the subject's snapshot,
// whatever was written since, because the marks are the snapshot's.
func (w *walk) pagesAfter(ctx context.Context, b *books) iter.Seq2[[]ledger.Parsed, error] {
	return w.subject.Ledger.Pages(ctx, w.subject.Name, b.state.Seq, w.subject.State.Seq)
}

var errBadEntry = errors.New("there can be no report")

func (w *walk) damaged(seq int64, cause error) error {
	return fmt.Errorf("%w, because of entry %d of account %s: %w. Run `attest verify`",
		errBadEntry, seq, w.subject.Name, cause)
}

// IsDamage reports whether a report failed on an account's own journal or balances. A comparison
// leaves such an account out, and goes on with the others.
func IsDamage(err error) bool { return errors.Is(err, errBadEntry) || ledger.IsUnreadable(err) }

// timeOf returns when an entry's event happened. An event found in a past candle happened
// before it was recorded, but is never dated before the last movement of money.
func (b *books) timeOf(entry ledger.Entry) (at time.Time, movesMoney bool) {
	switch e := entry.Event.(type) {
	case account.Filled:
		return market.Latest(b.moved, e.Time), true
	case account.Funded:
		// It is in the equity of its moment, unlike an order, and so belongs to the candle and the day that end then.
		return market.Latest(b.moved, market.Earliest(e.Time.Add(-time.Millisecond), entry.Time)), true
	case account.Split:
		return market.Latest(b.moved, e.Time), true
	case account.Dividend:
		return market.Latest(b.moved, e.Time), true
	case account.Opened, account.Reset, account.WrittenOff:
		return market.Latest(b.moved, entry.Time), true
	case account.DrawdownTripped:
		return market.Latest(b.moved, e.Time), false
	case account.Tripped:
		if date, err := time.Parse(time.DateOnly, e.Date); err == nil && entry.Time.Sub(date) >= day {
			return market.Latest(b.moved, date), false
		}
	}
	return entry.Time, false
}

// take applies an event to the books and, if it lies in the period, counts it.
func (w *walk) take(ctx context.Context, event account.Event, at time.Time, movesMoney bool) error {
	counts := !at.Before(w.from) && at.Before(w.limit())
	if w.wholeRun {
		counts = w.state.Number == w.subject.State.Number && at.Before(w.limit())
	}
	if !w.entered && (counts || !at.Before(w.from)) {
		w.keep()
		w.entered = true
	}
	if at.After(w.to) {
		w.keepForTheLastTime()
	}
	if movesMoney {
		w.moved = at
		if counts && w.state.Seq > 0 {
			w.advance(ctx, at)
		}
	}
	_, resets := event.(account.Reset)
	if resets && counts {
		w.endRun(w.marksAt(at, w.history.at(ctx, at)))
	}
	w.noteTerms(event, counts)
	effect := w.effectOf(event)
	if err := w.state.Apply(event); err != nil {
		return err
	}
	if fill, isFill := event.(account.Filled); isFill {
		// A perpetual that is still held keeps to the venue that opened it.
		venue := cmp.Or(w.state.Positions[fill.Order.Symbol].Source, fill.Origin().Source)
		w.pin(fill.Order.Symbol, pin{venue, fill.Price})
	}
	if resets && w.wholeRun && w.state.Number == w.subject.State.Number {
		w.firstSeq, counts = w.state.Seq, true
	}
	if counts {
		w.count(ctx, event, effect)
	}
	return nil
}

// pin has a coin priced, from here on, at the venue of a fill.
func (w *walk) pin(symbol account.Symbol, to pin) {
	if w.subject.Market.Pin == nil {
		return
	}
	if w.pins[symbol].venue != to.venue {
		w.history.series[symbol] = w.history.series[symbol].withoutWindow()
	}
	w.pins[symbol] = to
	w.subject.Market.Pin(symbol, to.venue, to.price)
}

// noteTerms records the settings that changed since the last new order.
func (w *walk) noteTerms(event account.Event, counts bool) {
	ofOrder, ok := event.(account.OrderEvent)
	if !ok {
		return
	}
	order, _ := ofOrder.Standing()
	// Resting orders, and the exits that they place, keep the terms of an earlier time. A liquidation has none.
	if order.ID > w.state.LastOrderID && order.Parent == 0 && !order.Liquidation {
		if counts && w.terms != nil {
			w.conduct.compare(*w.terms, order.Terms, order.Placed)
		}
		w.terms = new(order.Terms)
	}
}

// count adds an event of the period, which has been applied, to the figures.
func (w *walk) count(ctx context.Context, event account.Event, effect effect) {
	if effect.closes {
		w.trading.close(effect.result)
		w.closings.add(effect.result)
	}
	switch e := event.(type) {
	case account.Filled:
		w.trading.add(e, effect)
		w.stake(e.Order.Symbol).add(e, effect)
		w.sampleFill(ctx, e)
		if e.Order.Liquidation {
			w.perpetuals.addLiquidation(e, effect.held)
		}
	case account.Funded:
		w.perpetuals.FundingPaid = w.perpetuals.FundingPaid.Add(e.Paid)
		w.stake(e.Symbol).pay(e.Paid)
		w.hold(w.sampler.track(e.Symbol))
	case account.Dividend:
		w.stocks.Dividends = w.stocks.Dividends.Add(e.Amount)
		w.stake(e.Symbol).earn(e.Amount)
	case account.Split:
		w.stocks.Splits++
		if effect.closes {
			w.stake(e.Symbol).lose(effect.held.Cost)
		}
	case account.WrittenOff:
		w.conduct.WriteOffs++
		w.stake(e.Symbol).lose(e.Cost)
	case account.Tripped, account.DrawdownTripped:
		w.conduct.Trips++
	case account.Resumed:
		w.conduct.Resumes++
	case account.Reset:
		w.conduct.Resets++
	}
}
