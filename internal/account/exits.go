package account

import (
	"fmt"
	"slices"

	"attest/internal/money"
)

// Exits say when a position is to be closed: by a stop, at a target, or by
// whichever comes first. Each is given as a price or as a percentage.
type Exits struct {
	StopLoss      money.Amount `json:"stop_loss,omitzero"`
	TakeProfit    money.Amount `json:"take_profit,omitzero"`
	StopLossPct   money.Amount `json:"stop_loss_pct,omitzero"`
	TakeProfitPct money.Amount `json:"take_profit_pct,omitzero"`
	// TrailPct makes the stop follow the best price. A stop-loss beside it is the least that the stop will be.
	TrailPct money.Amount `json:"trail_pct,omitzero"`
}

// ExitCount is how many orders the exits come to.
func (e Exits) ExitCount() (orders int) {
	if !e.StopLoss.IsZero() || !e.StopLossPct.IsZero() || !e.TrailPct.IsZero() {
		orders++
	}
	if !e.TakeProfit.IsZero() || !e.TakeProfitPct.IsZero() {
		orders++
	}
	return orders
}

// An exitBasis is what turns the percentages of some exits into prices.
type exitBasis struct {
	// side is that of the exits: Sell for a long's.
	side Side
	// entry is what a stop-loss and a take-profit are measured from, and market what a trail is.
	entry, market money.Amount
	tick          money.Amount
}

// levels returns where the stop and the target lie. A zero is an absent one.
func (e Exits) levels(basis exitBasis) (stop, target money.Amount) {
	onTick := func(price money.Amount) money.Amount { return money.Max(inSteps(price, basis.tick), basis.tick) }
	stop, target = e.StopLoss, e.TakeProfit
	if !e.StopLossPct.IsZero() {
		stop = onTick(movedBy(basis.entry, basis.side.against(e.StopLossPct)))
	}
	if !e.TakeProfitPct.IsZero() {
		target = onTick(movedBy(basis.entry, basis.side.against(e.TakeProfitPct).Neg()))
	}
	if e.TrailPct.IsZero() {
		return stop, target
	}
	trailing := basis.side.trailingStop(basis.market, e.TrailPct)
	if stop.IsZero() || basis.side.worse(stop, trailing) {
		stop = trailing
	}
	return stop, target
}

// ExpectedExits returns where a waiting order's stop and target will lie if it fills at its own price.
func (r Resting) ExpectedExits() (stop, target money.Amount) {
	entry := currentRules.expectedTrade(r.Order, r.Size).Price
	return r.levels(exitBasis{side: r.Side.Opposite(), entry: entry, market: r.SizingPrice()})
}

// ExitLevels returns about where a fill's stop and target were placed, and exactly if a quote priced it.
func (f Filled) ExitLevels() (stop, target money.Amount) {
	return f.Order.levels(f.exitBasis(Path{f.Price}))
}

// exitBasis takes the path from a fill to its candle's close, if it has one.
func (f Filled) exitBasis(rest Path) exitBasis {
	basis := exitBasis{side: f.Order.Side.Opposite(), entry: f.Price, tick: f.PairRules.Tick}
	if f.Candle != nil {
		basis.market = rest[0]
	} else {
		basis.market = f.Quote.Touch(basis.side)
	}
	return basis
}

// movedBy adds a percentage to a price, and keeps it to the digits that a price may have.
func movedBy(price, percent money.Amount) money.Amount {
	moved := price.Add(price.Mul(percent).Shift(-2)).RoundDown(money.MaxDecimals)
	return money.Max(moved, money.New(1, -money.MaxDecimals))
}

// exitRequests returns the exits as orders, each with the symbol, side and size of closing.
func (e Exits) exitRequests(closing Request, basis exitBasis) (requests []Request) {
	stop, target := e.levels(basis)
	if !stop.IsZero() {
		r := closing
		r.StopPrice, r.TrailsByPct = stop, e.TrailPct
		requests = append(requests, r)
	}
	if !target.IsZero() {
		r := closing
		r.LimitPrice, r.GTC = target, true
		requests = append(requests, r)
	}
	return requests
}

