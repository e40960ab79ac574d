package account

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"attest/internal/money"
)

// Inputs is everything outside the books that decides an order.
type Inputs struct {
	Now    time.Time
	Terms  Terms
	Prices Prices
	// Earlier is the order of this run that has the request's client_order_id.
	Earlier *Order
	// Duplicate is an equal request that the duplicate guard still remembers.
	Duplicate *Duplicate
}

// A Duplicate is an accepted order that a new request would repeat.
type Duplicate struct {
	OrderID   int64
	Age, Left time.Duration
}

// A Decision is the answer to an order. Exactly one of Accepted, Replay and
// Refusal is set. Events are to be stored in any case: a refused order can
// start the day or trip the switch.
type Decision struct {
	Events []Event
	// Accepted is the one among Events that tells what became of the order.
	Accepted OrderEvent
	// Replay means that the answer is Inputs.Earlier, as it now stands.
	Replay  bool
	Refusal *Refusal
}

// Screen makes the checks that need no prices, and reports whether they were
// enough to decide.
func Screen(s State, r Request, in Inputs) (Decision, bool) {
	var refusal *Refusal
	switch trip := s.Today(in.Now).Trip; {
	case in.Earlier != nil && in.Earlier.Key() == r.Key():
		return Decision{Replay: true}, true
	case in.Earlier != nil:
		refusal = Refuse(OrderIDReused, "This client_order_id belongs to order %d (%s), and this request differs (%s). "+
			"Nothing was traded. Give a new order a new client_order_id.", in.Earlier.ID, in.Earlier, r)
	case in.Duplicate != nil:
		refusal = Refuse(PossibleDuplicate, "The same order (%s) was accepted %.0f s ago as order %d, so this one was not placed. "+
			"If you do want a second one, send it with a fresh client_order_id, or %s.",
			r, in.Duplicate.Age.Seconds(), in.Duplicate.OrderID, s.Later(fmt.Sprintf("in %.0f s", math.Ceil(in.Duplicate.Left.Seconds()))))
	case r.Side == Buy && trip != nil:
		refusal = refuseTripped(*trip)
	}
	return Decision{Refusal: refusal}, refusal != nil
}

// Decide makes every check of an order, in the documented order, and prices it.
// Resting orders that the same prices reach go first.
func Decide(s State, r Request, in Inputs) Decision {
	if decision, decided := Screen(s, r, in); decided {
		return decision
	}
	d := draft{State: s.Clone()}
	live := in.Prices.Live(in.Now, in.Terms.MaxQuoteAge())
	d.settleLive(live, in.Terms, in.Now)
	accepted, refusal := d.place(Order{ID: d.LastOrderID + 1, Request: r, Terms: in.Terms, Placed: in.Now}, live)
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

func (d *draft) place(o Order, prices Prices) (OrderEvent, *Refusal) {
	quote, quoted := prices.Quotes[o.Symbol]
	if !quoted {
		return nil, d.RefuseUnquoted(o.Symbol, prices)
	}
	if refusal := d.checkRisk(o, prices); refusal != nil {
		return nil, refusal
	}
	basis, levels := Basis{Quote: &quote}, []Level(nil)
	if prices.Book != nil {
		basis.PairRules, levels = prices.Book.Rules, prices.Book.against(o.Side)
	}
	rests, refusal := checkPrices(o, quote, basis.PairRules)
	if refusal != nil {
		return nil, refusal
	}
	if rests {
		return d.rest(o, quote.Source, basis.PairRules)
	}
	fill, refusal := d.atOnce(o, basis, levels)
	if refusal != nil {
		return nil, refusal
	}
	return d.fill(fill), nil
}

// atOnce sizes and prices an order that fills as it is placed.
func (s State) atOnce(o Order, basis Basis, levels []Level) (Filled, *Refusal) {
	touch := basis.Quote.Touch(o.Side)
	quantity, whole := s.size(o.Request, touch, basis.PairRules)
	refusal := cmp.Or(checkMinimum(o, quantity, whole, touch, basis.PairRules), checkLimit(o, quantity, touch), s.checkHeld(o, quantity))
	if refusal != nil {
		return Filled{}, refusal
	}
	trade := tradeAt(quantity, o.slipped(touch))
	if o.Terms.FillModel == WalkBook {
		trade, basis.Levels = o.walk(quantity, levels)
		if trade.Quantity.Below(quantity) {
			return Filled{}, refuseThinBook(o, quantity, trade)
		}
	}
	refusal = cmp.Or(s.checkCash(o, o.cost(trade)), s.checkRoom(len(o.exits(quantity))))
	return Filled{Order: o, Time: o.Placed, Basis: basis, Trade: trade}, refusal
}

// rest places an order that waits, checked at its own price.
func (d *draft) rest(o Order, source string, rules PairRules) (OrderEvent, *Refusal) {
	price := o.OwnPrice()
	quantity, whole := d.size(o.Request, price, rules)
	placed := Placed{o.resting(quantity, source)}
	refusal := checkMinimum(o, quantity, whole, price, rules)
	if o.Side == Buy {
		refusal = cmp.Or(refusal, checkLimit(o, quantity, price))
	}
	refusal = cmp.Or(refusal, d.checkHeld(o, quantity), d.checkCash(o, placed.Reserved), d.checkRoom(o.places()))
	if refusal != nil {
		return nil, refusal
	}
	d.record(placed)
	return placed, nil
}

// places is how many of the account's open orders a resting one counts as: it
// may turn into its two exits.
func (r Request) places() int { return max(1, len(r.exits(money.Zero))) }
