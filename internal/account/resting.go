package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// MaxOpenOrders is how many orders may rest in one account.
const MaxOpenOrders = 200

// A Resting order waits for the market to reach its price.
type Resting struct {
	Order `json:"order"`
	// Size is the quantity that it trades. It is zero for a sell of all.
	Size money.Amount `json:"size,omitzero"`
	// Reserved is the cash that a buy holds back.
	Reserved money.Amount `json:"reserved,omitzero"`
	// Source is the exchange whose quote it was placed against.
	Source string `json:"source"`
	// From is the earliest that a candle may have opened to fill it.
	From time.Time `json:"from"`
}

// OwnPrice is the stop or the limit that a resting order waits at.
func (r Request) OwnPrice() money.Amount {
	if r.IsStop() {
		return r.StopPrice
	}
	return r.LimitPrice
}

// resting returns the order as it would rest with a quantity.
func (o Order) resting(quantity money.Amount, source string) Resting {
	r := Resting{Order: o, Source: source, From: o.Placed}
	if !o.All {
		r.Size = quantity
	}
	if o.Side == Buy {
		r.Reserved = o.cost(tradeAt(quantity, o.slipped(o.OwnPrice())))
	}
	return r
}

// trade is what a resting order trades at a price. A sell is cut to what is held.
func (s State) trade(r Resting, price money.Amount) Trade {
	if held := s.Positions[r.Symbol].Quantity; r.Side == Sell && (r.All || held.Below(r.Size)) {
		return tradeAt(held, price)
	}
	return tradeAt(r.Size, price)
}

// ReservedCash is the part of cash that resting buys hold back.
func (s State) ReservedCash() (reserved money.Amount) {
	for i := range s.Open {
		if s.Open[i].Side == Buy {
			reserved = reserved.Add(s.Open[i].Reserved)
		}
	}
	return reserved
}

// FreeCash is the cash that can be spent.
func (s State) FreeCash() money.Amount { return s.Cash.Sub(s.ReservedCash()) }

// Watched lists the symbols that have a resting order, in alphabetical order.
func (s State) Watched() (symbols []Symbol) {
	for i := range s.Open {
		symbols = append(symbols, s.Open[i].Symbol)
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// Followed lists the symbols that are held or watched, in alphabetical order.
func (s State) Followed() []Symbol {
	symbols := append(s.Held(), s.Watched()...)
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// Resting returns the open order with an id.
func (s State) Resting(id int64) (Resting, bool) {
	i, open := s.findOpen(id)
	if !open {
		return Resting{}, false
	}
	return s.Open[i], true
}

func (s State) findOpen(id int64) (int, bool) {
	return slices.BinarySearchFunc(s.Open, id, func(r Resting, id int64) int { return cmp.Compare(r.ID, id) })
}

// close takes an order off the open ones, and reports whether it was there.
func (s *State) close(id int64) bool {
	i, open := s.findOpen(id)
	if open {
		s.Open = slices.Delete(s.Open, i, i+1)
	}
	return open
}

// Cancel withdraws the order with an id. It does nothing unless that is open.
func Cancel(s State, id int64, reason string, now time.Time) []Event {
	return s.cancel(now, reason, func(r Resting) bool { return r.ID == id })
}

func (s State) cancel(at time.Time, reason string, which func(Resting) bool) (events []Event) {
	for _, r := range s.Open {
		if which(r) {
			events = append(events, Cancelled{Resting: r, Time: at, Reason: reason})
		}
	}
	return events
}

// fill records a fill and what follows from it: a buy places its exits, and a
// sell cancels the orders that it leaves with nothing to do.
func (d *draft) fill(f Filled) Filled {
	f = d.complete(f)
	d.record(f)
	o := f.Order
	for _, exit := range o.exits(f.Quantity) {
		r := Order{ID: d.LastOrderID + 1, Request: exit, Terms: o.Terms, Placed: f.Time, Parent: o.ID}.resting(f.Quantity, f.Origin().Source)
		if f.Candle != nil && !exit.IsStop() {
			// The candle's high may have come before the buy.
			r.From = r.From.Add(time.Millisecond)
		}
		d.record(Placed{r})
	}
	if o.Parent != 0 {
		d.record(d.cancel(f.Time, fmt.Sprintf("order %d, the other exit, filled", o.ID), func(r Resting) bool { return r.Parent == o.Parent })...)
	}
	if _, held := d.Positions[o.Symbol]; !held {
		d.record(d.cancel(f.Time, "the position was closed", func(r Resting) bool { return r.Symbol == o.Symbol && r.Side == Sell })...)
	}
	return f
}

// exits are the sells that a buy places for its quantity.
func (r Request) exits(quantity money.Amount) (exits []Request) {
	if !r.StopLoss.IsZero() {
		exits = append(exits, Request{Symbol: r.Symbol, Side: Sell, Quantity: quantity, StopPrice: r.StopLoss})
	}
	if !r.TakeProfit.IsZero() {
		exits = append(exits, Request{Symbol: r.Symbol, Side: Sell, Quantity: quantity, LimitPrice: r.TakeProfit, GTC: true})
	}
	return exits
}

// Placed is an order beginning to rest.
type Placed struct {
	Resting
}

// Kind implements Event.
func (Placed) Kind() string { return "placed" }

// Standing implements OrderEvent.
func (e Placed) Standing() (Order, Status) { return e.Order, StatusOpen }

func (e Placed) apply(s *State) error {
	s.Open = append(s.Open, e.Resting)
	return s.takeOrderID(e.ID)
}

// Cancelled is a resting order ending without a trade.
type Cancelled struct {
	Resting
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
}

// Kind implements Event.
func (Cancelled) Kind() string { return "cancelled" }

// Standing implements OrderEvent.
func (e Cancelled) Standing() (Order, Status) { return e.Order, StatusCancelled }

func (e Cancelled) apply(s *State) error {
	if !s.close(e.ID) {
		return errors.New("it cancels an order that is not open")
	}
	return nil
}
