package account

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// Inputs is everything outside the books that decides an order.
type Inputs struct {
	Now    time.Time
	Terms  Terms
	Prices Prices
	// Calendar bears only on a stocks account.
	Calendar Calendar
	// Earlier is the order of this run that has the request's client_order_id.
	Earlier *Order
	// Duplicate is an equal request that the duplicate guard still remembers.
	Duplicate *Duplicate
}

// A Duplicate is an accepted order that a new request would repeat.
type Duplicate struct {
	OrderID int64
	// Left is how much longer it counts as one.
	Age, Left time.Duration
}

// A Decision is the answer to an order. Exactly one of Accepted, Retry and
// Refusal is set. Events are to be stored in any case: a refused order can
// start the day or trip the switch.
type Decision struct {
	Events []Event
	// Accepted is the one among Events that tells what became of the order.
	Accepted OrderEvent
	// Retry means that Inputs.Earlier was sent again. The answer is that order as it now stands.
	Retry   bool
	Refusal *Refusal
}

// Screen makes the checks that need no prices, and reports whether they were
// enough to decide.
func Screen(s State, r Request, in Inputs) (Decision, bool) {
	var refusal *Refusal
	switch earlier, duplicate := in.Earlier, in.Duplicate; {
	case r.Symbol.Market() != s.Market:
		refusal = Refuse(UnsupportedSymbol, "%s is not traded on a %s account. The account was replaced just now, "+
			"so nothing was done. Read its portfolio before you send the order again.", r.Symbol, s.Market)
	case earlier != nil && earlier.placedKey() == r.Key():
		return Decision{Retry: true}, true
	case earlier != nil:
		refusal = Refuse(OrderIDReused, "This client_order_id belongs to order %d (%s), "+
			"and this request differs (%s). Nothing was traded. Give a new order a new client_order_id.",
			earlier.ID, earlier, r)
	case duplicate != nil:
		later := s.WhenToRetry(fmt.Sprintf("in %.0f s", math.Ceil(duplicate.Left.Seconds())))
		refusal = Refuse(PossibleDuplicate, "The same order (%s) was accepted %.0f s ago as order %d, "+
			"so this one was not placed. If you do want a second one, send it with a fresh client_order_id, or %s.",
			r, duplicate.Age.Seconds(), duplicate.OrderID, later)
	case s.Market == Perps && slices.ContainsFunc(s.Open, func(open Resting) bool { return open.Symbol == r.Symbol }):
		// Settling may yet give it a position to close.
	default:
		refusal = s.checkMayAdd(r, in.Terms, in.Now)
	}
	return Decision{Refusal: refusal}, refusal != nil
}

// checkMayAdd refuses a new order that adds exposure, whatever its size, while the owner's limits allow none.
func (s State) checkMayAdd(r Request, terms Terms, now time.Time) *Refusal {
	return cmp.Or(s.checkKillSwitch(r, now), s.checkAllowed(r, terms), s.checkOrdersToday(r, terms, now))
}

// Decide makes every check of an order, in the documented order, and prices it.
// Resting orders that the same prices reach go first.
func Decide(s State, r Request, in Inputs) Decision {
	if decision, decided := Screen(s, r, in); decided {
		return decision
	}
	d := draft{State: s.Clone()}
	live := in.Prices.Live(in.Now, in.Terms.MaxQuoteAge())
	d.lapseLastMinute(in.Now)
	d.meetQuotes(live, in.Terms, in.Now)
	o := Order{ID: d.LastOrderID + 1, Request: r, Terms: in.Terms, Placed: in.Now}
	if r.Trails() {
		// Its first stop is not the agent's word, and so no part of what a retry repeats.
		o.StopPrice, o.PlacedAs = r.stopBehind(live.Quotes[r.Symbol].Touch(r.Side)), r.Key()
	}
	accepted, refusal := d.place(d.scheduled(o, live.Quotes[r.Symbol], in), live)
	return Decision{Events: d.events, Accepted: accepted, Refusal: refusal}
}

// A draft is a private copy of the books and the events applied to it so far.
type draft struct {
	State
	events []Event
}

func (d *draft) record(events ...Event) {
	for _, event := range events {
		// Whoever stores the events applies them again, checks the books and aborts on an error.
		d.Seq++
		_ = event.apply(&d.State)
		d.events = append(d.events, event)
	}
}

// place admits an order, and then fills it or lets it rest.
func (d *draft) place(o Order, prices Prices) (OrderEvent, *Refusal) {
	quote, quoted := prices.Quotes[o.Symbol]
	if !quoted || quote.Basis == LastTrade && o.TradesAt.IsZero() {
		return nil, d.RefuseUnquoted(o.Symbol, prices)
	}
	d.measure(d.liveMoment(prices, o.Terms, o.Placed), true)
	p := d.propose(o, quote, prices.Book)
	// Only now is it known whether the order flips a position.
	if refusal := cmp.Or(d.checkMayAdd(p.sized(), o.Terms, o.Placed), d.admit(p, prices)); refusal != nil {
		return nil, refusal
	}
	if p.rests {
		placed := d.placed(p)
		d.record(placed)
		return placed, nil
	}
	return d.fill(Filled{Order: p.Order, Time: o.Placed, MarketData: p.data, Trade: p.trade}, nil), nil
}
