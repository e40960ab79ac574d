package report

import (
	"slices"
	"strings"
	"time"

	"attest/internal/account"
)

// These bound the memory and the time that the test of luck takes. A year of hours fits for five coins.
const (
	mostSlots   = 12_000
	fewestSlots = 1000
	slotsInAll  = 48_000
)

// A sampler cuts a period into equal slots, and notes for each coin the exposure at a slot's
// start and the return over it. A coin's exposure changes only just after its price has been
// seen, so it is never paired with a move that came before it.
type sampler struct {
	origin time.Time
	width  time.Duration
	slots  int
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

// hold takes the coin's position from the books.
func (t *track) hold(books *account.State) {
	switch held := books.Positions[t.symbol]; {
	case books.Market == account.Spot:
		t.holding = holding{quantity: held.Quantity.Float()}
	case held.Short:
		t.holding = holding{-held.Quantity.Float(), held.Margin.Add(held.Cost).Float()}
	default:
		t.holding = holding{held.Quantity.Float(), held.Margin.Sub(held.Cost).Float()}
	}
}

// A sighting is a coin's price at a moment.
type sighting struct {
	at    time.Time
	price float64
}

func newSampler(g grid, p period, coins int) sampler {
	most := int64(min(mostSlots, max(fewestSlots, slotsInAll/max(1, coins))))
	width := roundInterval(g.finest, p.length(), most)
	if slots := int64(p.length() / width); slots > most {
		width *= time.Duration(slots/most + 1)
	}
	g.interval = g.finest
	origin := g.after(p.from).Add(-g.finest)
	return sampler{origin: origin, width: width, slots: int((p.to.Sub(origin)-1)/width) + 1}
}

// slotOf is the slot in which a price seen at some moment came about. A slot includes its end.
func (s *sampler) slotOf(at time.Time) int { return min(s.slotsBefore(at), s.slots-1) }

func (s *sampler) slotsBefore(at time.Time) int { return max(0, int((at.Sub(s.origin)-1)/s.width)) }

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
	if now.at.Before(t.last.at) || now.price <= 0 {
		return
	}
	if t.last.price == 0 {
		t.first = now
	} else if now.price != t.last.price {
		t.fixExposure(s.slotOf(now.at) + 1)
		compound(&t.returns[s.slotOf(now.at)], now.price/t.last.price)
	}
	t.last = now
}

// compound adds a move, given as the new price over the old, to a slot's return.
func compound(slot *float64, factor float64) { *slot = float64((1+*slot)*factor) - 1 }

// expose sets a coin's exposure from a moment on. The slot under way takes it
// only if the price has not moved in it yet.
func (s *sampler) expose(t *track, at time.Time, equity float64) {
	t.fixExposure(min(int(at.Sub(s.origin)/s.width), s.slots))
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
