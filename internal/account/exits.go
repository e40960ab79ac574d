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
	// entry is what a stop-loss and a take-profit are measured from, and market what a trail is.
	entry, market money.Amount
	tick          money.Amount
}

// levels returns where the stop and the target lie. A zero is an absent one.
func (e Exits) levels(basis exitBasis) (stop, target money.Amount) {
	onTick := func(price money.Amount) money.Amount { return money.Max(inSteps(price, basis.tick), basis.tick) }
	stop, target = e.StopLoss, e.TakeProfit
	if !e.StopLossPct.IsZero() {
		stop = onTick(movedBy(basis.entry, e.StopLossPct.Neg()))
	}
	if !e.TakeProfitPct.IsZero() {
		target = onTick(movedBy(basis.entry, e.TakeProfitPct))
	}
	if !e.TrailPct.IsZero() {
		stop = money.Max(stop, trailingStop(basis.market, e.TrailPct))
	}
	return stop, target
}

// ExpectedExits returns where a waiting order's stop and target will lie if it fills at its own price.
func (r Resting) ExpectedExits() (stop, target money.Amount) {
	return r.levels(exitBasis{entry: currentRules.expectedTrade(r.Order, r.Size).Price, market: r.OwnPrice()})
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
	switch stop, target := e.levels(basis); {
	case !stop.IsZero() && !stop.Below(basis.market):
		return Refuse(InvalidOrder, "stop_loss %s would trigger at once. Set it below %s.",
			stop.Grouped(), basis.market.Grouped())
	case !target.IsZero() && !target.Above(basis.market):
		return Refuse(InvalidOrder, "take_profit %s would fill at once. Set it above %s.",
			target.Grouped(), basis.market.Grouped())
	}
	return nil
}

// fill records a fill and what follows from it: an entry places its exits, and an
// exit cancels the orders that it leaves with nothing to do. For a fill in a candle,
// rest is the path from there to the close.
func (d *draft) fill(f Filled, rest Path) Filled {
	f = d.complete(f)
	d.record(f)
	d.placeExits(f, rest)
	o := f.Order
	if o.IsExit() {
		isOtherExit := func(r Resting) bool { return r.link() == o.link() }
		d.record(d.cancel(f.Time, fmt.Sprintf("order %d, the other exit, filled", o.ID), isOtherExit)...)
	}
	if _, held := d.Positions[o.Symbol]; !held {
		d.record(d.cancel(f.Time, "the position was closed", d.reducing(o.Symbol))...)
	}
	return f
}

// reducing returns a test for the orders that would reduce the position in a coin.
func (s *State) reducing(symbol Symbol) func(Resting) bool {
	return func(r Resting) bool { return r.Symbol == symbol && !s.IncreasesExposure(r.Request) }
}

func (d *draft) placeExits(f Filled, rest Path) {
	entry := f.Order
	if entry.ExitCount() == 0 {
		return
	}
	closing := Request{Symbol: entry.Symbol, Side: entry.Side.opposite(), Quantity: f.Quantity}
	basis := exitBasis{entry: f.Price, tick: f.PairRules.Tick}
	if f.Candle != nil {
		basis.market = rest[0]
	} else {
		basis.market = f.Quote.Touch(closing.Side)
	}
	for _, exit := range entry.exitRequests(closing, basis) {
		o := Order{ID: d.LastOrderID + 1, Request: exit, Terms: entry.Terms, Placed: f.Time, Parent: entry.ID}
		r := d.resting(o, f.Quantity, f.Origin().Source)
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

// OtherStops lists the open stops on the same coin and side as a stop.
func (s State) OtherStops(stop Order) (others []Resting) {
	for _, r := range s.Open {
		if stop.IsStop() && r.IsStop() && r.Symbol == stop.Symbol && r.Side == stop.Side && r.ID != stop.ID {
			others = append(others, r)
		}
	}
	return others
}
