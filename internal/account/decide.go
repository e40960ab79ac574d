package account

import (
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
	// Twin is an equal request that the duplicate guard still remembers.
	Twin *Twin
}

// A Twin is an accepted order that a new request would repeat.
type Twin struct {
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
	case in.Earlier != nil && in.Earlier.String() == r.String():
		return Decision{Replay: true}, true
	case in.Earlier != nil:
		refusal = Refuse(OrderIDReused, "This client_order_id belongs to order %d (%s), and this request differs (%s). "+
			"Nothing was traded. Give a new order a new client_order_id.", in.Earlier.ID, in.Earlier, r)
	case in.Twin != nil:
		refusal = Refuse(PossibleDuplicate, "The same order (%s) was accepted %.0f s ago as order %d, so this one was not placed. "+
			"If you do want a second one, send it with a fresh client_order_id or wait %.0f s.",
			r, in.Twin.Age.Seconds(), in.Twin.OrderID, (in.Twin.Left + time.Second - 1).Truncate(time.Second).Seconds())
	case r.Side == Buy && trip != nil:
		refusal = refuseTripped(*trip)
	}
	return Decision{Refusal: refusal}, refusal != nil
}

// Decide makes every check of an order, in the documented order, and prices it.
func Decide(s State, r Request, in Inputs) Decision {
	if decision, decided := Screen(s, r, in); decided {
		return decision
	}
	d := draft{State: s.Clone()}
	accepted, refusal := d.place(Order{ID: s.LastOrderID + 1, Request: r, Terms: in.Terms, Placed: in.Now}, in)
	return Decision{Events: d.events, Accepted: accepted, Refusal: refusal}
}

// A draft is a private copy of the books and the events applied to it so far.
type draft struct {
	State
	events []Event
}

func (d *draft) record(events ...Event) {
	for _, event := range events {
		// Whoever stores the events applies them again, and aborts on this error.
		_ = d.Apply(event)
		d.events = append(d.events, event)
	}
}

func (d *draft) place(o Order, in Inputs) (OrderEvent, *Refusal) {
	prices := in.Prices.Live(in.Now, in.Terms.MaxQuoteAge())
	quote, quoted := prices.Quotes[o.Symbol]
	if !quoted {
		return nil, RefuseUnquoted(o.Symbol, prices)
	}
	if refusal := d.checkRisk(o, prices); refusal != nil {
		return nil, refusal
	}
	touch := quote.Touch(o.Side)
	if !o.allows(touch) {
		return nil, Refuse(LimitNotMarketable, "A %s limit of %s does not reach the market, which is at %s. "+
			"Move the limit to that price or beyond, or leave it out.", o.Side, o.LimitPrice.Grouped(), touch.Grouped())
	}
	quantity := d.size(o.Request, touch)
	if refusal := checkSize(o, quantity, touch); refusal != nil {
		return nil, refusal
	}
	trade := tradeAt(quantity, o.slipped(touch))
	if refusal := d.checkFunds(o, trade); refusal != nil {
		return nil, refusal
	}
	fill := d.complete(Filled{Order: o, Time: in.Now, Quote: quote, Trade: trade})
	d.record(fill)
	return fill, nil
}

func (d *draft) checkRisk(o Order, prices Prices) *Refusal {
	unmarked := d.measure(prices.Marks(), o.Terms, o.Placed)
	switch trip := d.Today(o.Placed).Trip; {
	case o.Side == Sell:
		return nil
	case trip != nil:
		return refuseTripped(*trip)
	case unmarked != nil:
		return Refuse(RiskUnknown, "The day's loss cannot be measured, because the position in %s has no live price (%s). "+
			"Buys wait until it has one; sells still work. If the coin is gone for good, tell the owner.",
			unmarked[0].Coin(), prices.Why(unmarked[0]))
	}
	return nil
}

func checkSize(o Order, quantity, price money.Amount) *Refusal {
	value := quantity.Mul(price)
	switch {
	case o.All:
		return nil
	case quantity.IsZero():
		return Refuse(InvalidOrder, "notional %s USDT is less than the smallest quantity, 0.00000001 %s, at a price of %s. Send a larger order.",
			o.Notional.Grouped(), o.Symbol.Coin(), price.Grouped())
	case value.Above(o.Terms.MaxOrderNotional):
		shown, limit := apart(value, o.Terms.MaxOrderNotional)
		refusal := Refuse(OrderTooLarge, "The order comes to %s USDT, above the owner's limit of %s USDT for one order. Send a smaller one.", shown, limit)
		if o.Side == Sell {
			refusal.Reason += ` A sell of quantity "all" is exempt from the limit.`
		}
		return refusal
	}
	return nil
}

func (s State) checkFunds(o Order, trade Trade) *Refusal {
	if o.Side == Buy {
		cost := trade.Notional.Add(bps(trade.Notional, o.Terms.FeeBps))
		if cost.Above(s.Cash) {
			needed, free := apart(cost, s.Cash)
			return Refuse(InsufficientCash, "The order needs %s USDT with its fee, and %s USDT is free to spend. Send a smaller one, or sell something first.", needed, free)
		}
		return nil
	}
	switch held := s.Positions[o.Symbol].Quantity; {
	case held.IsZero():
		return Refuse(InsufficientPosition, "The account holds no %s, and short selling is not possible. Check the portfolio for what can be sold.", o.Symbol.Coin())
	case trade.Quantity.Above(held):
		return Refuse(InsufficientPosition, `The order would sell %s %s, but the account holds %s. Sell no more than that, or send quantity "all".`,
			trade.Quantity.Grouped(), o.Symbol.Coin(), held.Grouped())
	}
	return nil
}

// RefuseUnquoted explains why there is no price for a symbol.
func RefuseUnquoted(symbol Symbol, prices Prices) *Refusal {
	return Refuse(NoQuote, "There is no live price for %s (%s). Check the symbol, or try again shortly; do not guess a price.", symbol, prices.Why(symbol))
}

func refuseTripped(trip Tripped) *Refusal {
	return Refuse(KillSwitch, "The kill switch is on: %s. Buys are refused until the next UTC day, unless the owner lifts it. Sells still work.", trip.Reason())
}

// apart shows two unequal sums in cents, or in full if cents would hide the difference.
func apart(a, b money.Amount) (string, string) {
	if a.Cents() == b.Cents() {
		return a.Grouped(), b.Grouped()
	}
	return a.Cents(), b.Cents()
}
