package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// What follows is all that an audit holds a fill of rules 2 to, and an order of format 2
// as it is placed, amended or trailed. Like rules 1, it repeats the limits on purpose.

func (v rules2) rework(s State, f Filled) (Trade, error) {
	r, rested := s.Resting(f.Order.ID)
	switch {
	case s.IncreasesExposure(f.Order.Request) && s.IsTripped(f.Time):
		return Trade{}, errors.New("it buys while the kill switch is on")
	case !rested && f.Order.Amended.IsZero():
		return v.reworkAtOnce(s, f, f.Order.Placed)
	case rested && sameJSON(r.Order, f.Order):
		return v.reworkResting(s, f, r)
	case rested && v.amends(f.Order, r.Order):
		return v.reworkAtOnce(s.without(r.ID), f, f.Order.Amended)
	}
	return Trade{}, fmt.Errorf("it differs from order %d as that stood", f.Order.ID)
}

func (v rules2) reworkResting(s State, f Filled, r Resting) (Trade, error) {
	trade, reached := v.tradeResting(&s, &r, f.MarketData)
	return trade, s.auditReached(f, r, reached)
}

// auditReached checks the time and the path of a resting order's fill, given whether its prices reach the order.
func (s State) auditReached(f Filled, r Resting, reached bool) error {
	if candle := f.Candle; candle != nil {
		seenInPart := r.RestOfCandle != nil && candle.Time.Equal(r.From)
		reached = reached && f.Time.Equal(s.fillTime(r.Symbol, f.MarketData, candle.Time)) &&
			(!seenInPart || r.RestOfCandle.isRestOf(&candle.Candle))
	}
	if !reached || f.Levels != nil {
		return fmt.Errorf("its %s does not fill order %d (%s)", f.PricedFrom(), r.ID, r.Request)
	}
	return nil
}

// reworkAtOnce works out an order that filled as it was sent: placed, or amended.
func (v rules2) reworkAtOnce(s State, f Filled, sent time.Time) (Trade, error) {
	o := f.Order
	touch, err := v.auditTouch(f, sent)
	if err != nil {
		return Trade{}, err
	}
	quantity, whole := v.size(s, o, touch, nil, f.PairRules)
	if o.AllCash && f.Levels != nil {
		quantity = inSteps(f.Quantity, f.PairRules.Lot) // The levels that it left are not stored.
	}
	trade, _ := v.tradeAtOnce(o, quantity, touch, f.Levels)

	// The checks of rules 1 serve, on a copy without what rules 2 let off.
	excused := f
	excused.Order.All = o.All || !s.IncreasesExposure(o.Request) && (whole || o.Terms.MaxOrderExemptsSells)
	if !o.Amended.IsZero() {
		excused.PairRules.Tick = money.Zero // Its exits may be from before the pair's rules applied.
	}
	broken := cmp.Or(
		v.auditOwnPrices(excused), v.auditSize(excused, quantity, whole), v.auditMeans(s, o, quantity, trade),
		v.auditLimits(s, o, quantity.Mul(touch), f.Quote.Bid))
	return trade, shouldHaveBeenRefused(broken)
}

// auditLimits holds an order of some value to the owner's limits, with its coin at a mark.
func (rules2) auditLimits(s State, o Order, value, mark money.Amount) *Refusal {
	limits, after := o.Terms, s.exposure(o.Request, mark).Add(value)
	switch {
	case !s.IncreasesExposure(o.Request):
	case limits.AllowedSymbols != nil && !slices.Contains(limits.AllowedSymbols, o.Symbol):
		return Refuse(SymbolNotAllowed, "%s is not among the allowed symbols", o.Symbol)
	case limits.MaxOrdersPerDay > 0 && o.Amended.IsZero() && s.OrdersToday(o.Placed) >= limits.MaxOrdersPerDay:
		return Refuse(TooManyOrdersToday, "the day had already had its %d orders", limits.MaxOrdersPerDay)
	case value.Above(limits.MaxOrderNotional):
		return Refuse(OrderTooLarge, "it comes to %s, above the limit of %s", value, limits.MaxOrderNotional)
	case limits.MaxPositionNotional.IsPositive() && after.Above(limits.MaxPositionNotional):
		return Refuse(PositionTooLarge, "it takes the coin to %s, above the limit of %s",
			after, limits.MaxPositionNotional)
	}
	return nil
}

// auditPlaced checks an order that began to rest, or to rest in a new form.
func (v rules2) auditPlaced(s State, e Placed) error {
	if s.IncreasesExposure(e.Request) && s.IsTripped(e.From) {
		return errors.New("it places a buy while the kill switch is on")
	}
	if s.needsMark(e.Order, e.Size) != e.Mark.IsPositive() {
		return errors.New("it must have a mark exactly when a limit on the position counts what is held")
	}
	return cmp.Or(v.rules1.auditPlaced(s, e),
		shouldHaveBeenRefused(v.auditLimits(s, e.Order, e.Size.Mul(e.SizingPrice()), e.Mark)))
}

func (v rules2) auditAmended(s State, e Amended) error {
	r, open := s.Resting(e.ID)
	if !open || !v.amends(e.Order, r.Order) || e.Source != r.Source ||
		!e.From.Equal(s.takesOverFrom(r, e.Amended)) {
		return fmt.Errorf("it is no amendment of order %d as that stood", e.ID)
	}
	if s.Market == Perps {
		return rules3{}.auditPlaced(s.without(e.ID), e.Placed)
	}
	return v.auditPlaced(s.without(e.ID), e.Placed)
}

// amends reports whether an order differs from an earlier one only as an amendment may.
func (rules2) amends(o, was Order) bool {
	sameCosts := o.Terms.FeeBps.Equal(was.Terms.FeeBps) && o.Terms.SlippageBps.Equal(was.Terms.SlippageBps)
	if !sameCosts || o.Amended.IsZero() || o.PlacedAs != was.placedKey() || o.IsStop() != was.IsStop() {
		return false
	}
	was.Request = Amendment{o.LimitPrice, o.StopPrice, o.Quantity, o.Percent, o.All}.appliedTo(was.Request)
	was.Terms, was.MarginTerms, was.Amended, was.PlacedAs = o.Terms, o.MarginTerms, o.Amended, o.PlacedAs
	was.TradesAt, was.PricedAt, was.QueuedAt = o.TradesAt, o.PricedAt, o.QueuedAt
	if o.OnlyCloses() { // A share needs no flag to say so, and any order may be amended to one.
		was.ReduceOnly = o.ReduceOnly
	}
	return sameJSON(o, was)
}

func (rules2) auditTrailed(s State, e Trailed) error {
	r, _ := s.Resting(e.OrderID) // Applying it finds an order that is not open.
	var best money.Amount
	switch candle := e.Candle; {
	case candle == nil && e.RestOfCandle == nil && e.Quote.Basis == "":
		best = e.Quote.Touch(r.Side)
	case candle != nil && e.Time.Equal(candle.Time) && r.follows(&candle.Candle) &&
		e.RestOfCandle.isRestOf(&candle.Candle):
		best = e.RestOfCandle[0]
	}
	if best.IsZero() || !r.isMovedBy(best) {
		return fmt.Errorf("its %s does not move the stop of order %d", e.PricedFrom(), e.OrderID)
	}
	return agree("stop_price", e.StopPrice, r.stopBehind(best))
}
