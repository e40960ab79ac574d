package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// What follows is all that an audit holds a perpetual's fill to, and its order as that is
// placed or amended. Like the earlier rules, it repeats the limits on purpose.

func (v rules3) rework(s State, f Filled) (Trade, error) {
	r, rested := s.Resting(f.Order.ID)
	switch {
	case f.Order.Liquidation:
		return v.reworkLiquidation(s, f)
	case s.IncreasesExposure(f.Order.Sized(f.Quantity)) && s.IsTripped(f.Time):
		return Trade{}, errors.New("it opens or adds to a position while the kill switch is on")
	case !rested && f.Order.Amended.IsZero():
		return v.reworkAtOnce(s, f, f.Order.Placed)
	case rested && sameJSON(r.Order, f.Order):
		return v.reworkResting(s, f, r)
	case rested && v.amends(f.Order, r.Order):
		return v.reworkAtOnce(s.without(r.ID), f, f.Order.Amended)
	}
	return Trade{}, fmt.Errorf("it differs from order %d as that stood", f.Order.ID)
}

func (rules3) reworkLiquidation(s State, f Filled) (Trade, error) {
	symbol := f.Order.Symbol
	hazard, at := s.hazardOf(symbol), f.Time
	var reached bool
	if f.Candle != nil {
		reached, at = hazard.strikesIn(&f.Candle.Candle), s.fillTime(symbol, f.MarketData, f.Candle.Time)
	} else {
		reached = s.isLiquidatedBy(symbol, *f.Quote)
	}
	if !reached {
		return Trade{}, fmt.Errorf("its %s does not liquidate a position in %s", f.PricedFrom(), symbol)
	}
	worked := s.liquidation(symbol, f.MarketData, at)
	if !sameJSON(f.Order, worked.Order) || !f.Time.Equal(at) {
		return Trade{}, errors.New("its order is not that of a liquidation")
	}
	return worked.Trade, nil
}

func (v rules3) reworkResting(s State, f Filled, r Resting) (Trade, error) {
	trade, reached := v.tradeResting(&s, &r, f.MarketData)
	if f.Candle != nil && reached && !trade.Price.Equal(f.Price) && r.mayHaveBeenMovedIn(&f.Candle.Candle) {
		best, worst := r.Side.extremes(&f.Candle.Candle)
		price, _ := v.priceInCandle(&r, Path{best, worst}.asCandle())
		trade = v.tradeOf(&s, &r, price)
	}
	if err := s.auditReached(f, r, reached); err != nil {
		return Trade{}, err
	}
	opens := s.opening(r.Request, trade.Quantity)
	broken := v.auditLeverage(s, r.Order, opens)
	if opens.Above(r.Opens) {
		broken = cmp.Or(broken, v.auditOpening(s.without(r.ID), r.Order, opens.Mul(r.OwnPrice()), r.OwnPrice()))
	}
	return trade, shouldHaveBeenRefused(broken)
}

// mayHaveBeenMovedIn reports whether a trailing stop lies where a candle's best price would have put it, although
// that candle began before the order's From. The order keeps no path of such a candle, so it may have met all of it,
// or only what came after that price.
func (r *Resting) mayHaveBeenMovedIn(candle *Candle) bool {
	best, _ := r.Side.extremes(candle)
	return candle.Time.Before(r.From) && r.follows(candle) && r.StopPrice.Equal(r.stopBehind(best))
}

// reworkAtOnce works out an order that filled as it was sent: placed, or amended.
func (v rules3) reworkAtOnce(s State, f Filled, sent time.Time) (Trade, error) {
	o := f.Order
	touch, err := v.auditTouch(f, sent)
	if err != nil {
		return Trade{}, err
	}
	quantity, _ := v.size(s, o, touch, nil, f.PairRules)
	if o.AllCash && f.Levels != nil {
		quantity = inSteps(f.Quantity, f.PairRules.Lot) // The levels that it left are not stored.
	}
	trade, _ := v.tradeAtOnce(o, quantity, touch, f.Levels)
	if trade.Quantity.Below(quantity) {
		return Trade{}, fmt.Errorf("it is for %s, and its levels give %s", quantity, trade.Quantity)
	}
	return trade, v.auditAdmission(s, o, s.opening(o.Request, quantity), touch, f.Quote.Mark)
}

