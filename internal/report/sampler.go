package report

import (
	"slices"
	"strings"
	"time"

	"attest/internal/account"
)

// A sampler cuts a period into equal slots, and notes for each coin the exposure at a slot's
// start and the return over it. A coin's exposure changes only just after its price has been
// seen, so it is never paired with a move that came before it.
type sampler struct {
	slotting
	// tracks are in order of symbol, so that sums come out the same on every run.
	tracks []*track
}

// A track follows one coin, from when the account first holds it.
type track struct {
	coinTiming
	symbol account.Symbol
	// first and last are the prices seen. They are zero until there is one.
	first, last sighting
	holding
	// share is the exposure of the slots that have none yet.
	share float64
}

// A holding is a position as the sampler values it: at a price it is worth base + quantity × price, or else nothing.
// A short's quantity is negative, and a coin that is owned has no base.
type holding struct{ quantity, base float64 }

// hold takes a coin's position from the books.
func (w *walk) hold(t *track) {
	switch held := w.state.Positions[t.symbol]; {
	case w.state.Market != account.Perps:
		t.holding = holding{quantity: held.Quantity.Float()}
		// A split may lie between the books' shares and those of the last price.
		if all := w.history.lookups[t.symbol].actions; len(all) > 0 {
			t.quantity *= t.last.shares / all.lineageAt(countedAt(held)).shares.Float()
		}
	case held.Short:
		t.holding = holding{-held.Quantity.Float(), held.Margin.Add(held.Cost).Float()}
	default:
		t.holding = holding{held.Quantity.Float(), held.Margin.Sub(held.Cost).Float()}
	}
}

// A sighting is a coin's price at a moment. A stock's has its price's own time, and its lineage then.
type sighting struct {
	at, asOf            time.Time
	price, shares, paid float64
}

func (p price) seenAt(at time.Time) sighting {
	seen := sighting{at: at, asOf: p.asOf, price: p.Float(), shares: 1}
	if len(p.actions) > 0 {
		l := p.actions.lineageAt(p.asOf)
		seen.shares, seen.paid = l.shares.Float(), l.paid.Float()
	}
	return seen
}

// follows reports whether a sighting has a price, and none that is older than another's.
func (s sighting) follows(last sighting) bool {
	return s.price > 0 && !s.at.Before(last.at) && !s.asOf.Before(last.asOf)
}

// over is what a holding has grown by since an earlier sighting, with its splits and dividends.
func (s sighting) over(last sighting) float64 {
	return (float64(s.price*s.shares) + (s.paid - last.paid)) / float64(last.price*last.shares)
}

func (s *sampler) track(symbol account.Symbol) *track {
	i, found := slices.BinarySearchFunc(s.tracks, symbol, func(t *track, symbol account.Symbol) int {
		return strings.Compare(string(t.symbol), string(symbol))
	})
	if !found {
		empty := coinTiming{make([]float64, 0, s.slots), make([]float64, s.slots)}
		s.tracks = slices.Insert(s.tracks, i, &track{coinTiming: empty, symbol: symbol})
	}
	return s.tracks[i]
}

// see takes in a coin's price, unless a later one is known.
func (s *sampler) see(t *track, now sighting) {
	if !now.follows(t.last) {
		return
	}
	if t.last.price == 0 {
		t.first = now
	} else if factor := now.over(t.last); factor != 1 {
		t.fixExposure(s.slotOf(now.at) + 1)
		compound(&t.returns[s.slotOf(now.at)], factor)
	}
	if t.last.price > 0 && now.shares != t.last.shares {
		t.quantity *= now.shares / t.last.shares
	}
	t.last = now
}

// compound adds a move, given as the new price over the old, to a slot's return.
func compound(slot *float64, factor float64) { *slot = float64((1+*slot)*factor) - 1 }

// expose sets a coin's exposure from a moment on. The slot under way takes it
// only if the price has not moved in it yet.
func (s *sampler) expose(t *track, at time.Time, equity float64) {
	t.fixExposure(min(s.slotsOverAt(at), s.slots))
	t.share = 0
	if equity > 0 {
		t.share = t.quantity * t.last.price / equity
	}
}

func (t *track) fixExposure(slots int) {
	for len(t.exposure) < slots {
		t.exposure = append(t.exposure, t.share)
	}
}

// equity values the account at the prices last seen.
func (s *sampler) equity(cash float64) float64 {
	for _, t := range s.tracks {
		cash += max(0, t.base+float64(t.quantity*t.last.price))
	}
	return cash
}

func (s *sampler) timing() (all timing) {
	for _, t := range s.tracks {
		t.fixExposure(s.slots)
		all = append(all, t.coinTiming)
	}
	return all
}
