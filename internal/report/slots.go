package report

import (
	"sort"
	"time"
)

// These bound the memory and the time that the test of luck takes. A year of hours fits for five coins.
const (
	mostSlots   = 12_000
	fewestSlots = 1000
	slotsInAll  = 48_000
)

// A slotting cuts a period into slots of equal trading time. A slot includes its end.
type slotting struct {
	origin time.Time
	width  time.Duration
	slots  int
	// ends are set for stocks. A night has no slot of its own, since no order fills in it. It belongs to the
	// slot before it, so that an order which waited for the open counts from there.
	ends []time.Time
}

func newSlotting(g grid, p period, coins int) slotting {
	most, length := int64(min(mostSlots, max(fewestSlots, slotsInAll/max(1, coins)))), g.tradingTime(p.from, p.to)
	part := g.roundInterval(length, most)
	joined := 1
	if slots := g.parts(length, part); slots > most {
		joined = int(slots/most + 1)
	}
	s := slotting{origin: g.of(g.finest).after(p.from).Add(-g.finest), width: part * time.Duration(joined)}
	if g.keepsHours {
		s.ends = slotEnds(g.of(part), p, joined)
		s.slots = len(s.ends)
	} else {
		s.slots = int((p.to.Sub(s.origin)-1)/s.width) + 1
	}
	return s
}

// slotEnds has every so many of a grid's closes, each bell put off to the next open, until the period is covered.
func slotEnds(g grid, p period, every int) (ends []time.Time) {
	for at, n := p.from, 1; ; n++ {
		if g.calendar.IsOpen(at) {
			at = g.after(at)
		}
		at = g.calendar.TradingFrom(at)
		if n%every == 0 {
			if ends = append(ends, at); !at.Before(p.to) {
				return ends
			}
		}
	}
}

// slotOf is the slot in which a price seen at some moment came about.
func (s *slotting) slotOf(at time.Time) int { return min(s.slotsBefore(at), s.slots-1) }

func (s *slotting) slotsBefore(at time.Time) int { return s.slotsOverAt(at.Add(-1)) }

func (s *slotting) slotsOverAt(at time.Time) int {
	if s.ends != nil {
		return sort.Search(len(s.ends), func(i int) bool { return s.ends[i].After(at) })
	}
	return max(0, int(at.Sub(s.origin)/s.width))
}