// auditPlaced checks an order that began to rest, or to rest in a new form.
func (v rules3) auditPlaced(s State, e Placed) error {
	opens := s.opening(e.Request, e.Size)
	switch {
	case len(s.Open) >= rules1MaxOpenOrders:
		return fmt.Errorf("it makes over %d orders rest", rules1MaxOpenOrders)
	case !e.OwnPrice().IsPositive() || !e.All && !e.Size.IsPositive() || e.Liquidation:
		return errors.New("it rests without a price or a size")
	case e.OnlyCloses() && !s.Positions[e.Symbol].isClosedBy(e.Side):
		return errors.New("it can only close, and has nothing to close")
	case opens.IsPositive() && s.IsTripped(e.From):
		return errors.New("it would open or add to a position while the kill switch is on")
	case s.needsMark(e.Order, e.Size) != e.Mark.IsPositive():
		return errors.New("it must have a mark exactly when a limit on the position counts what is held")
	}
	return cmp.Or(agree("opens", e.Opens, opens),
		agree("reserved", e.Reserved, s.cashNeeded(e.Order, v.expectedTrade(e.Order, e.Size))),
		v.auditAdmission(s, e.Order, opens, e.OwnPrice(), e.Mark))
}

// auditAdmission holds an order that opens a quantity at a price to the limits. That it was
// paid for shows in the free cash, which Apply checks.
func (v rules3) auditAdmission(s State, o Order, opens, price, mark money.Amount) error {
	if opens.IsZero() {
		return nil
	}
	if limit := o.Terms.MaxOrdersPerDay; limit > 0 && o.Amended.IsZero() && s.OrdersToday(o.Placed) >= limit {
		return shouldHaveBeenRefused(Refuse(TooManyOrdersToday, "the day had already had its %d orders", limit))
	}
	return shouldHaveBeenRefused(cmp.Or(v.auditLeverage(s, o, opens), v.auditOpening(s, o, opens.Mul(price), mark)))
}

func (rules3) auditLeverage(s State, o Order, opens money.Amount) *Refusal {
	switch held := s.Positions[o.Symbol]; {
	case opens.IsZero():
	case o.MarginTerms.IsZero():
		return Refuse(NoQuote, "it opens a position without the terms of its margin")
	case o.addsAtOtherLeverage(held):
		return Refuse(InvalidOrder, "it adds at a leverage of %s to a position that has %s", o.Leverage, held.Leverage)
	case o.leverageOn(held).Above(o.MarginTerms.MaxLeverage):
		return Refuse(LeverageTooHigh, "its leverage of %s is above the limit of %s",
			o.leverageOn(held), o.MarginTerms.MaxLeverage)
	}
	return nil
}

// auditOpening holds the value that an order opens to the owner's limits, with its coin at a mark.
func (rules3) auditOpening(s State, o Order, value, mark money.Amount) *Refusal {
	limits, after := o.Terms, s.exposure(o.Request, mark).Add(value)
	switch {
	case limits.AllowedSymbols != nil && !slices.Contains(Coins(limits.AllowedSymbols), o.Symbol.Coin()):
		return Refuse(SymbolNotAllowed, "%s is not among the allowed symbols", o.Symbol)
	case value.Above(limits.MaxOrderNotional):
		return Refuse(OrderTooLarge, "it opens %s, above the limit of %s", value, limits.MaxOrderNotional)
	case limits.MaxPositionNotional.IsPositive() && after.Above(limits.MaxPositionNotional):
		return Refuse(PositionTooLarge, "it takes the position to %s, above the limit of %s",
			after, limits.MaxPositionNotional)
	}
	return nil
}
