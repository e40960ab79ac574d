package account

import (
	"fmt"
	"slices"
	"time"
)

// A History is the candles at hand for settling.
type History struct {
	// Pages start at or before the time that settling starts from.
	Pages map[Symbol]Page
	// Opens holds the opening prices at one time of coins that have no page, and
	// Asked the coins that were looked up, whether or not they had a candle.
	OpensAt time.Time
	Opens   Marks
	Asked   []Symbol
	// Unlisted holds the coins that have no candle at any time.
	Unlisted []Symbol
}

// A Settlement is what some candles did to the resting orders.
type Settlement struct {
	Events []Event
	// Through is where settling is to go on from.
	Through time.Time
	// Needs lists held coins whose opening price at Through must be in the
	// History first, because an order fills there and equity has to be measured.
	Needs []Symbol
}

// SettleFrom returns the time of the first candle that could matter to an open
// order, given that those before settled have been seen.
func (s State) SettleFrom(settled time.Time) time.Time {
	if len(s.Open) == 0 {
		return settled
	}
	earliest := slices.MinFunc(s.Open, func(a, b Resting) int { return a.From.Compare(b.From) }).From
	if earliest.After(settled) {
		return earliest
	}
	return settled
}

// Settle runs the resting orders through the candles from a time on, in time
// order across coins, as far as every coin's page reaches. It never stops inside
// a minute, so any number of steps gives the same events as one.
func Settle(s State, from time.Time, history History, terms Terms) Settlement {
	d := draft{State: s.Clone()}
	pages, through := history.window(s.Watched(), from)
	minute := make(map[Symbol]Basis, len(pages))
	for len(d.Open) > 0 {
		at, ok := pages.next(minute, through)
		if !ok {
			break
		}
		if _, _, reached := d.nextReached(minute, nil); !reached {
			continue
		}
		opens, needs := history.opens(d.Held(), at, minute, pages)
		if needs != nil {
			return Settlement{Events: d.events, Through: at, Needs: needs}
		}
		d.fillReached(minute, opens, terms, at)
	}
	return Settlement{Events: d.events, Through: through}
}

// Mark is what live prices do to the books, which is usually nothing: resting
// orders that they reach fill, and the day's loss may trip the kill switch.
func Mark(s State, live Prices, terms Terms, now time.Time) []Event {
	d := draft{State: s.Clone()}
	d.settleLive(live, terms, now)
	d.record(watch(d.State, live.Marks(), terms, now)...)
	return d.events
}

func (d *draft) settleLive(live Prices, terms Terms, now time.Time) {
	// A replay's quote is the close of a candle that has had its turn.
	if len(d.Open) == 0 || d.Replay != nil {
		return
	}
	market := make(map[Symbol]Basis, len(live.Quotes))
	for symbol, quote := range live.Quotes {
		market[symbol] = Basis{Quote: &quote}
	}
	d.fillReached(market, live.Marks(), terms, now)
}

// fillReached fills every order that one moment of the market reaches, including
// exits that those fills place. Each is an order for the day's risk.
func (d *draft) fillReached(market map[Symbol]Basis, marks Marks, terms Terms, at time.Time) {
	tried := map[int64]bool{}
	for {
		r, trade, reached := d.nextReached(market, tried)
		if !reached {
			return
		}
		tried[r.ID] = true
		unmarked := d.measure(marks, terms, at)
		switch _, open := d.findOpen(r.ID); {
		case !open:
			// The measurement tripped the switch.
		case r.Side == Buy && unmarked != nil:
			// No buy while the day's loss is unknown. It goes on resting.
		case r.Side == Buy && r.cost(trade).Above(d.FreeCash().Add(r.Reserved)):
			reason := fmt.Sprintf("it triggered at %s, where it would cost %s USDT, more than was free to spend", trade.Price.Price(), r.cost(trade).Cents())
			d.record(Cancel(d.State, r.ID, reason, at)...)
		default:
			d.fill(Filled{Order: r.Order, Time: at, Basis: market[r.Symbol], Trade: trade})
		}
	}
}

// nextReached finds the oldest stop that the market reaches or, failing that,
// the oldest limit. A candle does not say whether its high or its low came
// first, so the worse is assumed.
func (s *State) nextReached(market map[Symbol]Basis, tried map[int64]bool) (next Resting, trade Trade, found bool) {
	for i := range s.Open {
		r := &s.Open[i]
		basis, ok := market[r.Symbol]
		if !ok || tried[r.ID] || found && !r.IsStop() || basis.Candle != nil && !s.counts(&basis.Candle.Candle, r) {
			continue
		}
		if price, reached := r.priceFrom(basis); reached {
			next, trade, found = *r, s.trade(*r, price), true
			if r.IsStop() {
				break
			}
		}
	}
	return next, trade, found
}

// counts reports whether all of a candle's trades came after the order, and
// after any fill of the coin at a live price.
func (s *State) counts(candle *Candle, r *Resting) bool {
	return (candle.NoVolume || candle.Volume.IsPositive()) && !candle.Time.Before(r.From) && !candle.Time.Before(s.Traded[r.Symbol].Live)
}

// unread holds, for some coins, the candles not yet run through.
type unread map[Symbol]*Page

// window returns the candles of some coins from a time on, and how far all of
// them are known.
func (h History) window(symbols []Symbol, from time.Time) (pages unread, through time.Time) {
	pages = unread{}
	for i, symbol := range symbols {
		page := h.Pages[symbol]
		page.Candles = page.Since(from)
		pages[symbol] = &page
		if i == 0 || page.Through.Before(through) {
			through = page.Through
		}
	}
	if through.Before(from) {
		through = from
	}
	return pages, through
}

// next moves the earliest candles, if they open before through, into minute.
func (pages unread) next(minute map[Symbol]Basis, through time.Time) (at time.Time, ok bool) {
	at = through
	for _, page := range pages {
		if len(page.Candles) > 0 && page.Candles[0].Time.Before(at) {
			at, ok = page.Candles[0].Time, true
		}
	}
	clear(minute)
	for symbol, page := range pages {
		if ok && len(page.Candles) > 0 && page.Candles[0].Time.Equal(at) {
			minute[symbol] = Basis{Candle: &SourcedCandle{page.Candles[0], page.Origin}}
			page.Candles = page.Candles[1:]
		}
	}
	return at, ok
}

// opens returns a minute's opening prices, or the held coins that have yet to be
// looked up for it.
func (h History) opens(held []Symbol, at time.Time, minute map[Symbol]Basis, pages unread) (opens Marks, needs []Symbol) {
	opens = Marks{}
	for symbol, basis := range minute {
		opens[symbol] = basis.Candle.Open
	}
	others := slices.DeleteFunc(slices.Clone(held), func(s Symbol) bool { return pages[s] != nil || slices.Contains(h.Unlisted, s) })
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
