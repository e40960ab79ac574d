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
	// Opens holds the opening prices at one time of coins that have no page, and
	// Asked the coins that were looked up, whether or not they had a candle.
	OpensAt time.Time
	Opens   Marks
	Asked   []Symbol
	// Unlisted holds the coins that have no candle at any time.
	Unlisted []Symbol
}

// A Settlement is what a stretch of history did to the books.
type Settlement struct {
	Events []Event
	// Through is where settling is to go on from.
	Through time.Time
	// Needs lists held coins whose opening price at Through must be in the
	// History first, because an order fills there and equity has to be measured.
	Needs []Symbol
}

// NeedsSettling reports whether the passing of time can change the books. While
// it cannot, no call asks for candles. A server finds such accounts by ledger.NeedingSettling.
func (s State) NeedsSettling() bool { return len(s.Open) > 0 }

// SettleFrom returns the first time that could matter to the account, given that
// all before settled has been seen.
func (s State) SettleFrom(settled time.Time) time.Time {
	if !s.NeedsSettling() {
		return settled
	}
	earliest := slices.MinFunc(s.Open, func(a, b Resting) int { return a.From.Compare(b.From) }).From
	if earliest.After(settled) {
		return earliest
	}
	return settled
}

// SettleHistory is what the market's past does to the books from a time on, as
// far as the history reaches.
func SettleHistory(s State, from time.Time, history History, terms Terms) Settlement {
	return timeline{newCandleTrack(s.Watched(), from, history, terms)}.settle(s, from)
}

// SettleLive is what live prices do to the books, which is usually nothing: resting
// orders that they reach fill, and the day's loss may trip the kill switch.
func SettleLive(s State, live Prices, terms Terms, now time.Time) []Event {
	d := draft{State: s.Clone()}
	d.fillAtQuotes(live, terms, now)
	d.tripOnLoss(live.Marks(), terms, now)
	return d.events
}

func (d *draft) fillAtQuotes(live Prices, terms Terms, now time.Time) {
	// A replay's quote is the close of a candle that has had its turn.
	if !d.NeedsSettling() || d.Replay != nil {
		return
	}
	quotes := make(map[Symbol]MarketData, len(live.Quotes))
	for symbol, quote := range live.Quotes {
		quotes[symbol] = MarketData{Quote: &quote}
	}
	d.fillReached(quotes, live.Marks(), terms, now)
}

// fillReached fills every order that one moment of the market reaches, including
// exits that those fills place. Each is an order for the day's risk.
func (d *draft) fillReached(moment map[Symbol]MarketData, marks Marks, terms Terms, at time.Time) {
	tried := map[int64]bool{}
	for {
		r, trade, reached := d.nextReached(moment, tried)
		if !reached {
			return
		}
		tried[r.ID] = true
		lossIsKnown := d.measureDay(marks, terms, at)
		cost := d.cashNeeded(r.Order, trade)
		switch _, open := d.findOpen(r.ID); {
		case !open:
			// The measurement tripped the switch.
		case !lossIsKnown && d.IncreasesExposure(r.Request):
			// It goes on resting.
		case cost.Above(d.FreeCash().Add(r.Reserved)):
			reason := fmt.Sprintf("it triggered at %s, where it would cost %s %s, more than was free to spend",
				trade.Price.Price(), cost.Cents(), d.Currency())
			d.record(Cancel(d.State, r.ID, reason, at)...)
		default:
			d.fill(Filled{Order: r.Order, Time: at, MarketData: moment[r.Symbol], Trade: trade})
		}
	}
}

// nextReached finds the oldest stop that the market reaches or, failing that,
// the oldest limit. A candle does not say whether its high or its low came
// first, so the worse is assumed.
func (s *State) nextReached(
	moment map[Symbol]MarketData, tried map[int64]bool,
) (next Resting, trade Trade, found bool) {
	for i := range s.Open {
		r := &s.Open[i]
		data, ok := moment[r.Symbol]
		if !ok || tried[r.ID] || found && !r.IsStop() {
			continue
		}
		if its, reached := currentRules.tradeResting(s, r, data); reached {
			next, trade, found = *r, its, true
			if r.IsStop() {
				break
			}
		}
	}
	return next, trade, found
}
