package account

import (
	"fmt"
	"slices"
	"time"
)

// SettleLive is what live prices do to the books, which is usually nothing: resting orders
// that they reach fill, trailing stops follow them, and equity is measured.
func SettleLive(s State, live Prices, terms Terms, now time.Time) []Event {
	d, _ := afterLivePrices(s, Inputs{Now: now, Terms: terms, Prices: live})
	return d.events
}

// afterLivePrices starts a draft with all that SettleLive does. It also returns the prices that are still live.
func afterLivePrices(s State, in Inputs) (*draft, Prices) {
	d, live := &draft{State: s.Clone()}, in.Prices.Live(in.Now, in.Terms.MaxQuoteAge())
	d.lapseLastMinute(in.Now)
	d.meetQuotes(live, in.Terms, in.Now)
	d.measure(d.liveMoment(live, in.Terms, in.Now), false)
	return d, live
}

// meetQuotes fills every order that live prices reach, including exits that those fills place,
// and liquidates what they do not save.
func (d *draft) meetQuotes(live Prices, terms Terms, now time.Time) {
	// A replay's quote is the close of a candle that has had its turn.
	if !d.NeedsSettling() || d.Replay != nil || d.Market == Stocks && !(Calendar{}).IsOpen(now) {
		return
	}
	m, quotes, tried := d.liveMoment(live, terms, now), live.quotesWithout(live.MarkOnly), map[int64]bool{}
	for _, r := range d.queued() {
		if quote, quoted := quotes[r.Symbol]; quoted && quote.Basis == "" {
			d.cancelMissed(r, quote.Touch(r.Side), now)
		}
	}
	for {
		r, trade, reached := d.nextReached(quotes, tried)
		if !reached {
			break
		}
		tried[r.ID] = true
		quote := quotes[r.Symbol]
		if d.isLiquidatedBy(r.Symbol, quote) && d.Positions[r.Symbol].Stance().IsLiquidatedAt(trade.Price) {
			d.liquidate(r.Symbol, MarketData{Quote: &quote}, m)
		}
		d.trigger(r, trade, MarketData{Quote: &quote}, nil, m)
	}
	settled := live.quotesWithout(live.Unsettled)
	for _, symbol := range d.changingPositions() {
		if quote := settled[symbol]; d.isLiquidatedBy(symbol, quote) {
			d.liquidate(symbol, MarketData{Quote: &quote}, m)
		}
	}
	if d.Market == Stocks {
		settled = quotes // A stop that a quote has moved would no longer see the session's first bar.
	}
	d.trailQuotes(settled, now)
}

// Reached lists the coins that have a resting order which live prices would fill.
func (s State) Reached(live Prices) (coins []Symbol) {
	quotes := live.quotesWithout(live.MarkOnly)
	for i := range s.Open {
		r := &s.Open[i]
		if _, reached := s.tradeAtQuote(r, quotes); reached && !slices.Contains(coins, r.Symbol) {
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
func (s *State) nextReached(quotes map[Symbol]Quote, tried map[int64]bool) (next Resting, trade Trade, found bool) {
	for i := range s.Open {
		r := &s.Open[i]
		if tried[r.ID] || found && !r.IsStop() {
			continue
		}
		if its, reached := s.tradeAtQuote(r, quotes); reached {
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
	cost, isMarked := d.cashNeeded(r.Order, trade), data.Quote == nil || data.Quote.markFor(r.Symbol).IsPositive()
	barred := d.whyNotOpen(r, trade, m)
	switch _, open := d.findOpen(r.ID); {
	case !open:
		// The measurement tripped the switch, or a liquidation came first.
	case (!lossIsKnown || !isMarked) && d.WouldAdd(r):
		// It goes on resting.
	case barred != "":
		d.record(d.cancel(m.time, barred, WithID(r.ID))...)
	case cost.Above(d.FreeCash().Add(r.Reserved)):
		reason := fmt.Sprintf("it triggered at %s, where it would cost %s %s, more than was free to spend",
			trade.Price.Price(), cost.Cents(), d.Currency())
		d.record(d.cancel(m.time, reason, WithID(r.ID))...)
	default:
		d.fill(Filled{Order: r.Order, Time: d.fillTime(r.Symbol, data, m.time), MarketData: data, Trade: trade}, rest)
		return true
	}
	return false
}
