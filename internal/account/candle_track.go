package account

import (
	"maps"
	"slices"
	"time"
)

// A candleTrack runs the resting orders through the candles of their coins.
type candleTrack struct {
	history History
	terms   Terms
	// unplayed holds the candles that are left of each watched coin.
	unplayed map[Symbol]*Page
	// current holds the candles being played.
	current map[Symbol]*SourcedCandle
}

func newCandleTrack(symbols []Symbol, from time.Time, history History, terms Terms) *candleTrack {
	t := &candleTrack{history, terms, map[Symbol]*Page{}, make(map[Symbol]*SourcedCandle, len(symbols))}
	for _, symbol := range symbols {
		page := history.Pages[symbol]
		page.Candles = page.Since(from)
		t.unplayed[symbol] = &page
	}
	return t
}

func (t *candleTrack) knownUntil() (through time.Time) {
	first := true
	for _, page := range t.unplayed {
		if first || page.Through.Before(through) {
			through, first = page.Through, false
		}
	}
	return through
}

func (t *candleTrack) next() (at time.Time, ok bool) {
	for _, page := range t.unplayed {
		if len(page.Candles) > 0 && (!ok || page.Candles[0].Time.Before(at)) {
			at, ok = page.Candles[0].Time, true
		}
	}
	return at, ok
}

func (t *candleTrack) play(d *draft, at time.Time) (needs Needs) {
	clear(t.current)
	for symbol, page := range t.unplayed {
		if len(page.Candles) > 0 && page.Candles[0].Time.Equal(at) {
			t.current[symbol] = &SourcedCandle{page.Candles[0], page.Origin}
			page.Candles = page.Candles[1:]
		}
	}
	coins, mayFill := t.affected(&d.State)
	m := moment{time: at, terms: t.terms, midnight: t.history.Midnight}
	if mayFill {
		m.marks, needs.Opens = t.opens(d.Held(), at)
		if held, midnight := d.NeedsMidnight(t.terms, at); !m.midnight.Covers(held, midnight) {
			needs.Closes, needs.Midnight = held, midnight
		}
	}
	if !needs.Any() {
		for _, symbol := range coins {
			d.walkCandle(symbol, t.current[symbol], m)
		}
	}
	return needs
}

// affected lists the coins, in alphabetical order, whose current candle may fill an order
// or move a trailing stop. Most candles do neither.
func (t *candleTrack) affected(s *State) (coins []Symbol, mayFill bool) {
	for i := range s.Open {
		r := &s.Open[i]
		candle := t.current[r.Symbol]
		switch {
		case candle == nil:
		case s.mayFillIn(r, &candle.Candle):
			coins, mayFill = append(coins, r.Symbol), true
		case r.follows(&candle.Candle) && r.isMovedBy(candle.High):
			coins = append(coins, r.Symbol)
		}
	}
	slices.Sort(coins)
	return slices.Compact(coins), mayFill
}

// opens returns the opening prices at a time, or the held coins that have yet to
// be looked up for it.
func (t *candleTrack) opens(held []Symbol, at time.Time) (opens Marks, needs []Symbol) {
	h := t.history
	others := slices.DeleteFunc(held, func(s Symbol) bool {
		return t.unplayed[s] != nil || slices.Contains(h.Unlisted, s)
	})
	if !h.Opens.Covers(others, at) {
		return nil, others
	}
	opens = Marks{}
	maps.Copy(opens, h.Opens.at(at))
	for symbol, candle := range t.current {
		opens[symbol] = candle.Open
	}
	return opens, nil
}
