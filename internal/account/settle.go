package account

import (
	"fmt"
	"slices"
	"time"
)

// A History is what is at hand of the market's past, for settling.
type History struct {
	// Pages start at or before the time that settling starts from.
	Pages map[Symbol]Page
	// Opens holds the opening prices of coins that have no page, and Midnight the last closes of a day.
	Opens, Midnight PastPrices
	// Unlisted holds the coins that have no candle at any time.
	Unlisted []Symbol
}

// A Settlement is what a stretch of history did to the books.
type Settlement struct {
	Events []Event
	// Through is where settling is to go on from.
	Through time.Time
	Needs
}

// Needs are the prices that must be in the History before settling can go on, because
// an order may fill there and equity has to be measured.
type Needs struct {
	// Opens lists the coins whose opening price at Through is needed.
	Opens []Symbol
	// Closes lists those whose last close before Midnight is.
	Closes   []Symbol
	Midnight time.Time
}

// Any reports whether something is needed.
func (n Needs) Any() bool { return len(n.Opens)+len(n.Closes) > 0 }

// NeedsSettling reports whether the passing of time can change the books. While
// it cannot, no call asks for candles. A server finds such accounts by ledger.NeedingSettling.
func (s State) NeedsSettling() bool { return len(s.Open) > 0 }

// SettleFrom returns the first time that could matter to the account, given that
// all before settled has been seen.
func (s State) SettleFrom(settled time.Time) time.Time {
	if !s.NeedsSettling() {
		return settled
	}
	byStart := func(a, b Resting) int { return a.watchesFrom().Compare(b.watchesFrom()) }
	earliest := slices.MinFunc(s.Open, byStart).watchesFrom()
	if earliest.After(settled) {
		return earliest
	}
	return settled
}

// watchesFrom is the first time that matters to an order. A trailing stop follows
// even the candles that can no longer fill it.
func (r Resting) watchesFrom() time.Time {
	if r.Trails() && r.Placed.Before(r.From) {
		return r.Placed
	}
	return r.From
}

// SettleHistory is what the market's past does to the books from a time on, as
// far as the history reaches.
func SettleHistory(s State, from time.Time, history History, terms Terms) Settlement {
	return timeline{newCandleTrack(s.Watched(), from, history, terms)}.settle(s, from)
}

// SettleLive is what live prices do to the books, which is usually nothing: resting orders
// that they reach fill, trailing stops follow them, and equity is measured.
func SettleLive(s State, live Prices, terms Terms, now time.Time) []Event {
	d, _ := afterLivePrices(s, Inputs{Now: now, Terms: terms, Prices: live})
	return d.events
}

// afterLivePrices starts a draft with all that SettleLive does. It also returns the prices that are still live.
func afterLivePrices(s State, in Inputs) (*draft, Prices) {
	d, live := &draft{State: s.Clone()}, in.Prices.Live(in.Now, in.Terms.MaxQuoteAge())
	d.meetQuotes(live, in.Terms, in.Now)
	d.measure(d.liveMoment(live, in.Terms, in.Now), false)
	return d, live
}

// meetQuotes fills every order that live prices reach, including exits that those fills place.
func (d *draft) meetQuotes(live Prices, terms Terms, now time.Time) {
	// A replay's quote is the close of a candle that has had its turn.
	if !d.NeedsSettling() || d.Replay != nil {
		return
	}
	m, tried := d.liveMoment(live, terms, now), map[int64]bool{}
	for {
		r, trade, reached := d.nextReached(live, tried)
		if !reached {
			break
		}
		tried[r.ID] = true
		d.trigger(r, trade, MarketData{Quote: new(live.Quotes[r.Symbol])}, nil, m)
	}
	d.trailQuotes(live.Quotes, now)
}

// Reached lists the coins that have a resting order which live prices would fill.
func (s State) Reached(live Prices) (coins []Symbol) {
	for i := range s.Open {
		r := &s.Open[i]
		if _, reached := s.tradeAtQuote(r, live.Quotes); reached && !slices.Contains(coins, r.Symbol) {
			coins = append(coins, r.Symbol)
		}
	}
	return coins
}

func (s *State) tradeAtQuote(r *Resting, quotes map[Symbol]Quote) (trade Trade, reached bool) {
	quote, quoted := quotes[r.Symbol]
	if !quoted {
		return Trade{}, false
	}
	return currentRules.tradeResting(s, r, MarketData{Quote: &quote})
}

// nextReached finds the oldest stop that some quotes reach or, failing that, the oldest limit.
func (s *State) nextReached(live Prices, tried map[int64]bool) (next Resting, trade Trade, found bool) {
	for i := range s.Open {
		r := &s.Open[i]
		if tried[r.ID] || found && !r.IsStop() || slices.Contains(live.MarkOnly, r.Symbol) {
			continue
		}
		if its, reached := s.tradeAtQuote(r, live.Quotes); reached {
			next, trade, found = *r, its, true
			if r.IsStop() {
				break
			}
		}
	}
	return next, trade, found
}

// trigger fills an order that the market has reached, unless the account's risk or cash
// forbids that. In a candle, rest is the path from the order to the close.
func (d *draft) trigger(r Resting, trade Trade, data MarketData, rest Path, m moment) (filled bool) {
	lossIsKnown := d.measure(m, true)
	cost := d.cashNeeded(r.Order, trade)
	switch _, open := d.findOpen(r.ID); {
	case !open:
		// The measurement tripped the switch.
	case !lossIsKnown && d.IncreasesExposure(r.Request):
		// It goes on resting.
	case cost.Above(d.FreeCash().Add(r.Reserved)):
		reason := fmt.Sprintf("it triggered at %s, where it would cost %s %s, more than was free to spend",
			trade.Price.Price(), cost.Cents(), d.Currency())
		d.record(d.cancel(m.time, reason, WithID(r.ID))...)
	default:
		d.fill(Filled{Order: r.Order, Time: m.time, MarketData: data, Trade: trade}, rest)
		return true
	}
	return false
}
