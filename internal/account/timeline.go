package account

import (
	"maps"
	"slices"
	"time"

	"attest/internal/money"
)

// NearlyCurrent is how far a coin's orders may lag before the books count as out of date.
const NearlyCurrent = 10 * time.Minute

// fewCoins is how many held coins it is always worth looking up the past prices of.
const fewCoins = 5

// A timeline takes the resting orders and the positions through the past: candles, funding, splits and
// dividends. Each coin is scanned by itself, and whatever changes the books is played in order of time.
type timeline struct {
	Progress
	history History
	terms   Terms
	missing map[Symbol]int
}

func newTimeline(d *draft, progress Progress, history History, terms Terms) *timeline {
	t := &timeline{progress, history, terms, map[Symbol]int{}}
	t.Coins, t.Aside = maps.Clone(t.Coins), maps.Clone(history.Aside)
	for _, symbol := range slices.Sorted(maps.Keys(t.Coins)) {
		t.scan(d, symbol)
	}
	return t
}

// play goes on as far as every coin is known, or until prices are needed. It never
// stops inside a moment, so any number of steps gives the same books as one.
func (t *timeline) play(d *draft) Needs {
	for {
		at, isDue := t.next()
		if !isDue || !t.isKnownAt(&d.State, at) {
			return Needs{}
		}
		if needs := t.gatherPrices(&d.State, at); needs.Any() {
			return needs
		}
		t.playMoment(d, at)
	}
}

func (t *timeline) scan(d *draft, symbol Symbol) {
	s := d.scan(symbol, t.Coins[symbol], t.history)
	t.Coins[symbol] = s.CoinProgress
	if s.missing > 0 {
		t.missing[symbol] += s.missing
	}
}

// isKnownAt reports whether no coin can still turn out to have something to play before a time, or at it.
func (t *timeline) isKnownAt(s *State, at time.Time) bool {
	return !slices.ContainsFunc(s.Watched(), func(symbol Symbol) bool {
		coin := t.Coins[symbol]
		next := coin.NextMinute()
		if s.Replay != nil {
			next = coin.Through // Its candles may be shorter than a minute.
		}
		return !coin.IsDue() && !next.After(at) && !t.isAside(symbol)
	})
}

func (t *timeline) isAside(symbol Symbol) bool {
	_, aside := t.Aside[symbol]
	return aside
}

// next returns the first time at which some coin has something to play.
func (t *timeline) next() (at time.Time, ok bool) {
	for _, coin := range t.Coins {
		if coin.IsDue() && (!ok || coin.Through.Before(at)) {
			at, ok = coin.Through, true
		}
	}
	return at, ok
}

// coinsDueAt lists the coins that have something to play at a time, in alphabetical order.
func (t *timeline) coinsDueAt(at time.Time) (symbols []Symbol) {
	for symbol, coin := range t.Coins {
		if coin.IsDue() && coin.Through.Equal(at) {
			symbols = append(symbols, symbol)
		}
	}
	slices.Sort(symbols)
	return symbols
}

// dueAt returns a coin's candle if that is to be played at a time.
func (t *timeline) dueAt(symbol Symbol, at time.Time) *SourcedCandle {
	if due := t.Coins[symbol].Due; due != nil && due.Time.Equal(at) {
		return due
	}
	return nil
}

// gatherPrices keeps what the history has of the prices that measure equity at a time, and returns those it lacks.
func (t *timeline) gatherPrices(s *State, at time.Time) Needs {
	hasCandle := func(symbol Symbol) bool { return t.dueAt(symbol, at) != nil }
	if !slices.ContainsFunc(t.coinsDueAt(at), hasCandle) || !t.isMeasured(s, at) {
		return Needs{}
	}
	for _, symbol := range t.Opens.Lacks(s.Held(), at) {
		if open, known := t.open(symbol, at); known {
			t.Opens = t.Opens.With(symbol, at, open)
		}
	}
	held, midnight := s.NeedsMidnight(t.terms, at)
	for _, symbol := range t.Midnight.Lacks(held, midnight) {
		if found := t.history.Midnight; found.Lacks([]Symbol{symbol}, midnight) == nil {
			t.Midnight = t.Midnight.With(symbol, midnight, found.Prices[symbol])
		}
	}
	return Needs{
		Opens: slices.DeleteFunc(t.Opens.Lacks(s.Held(), at), t.isAside), At: at,
		Closes: slices.DeleteFunc(t.Midnight.Lacks(held, midnight), t.isAside), Midnight: midnight,
	}
}

// open returns a coin's opening price at a time, which is zero if it is known to have no candle then.
func (t *timeline) open(symbol Symbol, at time.Time) (price money.Amount, known bool) {
	if due := t.dueAt(symbol, at); due != nil {
		return due.Open, true
	}
	for _, page := range []Page{t.history.Pages[symbol], t.history.Lookups[symbol]} {
		if page.covers(at) {
			if since := page.Since(at); len(since) > 0 && since[0].Time.Equal(at) {
				price = since[0].Open
			}
			return price, true
		}
	}
	return price, false
}

// isMeasured reports whether equity is measured for the fills of a candle.
func (t *timeline) isMeasured(s *State, at time.Time) bool {
	if s.Replay != nil {
		return true
	}
	// The books went on while this coin was held up. At its old prices they would show an equity that never was.
	recent := at.Add(NearlyCurrent)
	if recent.Before(s.LastFill) || recent.Before(s.PeakedAt) || dateOf(recent) < s.Day.Date {
		return false
	}
	// A coin that is listed but gives no candles must not cost a waiting buy its fill.
	for symbol, trouble := range t.Aside {
		if _, held := s.Positions[symbol]; held && !trouble.Unlisted {
			return false
		}
	}
	// A day that is over costs a request for each coin held, and can stop nothing but a waiting buy.
	return len(s.Positions) <= fewCoins || dateOf(at) >= dateOf(t.history.Now) ||
		!t.terms.MaxDrawdownPct.IsZero() || slices.ContainsFunc(s.Open, s.WouldAdd)
}

func (t *timeline) playMoment(d *draft, at time.Time) {
	m := moment{time: at, terms: t.terms, marks: Marks{}, midnight: t.Midnight}
	m.passesUnmeasured = !t.isMeasured(&d.State, at)
	maps.Copy(m.marks, t.Opens.at(at))
	if d.Market == Stocks {
		// Many a stock has minutes without a trade, and no order should wait for another's.
		_, unmarked := d.Value(m.marks)
		m.passesUnmeasured = m.passesUnmeasured || unmarked != nil
	}
	played := t.coinsDueAt(at)
	for _, symbol := range played {
		if t.Coins[symbol].Lapse {
			d.lapse(symbol, at.Add(time.Millisecond))
		}
		if action := t.Coins[symbol].Action; action != nil {
			d.takeAction(symbol, *action, t.Coins[symbol].IsLate)
		}
		if due := t.dueAt(symbol, at); due != nil {
			d.walkCandle(symbol, due, m)
		}
	}
	for _, symbol := range played {
		if funding := t.Coins[symbol].Funding; funding != nil && d.Positions[symbol].owes(*funding) {
			d.record(d.funded(symbol, *funding))
		}
	}
	for _, symbol := range played {
		t.Coins[symbol] = CoinProgress{Through: at.Add(time.Millisecond), MinutesUntil: t.Coins[symbol].MinutesUntil}
		t.scan(d, symbol)
	}
}
