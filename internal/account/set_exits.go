package account

import (
	"cmp"
	"slices"
)

// SetExits replaces every resting order that would reduce a position with one linked pair
// for all of it. Percentages are measured from the present price. The books must have met the prices.
func SetExits(s State, symbol Symbol, exits Exits, in Inputs) ([]Event, *Refusal) {
	d := draft{State: s.Clone()}
	refusal := d.setExits(symbol, exits, in, in.Prices.Live(in.Now, in.Terms.MaxQuoteAge()))
	return d.events, refusal
}

func (d *draft) setExits(symbol Symbol, exits Exits, in Inputs, live Prices) *Refusal {
	if _, held := d.Positions[symbol]; !held {
		return Refuse(InsufficientPosition, "The account holds no %s, so there is no position to set exits on. "+
			"To give a new position exits, send them with the order that opens it.", symbol.Coin())
	}
	quote, quoted := live.Quotes[symbol]
	if !quoted {
		return d.RefuseUnquoted(symbol, live)
	}
	closing := Request{Symbol: symbol, Side: d.Positions[symbol].ClosingSide(), All: true}
	basis := exitBasis{side: closing.Side, entry: quote.Touch(closing.Side), market: quote.Touch(closing.Side)}
	if live.Book != nil {
		basis.tick = live.Book.Rules.Tick
	}
	replaced := d.cancel(in.Now, "new exits replaced it", d.reducing(symbol))
	if refusal := cmp.Or(
		checkTick(Request{Exits: exits}.prices(), basis.tick),
		exits.checkLevels(basis),
		d.checkRoom(exits.ExitCount()-len(replaced)),
	); refusal != nil {
		return refusal
	}

	from := in.Now
	if i := slices.IndexFunc(d.Open, d.reducing(symbol)); i >= 0 {
		from = d.takesOverFrom(d.Open[i], in.Now)
	}
	d.record(replaced...)
	pair := d.LastOrderID + 1
	for _, exit := range exits.exitRequests(closing, basis) {
		o := Order{ID: d.LastOrderID + 1, Request: exit, Terms: in.Terms, Placed: in.Now, Pair: pair}
		r := d.resting(d.scheduled(o, quote, in), d.Positions[symbol].Quantity, quote.Source)
		r.From = from
		d.record(Placed{Resting: r})
	}
	return nil
}
