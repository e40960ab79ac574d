package account

import (
	"cmp"
	"errors"
	"time"

	"attest/internal/money"
)

// An Amendment is what is to change in an open order. A zero leaves that part as it is.
type Amendment struct {
	LimitPrice, StopPrice money.Amount
	// The new size is at most one of these.
	Quantity, Percent money.Amount
	All               bool
}

// Amend changes an open order, if that would pass the checks of a new one. A limit
// that then reaches the market fills at once. The decision has neither Accepted nor
// Refusal if the order is no longer open, or already is as asked.
func Amend(s State, id int64, change Amendment, in Inputs) Decision {
	d, live := afterLivePrices(s, in)
	var decision Decision
	if r, open := d.Resting(id); open {
		decision.Accepted, decision.Refusal = d.amend(r, change, in, live)
	}
	decision.Events = d.events
	return decision
}

func (d *draft) amend(r Resting, change Amendment, in Inputs, live Prices) (OrderEvent, *Refusal) {
	if refusal := d.checkAmendment(r, change); refusal != nil {
		return nil, refusal
	}
	o, standing := r.Order, d.AsItStands(r)
	o.Request = change.appliedTo(standing)
	if key := o.Key(); key == standing.Key() && !change.resizes() || key == r.Key() {
		return nil, nil
	}
	// The limits are today's, but the costs stay those of its placing.
	o.Terms, o.Amended, o.PlacedAs = in.Terms, in.Now, r.placedKey()
	o.Terms.FeeBps, o.Terms.SlippageBps = r.Terms.FeeBps, r.Terms.SlippageBps
	quote, quoted := live.Quotes[o.Symbol]
	if !quoted || quote.Basis == LastTrade {
		return nil, d.RefuseUnquoted(o.Symbol, live)
	}

	o = d.scheduled(o, quote, in)
	others := d.without(r.ID)
	p := others.propose(o, quote, live.Book)
	p.given = Request{LimitPrice: change.LimitPrice, StopPrice: change.StopPrice}.prices()
	if o.IsExit() && (!p.rests || o.IsQueued()) {
		return nil, Exits{TakeProfit: o.LimitPrice}.checkLevels(exitBasis{side: o.Side, market: p.price})
	}
	if refusal := cmp.Or(others.checkAllowed(p.sized(), o.Terms), others.admit(p, live)); refusal != nil {
		return nil, refusal
	}
	if !p.rests {
		// Like any other trade, it must come after the day's start.
		d.measure(d.liveMoment(live, in.Terms, in.Now), true)
		return d.fill(Filled{Order: p.Order, Time: in.Now, MarketData: p.data, Trade: p.trade}, nil), nil
	}
	if !change.resizes() && !r.All && r.OnlyCloses() {
		// It was checked as cut to what is held, but goes on covering what it did.
		p.Request, p.quantity = p.Sized(r.Size), r.Size
	}
	amended := Amended{others.placed(p)}
	amended.Source, amended.From = r.Source, d.takesOverFrom(r, in.Now)
	d.record(amended)
	return amended, nil
}

// checkAmendment refuses a change that does not suit the kind of order.
func (s State) checkAmendment(r Resting, change Amendment) *Refusal {
	switch {
	case r.OwnPrice().IsZero() && (!change.LimitPrice.IsZero() || !change.StopPrice.IsZero()):
		return Refuse(InvalidOrder, "Order %d (%s) is a market order that waits for the open, so it has no price "+
			"to change. Cancel it, and place another.", r.ID, r.Request)
	case r.IsStop() && !change.LimitPrice.IsZero():
		return Refuse(InvalidOrder, "Order %d (%s) is a stop, so it has no limit_price. Send stop_price to move it.",
			r.ID, r.Request)
	case !r.IsStop() && !change.StopPrice.IsZero():
		return Refuse(InvalidOrder, "Order %d (%s) is a limit order, so it has no stop_price. "+
			"Send limit_price to move it.", r.ID, r.Request)
	case r.Trails() && !change.StopPrice.IsZero() && r.Side.worse(change.StopPrice, r.StopPrice):
		return Refuse(InvalidOrder, "Order %d is a trailing stop, now at %s, and only moves towards the market. "+
			"To give it more room, set the position's exits again.", r.ID, r.StopPrice.Grouped())
	case !s.Positions[r.Symbol].isClosedBy(r.Side) && (change.All || !change.Percent.IsZero()):
		return Refuse(InvalidOrder, "Order %d (%s) closes nothing, so its quantity must be a number of %s.",
			r.ID, r.Request, s.Market.Wording().Units)
	}
	return nil
}

// takesOverFrom returns the Resting.From of an order that replaces another now. In a replay nobody
// has seen any of the candle that is under way, so that candle can still fill it.
func (s State) takesOverFrom(old Resting, now time.Time) time.Time {
	if s.Replay == nil {
		return now
	}
	if unfinished := now.Add(time.Millisecond - s.Replay.Interval()); unfinished.After(old.From) {
		return unfinished
	}
	return old.From
}

func (change Amendment) resizes() bool {
	return change.All || !change.Percent.IsZero() || !change.Quantity.IsZero()
}

func (change Amendment) appliedTo(r Request) Request {
	if !change.LimitPrice.IsZero() {
		r.LimitPrice = change.LimitPrice
	}
	if !change.StopPrice.IsZero() {
		r.StopPrice = change.StopPrice
	}
	if change.resizes() {
		r = r.Sized(change.Quantity)
		r.All, r.Percent = change.All, change.Percent
	}
	return r
}

// without returns the books as they would be if an open order were not there.
func (s State) without(id int64) State {
	s = s.Clone()
	s.close(id)
	return s
}

// Amended is an open order taking a new price or size.
type Amended struct {
	Placed
}

// Kind implements Event.
func (Amended) Kind() string { return "amended" }

func (e Amended) apply(s *State) error {
	i, open := s.findOpen(e.ID)
	if !open {
		return errors.New("it amends an order that is not open")
	}
	s.Open[i] = e.Resting
	return nil
}