// checkLevels refuses an exit that would fill as soon as it is placed.
func (e Exits) checkLevels(basis exitBasis) *Refusal {
	stopLies, targetLies := "below", "above"
	if basis.side == Buy {
		stopLies, targetLies = targetLies, stopLies
	}
	switch stop, target := e.levels(basis); {
	case basis.side == Buy && !e.TakeProfitPct.Below(money.Int(100)):
		return Refuse(InvalidOrder, "A short's take_profit must be below 100%%, since it is a fall of the price.")
	case !stop.IsZero() && !basis.side.worse(stop, basis.market):
		return Refuse(InvalidOrder, "stop_loss %s would trigger at once. Set it %s %s.",
			stop.Grouped(), stopLies, basis.market.Grouped())
	case !target.IsZero() && !basis.side.worse(basis.market, target):
		return Refuse(InvalidOrder, "take_profit %s would fill at once. Set it %s %s.",
			target.Grouped(), targetLies, basis.market.Grouped())
	}
	return nil
}

// fill records a fill and what follows from it: an entry places its exits, and an
// exit cancels the orders that it leaves with nothing to do. For a fill in a candle,
// rest is the path from there to the close.
func (d *draft) fill(f Filled, rest Path) Filled {
	f = d.complete(f)
	d.record(f)
	o := f.Order
	if o.IsExit() {
		isOtherExit := func(r Resting) bool { return r.link() == o.link() }
		d.record(d.cancel(f.Time, fmt.Sprintf("order %d, the other exit, filled", o.ID), isOtherExit)...)
	}
	// A flip's own exits are placed only once the old position's are gone.
	if held := d.Positions[o.Symbol]; held.Quantity.IsZero() || f.Closes.IsPositive() && f.Opens().IsPositive() {
		reason := "the position was closed"
		if o.Liquidation {
			reason = "the position was liquidated"
		}
		d.record(d.cancel(f.Time, reason, func(r Resting) bool { return r.Symbol == o.Symbol && r.OnlyCloses() })...)
	}
	d.placeExits(f, rest)
	return f
}

// reducing returns a test for the orders that would reduce the position in a coin.
func (s *State) reducing(symbol Symbol) func(Resting) bool {
	return func(r Resting) bool { return r.Symbol == symbol && !s.WouldAdd(r) }
}

func (d *draft) placeExits(f Filled, rest Path) {
	entry := f.Order
	if entry.ExitCount() == 0 || f.Opens().IsZero() {
		return
	}
	closing := Request{Symbol: entry.Symbol, Side: entry.Side.Opposite(), All: true}.Sized(f.Opens())
	for _, exit := range entry.exitRequests(closing, f.exitBasis(rest)) {
		o := Order{ID: d.LastOrderID + 1, Request: exit, Terms: entry.Terms, Placed: f.Time, Parent: entry.ID}
		r := d.resting(o, f.Opens(), f.Origin().Source)
		r.RestOfCandle = rest
		d.record(Placed{Resting: r})
	}
}

// OtherExit returns the open order that an exit is paired with.
func (s State) OtherExit(o Order) (Resting, bool) {
	i := slices.IndexFunc(s.Open, func(r Resting) bool { return o.IsExit() && r.link() == o.link() && r.ID != o.ID })
	if i < 0 {
		return Resting{}, false
	}
	return s.Open[i], true
}

// StopsOf lists the prices of the open stops that would close the position in a coin.
func (s State) StopsOf(symbol Symbol) (stops []money.Amount) {
	for _, r := range s.Open {
		if r.Symbol == symbol && r.IsStop() && s.Positions[symbol].isClosedBy(r.Side) {
			stops = append(stops, r.StopPrice)
		}
	}
	return stops
}

// OtherStops lists the open stops on the same coin and side as a stop.
func (s State) OtherStops(stop Order) (others []Resting) {
	for _, r := range s.Open {
		if stop.IsStop() && r.IsStop() && r.Symbol == stop.Symbol && r.Side == stop.Side && r.ID != stop.ID {
			others = append(others, r)
		}
	}
	return others
}
