package account

import "time"

// A History is what is at hand of the market's past, for settling.
type History struct {
	// Pages hold the candles that fill orders: minutes, or those of a replay. Hours hold
	// coarser ones, which can show that a stretch reached no order.
	Pages, Hours map[Symbol]Page
	// Actions hold pages with no candles, for the stocks that have no order to fill.
	Actions map[Symbol]Page
	// Lookups hold candles that were fetched only for their opens.
	Lookups map[Symbol]Page
	// Midnight holds the last closes of a day.
	Midnight PastPrices
	// Aside holds the coins whose candles cannot be had now. It replaces Progress.Aside.
	Aside map[Symbol]Trouble
	// Now is the present.
	Now time.Time
}

// A Settlement is what a stretch of history did to the books.
type Settlement struct {
	Events   []Event
	Progress Progress
	Needs    Needs
	// MissingMinutes counts the minutes that were passed because a coin has no candle for them.
	MissingMinutes map[Symbol]int
}

// Needs are the prices that must be in the History before settling can go on, because
// an order may fill and equity has to be measured.
type Needs struct {
	// Opens lists the coins whose opening price At is needed.
	Opens []Symbol
	At    time.Time
	// Closes lists those whose last close before Midnight is.
	Closes   []Symbol
	Midnight time.Time
}

// Any reports whether something is needed.
func (n Needs) Any() bool { return len(n.Opens)+len(n.Closes) > 0 }

// NeedsSettling reports whether the passing of time can change the books. While it
// cannot, no call settles.
func (s State) NeedsSettling() bool {
	return len(s.Open) > 0 || s.Market != Spot && len(s.Positions) > 0
}

// SettleHistory is what the market's past does to the books, as far as the history
// reaches. The progress is as ProgressFrom returned it.
func SettleHistory(s State, progress Progress, history History, terms Terms) Settlement {
	d := &draft{State: s.Clone()}
	t := newTimeline(d, progress, history, terms)
	needs := t.play(d)
	if _, isDue := t.next(); !isDue {
		t.Opens, t.Midnight = PastPrices{}, PastPrices{}
	}
	return Settlement{Events: d.events, Progress: t.Progress, Needs: needs, MissingMinutes: t.missing}
}
