package report

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// sampleAll shows the sampler the prices at one of the period's ends.
func (w *walk) sampleAll(at time.Time, prices pricer) {
	for symbol := range w.state.Positions {
		w.sampler.track(symbol)
	}
	for _, t := range w.sampler.tracks {
		if p, err := prices(t.symbol); err == nil {
			w.sampler.see(t, p.seenAt(at))
		}
	}
	w.exposeAll(at)
}

// sampleClose shows the sampler the closes of a moment, if it needs them.
func (w *walk) sampleClose(ctx context.Context, at time.Time) {
	if len(w.sampler.tracks) == 0 || !w.isSampled(at) {
		return
	}
	for _, t := range w.sampler.tracks {
		err := w.history.sight(ctx, t.symbol, at, func(seen sighting) { w.sampler.see(t, seen) })
		w.sampleGap = cmp.Or(w.sampleGap, err)
	}
	w.exposeAll(at)
}

// isSampled reports whether a close is the last of its slot, or its candle has the open that ends a night's slot.
func (w *walk) isSampled(closed time.Time) bool {
	return w.sampler.slotsBefore(closed) != w.sampler.slotsBefore(w.history.after(closed)) ||
		w.history.isFirstOfSession(closed)
}

func (w *walk) exposeAll(at time.Time) {
	for _, t := range w.sampler.tracks {
		w.hold(t)
	}
	equity := w.sampler.equity(w.state.Cash.Float())
	for _, t := range w.sampler.tracks {
		w.sampler.expose(t, at, equity)
	}
}

// sampleFill takes a fill that has been applied. It brings a price of its own, so the
// test sees the agent's steps even where the report's candles are longer than they are.
func (w *walk) sampleFill(ctx context.Context, fill account.Filled) {
	// Orders sent during one of the shortest candles are one moment, and those that the candle fills the next.
	moment := 2 * int64(w.moved.Sub(w.sampler.origin)/w.history.finest)
	t := w.sampler.track(fill.Order.Symbol)
	var seen sighting
	see := func(amount money.Amount, asOf, at time.Time) {
		p, err := w.history.priced(ctx, t.symbol, amount, asOf)
		seen, w.sampleGap = p.seenAt(at), cmp.Or(w.sampleGap, err)
		w.sampler.see(t, seen)
	}
	if candle := fill.Candle; candle != nil {
		if candle.OpensSession || fillsAtOpen(fill) {
			see(candle.Open, candle.Time, candle.Time)
		}
		if !fillsAtOpen(fill) {
			// The move inside the candle caused the fill, so the new position counts from the close.
			closed := w.history.of(w.history.finest).closeOf(candle.Time)
			see(candle.Close, closed, closed)
		}
		moment++
	} else if fill.Quote != nil {
		see(fill.Quote.Bid.Add(fill.Quote.Ask).Mul(money.New(5, -1)), fill.Time, w.moved)
	}
	w.history.provisional = w.history.provisional || seen.at.After(w.to)

	before := t.quantity
	w.hold(t)
	equity := w.sampler.equity(w.state.Cash.Float())
	for _, other := range w.sampler.tracks {
		// The fee changes every coin's share a little, but an older price must keep the share that it had.
		if other == t || other.last.at.Equal(seen.at) {
			w.sampler.expose(other, seen.at, equity)
		}
	}
	if equity > 0 {
		w.changes.add(moment, t.symbol, (t.quantity-before)*t.last.price/equity)
	}
}

// sampleEarlier fills in each coin's returns from before the account first held it. That has
// to wait for the end: only the journal tells which coins there are, and from which venue.
func (w *walk) sampleEarlier(ctx context.Context) {
	finalOnes := map[leadIn][]float64{}
	for _, t := range w.sampler.tracks {
		if !t.first.at.After(w.from) {
			continue
		}
		lead := leadIn{t.symbol, w.pins[t.symbol].venue, t.first.at.UnixNano(), t.first.price}
		moves, final := w.fold.leadIns[lead]
		if !final {
			moves, final = w.movesBefore(ctx, t)
		}
		if final {
			finalOnes[lead] = moves
		}
		for slot, move := range moves {
			if move != 0 {
				compound(&t.returns[slot], 1+move)
			}
		}
	}
	w.fold.leadIns = finalOnes
	w.putFold()
}

// A leadIn is the time from a period's start to a coin's first sighting.
type leadIn struct {
	symbol account.Symbol
	venue  string
	until  int64
	price  float64
}

// movesBefore returns a coin's return in each slot up to its first sighting, and whether those are final.
func (w *walk) movesBefore(ctx context.Context, t *track) (moves []float64, final bool) {
	moves = make([]float64, w.sampler.slotOf(t.first.at)+1)
	var last sighting
	step := func(now sighting) {
		if now.follows(last) {
			if last.price > 0 {
				compound(&moves[w.sampler.slotOf(now.at)], now.over(last))
			}
			last = now
		}
	}
	earlier := w.history
	earlier.provisional, earlier.doubtful = t.first.at.After(w.to), false
	if p, err := earlier.at(ctx, w.from)(t.symbol); err == nil {
		step(p.seenAt(w.from))
	}
	earlier.end, earlier.series = t.first.at, map[account.Symbol]*series{}
	for at := earlier.after(w.from); !at.After(t.first.at) && ctx.Err() == nil; at = earlier.after(at) {
		if w.isSampled(at) {
			w.sampleGap = cmp.Or(w.sampleGap, earlier.sight(ctx, t.symbol, at, step))
		}
	}
	step(t.first)
	return moves, !earlier.provisional && !earlier.doubtful && ctx.Err() == nil
}
