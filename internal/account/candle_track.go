package account

import (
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
	current map[Symbol]MarketData
}

func newCandleTrack(symbols []Symbol, from time.Time, history History, terms Terms) *candleTrack {
	t := &candleTrack{history, terms, map[Symbol]*Page{}, make(map[Symbol]MarketData, len(symbols))}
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

func (t *candleTrack) play(d *draft, at time.Time) (needs []Symbol) {
	clear(t.current)
	for symbol, page := range t.unplayed {
		if len(page.Candles) > 0 && page.Candles[0].Time.Equal(at) {
			t.current[symbol] = MarketData{Candle: &SourcedCandle{page.Candles[0], page.Origin}}
			page.Candles = page.Candles[1:]
		}
	}
	if _, _, reached := d.nextReached(t.current, nil); !reached {
		return nil
	}
	opens, needs := t.opens(d.Held(), at)
	if needs == nil {
		d.fillReached(t.current, opens, t.terms, at)
	}
	return needs
}

// opens returns the opening prices at a time, or the held coins that have yet to
// be looked up for it.
func (t *candleTrack) opens(held []Symbol, at time.Time) (opens Marks, needs []Symbol) {
	opens = Marks{}
	for symbol, data := range t.current {
		opens[symbol] = data.Candle.Open
	}
	h := t.history
	others := slices.DeleteFunc(held, func(s Symbol) bool {
		return t.unplayed[s] != nil || slices.Contains(h.Unlisted, s)
	})
	for _, symbol := range others {
		if !h.OpensAt.Equal(at) || !slices.Contains(h.Asked, symbol) {
			return nil, others
		}
		if open, ok := h.Opens[symbol]; ok {
			opens[symbol] = open
		}
	}
	return opens, nil
}
