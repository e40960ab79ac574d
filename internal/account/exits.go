package account

import (
	"fmt"
	"time"

	"attest/internal/money"
)

// fill records a fill and what follows from it: an entry places its exits, and an
// exit cancels the orders that it leaves with nothing to do.
func (d *draft) fill(f Filled) Filled {
	f = d.complete(f)
	d.record(f)
	d.placeExits(f)
	o := f.Order
	if o.Parent != 0 {
		isOtherExit := func(r Resting) bool { return r.Parent == o.Parent }
		d.record(d.cancel(f.Time, fmt.Sprintf("order %d, the other exit, filled", o.ID), isOtherExit)...)
	}
	if _, held := d.Positions[o.Symbol]; !held {
		wouldReduce := func(r Resting) bool { return r.Symbol == o.Symbol && !d.IncreasesExposure(r.Request) }
		d.record(d.cancel(f.Time, "the position was closed", wouldReduce)...)
	}
	return f
}

func (d *draft) placeExits(f Filled) {
	for _, exit := range f.Order.exits(f.Quantity) {
		o := Order{ID: d.LastOrderID + 1, Request: exit, Terms: f.Order.Terms, Placed: f.Time, Parent: f.Order.ID}
		r := d.resting(o, f.Quantity, f.Origin().Source)
		if f.Candle != nil && !exit.IsStop() {
			// The candle's high may have come before the buy.
			r.From = r.From.Add(time.Millisecond)
		}
		d.record(Placed{r})
	}
}

// exits are the orders that a request places for its quantity once it fills.
func (r Request) exits(quantity money.Amount) (exits []Request) {
	side := r.Side.opposite()
	if !r.StopLoss.IsZero() {
		exits = append(exits, Request{Symbol: r.Symbol, Side: side, Quantity: quantity, StopPrice: r.StopLoss})
	}
	if !r.TakeProfit.IsZero() {
		exits = append(exits, Request{
			Symbol: r.Symbol, Side: side, Quantity: quantity, LimitPrice: r.TakeProfit, GTC: true,
		})
	}
	return exits
}
