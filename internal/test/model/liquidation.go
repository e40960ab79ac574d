package model

import (
	"math/big"
	"slices"
)

// LiquidationPrice is the general formula. The rate is all that is kept back of the notional at that price.
func LiquidationPrice(side string, quantity, cost, margin, rate, deduction *big.Rat) *big.Rat {
	atRisk := sub(cost, signed(side, add(margin, deduction)))
	return notNegative(ratio(atRisk, mul(quantity, sub(whole(1), signed(side, rate)))))
}

// liquidationPrice is nil for coins, and for nothing.
func (p position) liquidationPrice() *big.Rat {
	if p.margin == nil || p.quantity.Sign() == 0 {
		return nil
	}
	return LiquidationPrice(p.side, p.quantity, p.cost, p.margin, p.maintenance, p.deduction)
}

// LiquidationPriceOf is that of a coin's position, or nil.
func (a *Account) LiquidationPriceOf(coin string) *big.Rat {
	return a.position(coin).liquidationPrice()
}

// liquidatedAt reports whether a price is at or beyond the liquidation price.
func (p position) liquidatedAt(price *big.Rat) bool {
	limit := p.liquidationPrice()
	return limit != nil && price != nil && !better(p.side, price, limit)
}

// hasLateStop reports whether an order that was just accepted is a stop that would fill beyond the liquidation
// price, will have one, or has filled and left one.
func (a *Account) hasLateStop(o order, waits bool) (late bool) {
	fillsBeyond := func(p position, stop *big.Rat) bool {
		return stop != nil && p.liquidatedAt(sub(stop, signed(p.side, mul(stop, o.slippage))))
	}
	switch p := a.position(o.Coin); {
	case !waits:
		late = slices.ContainsFunc(a.open, func(stop order) bool {
			return stop.Coin == o.Coin && stop.Side != p.side && fillsBeyond(p, stop.Stop)
		})
	case a.opening(o).Sign() > 0:
		late = fillsBeyond(a.wouldLeave(o), o.inPrices(o.Side, o.slipped(o.price()), o.price(), nil).StopLoss)
	default:
		late = fillsBeyond(p, o.Stop)
	}
	a.meet("late stop warned of", late)
	return late
}

// comesTooLate reports whether a mark liquidates the position before an order that is met at a price can fill.
func (a *Account) comesTooLate(o order, met, mark *big.Rat) bool {
	p := a.position(o.Coin)
	if !p.liquidatedAt(mark) {
		return false
	}
	isItsStop := o.Stop != nil && o.Side != p.side
	late := p.liquidatedAt(met) || p.liquidatedAt(o.fillPrice(met))
	a.meet("stop saved a "+p.direction(), isItsStop && !late && !above(p.quantity, a.tradable(o)))
	a.meet("stop met beyond the liquidation price", isItsStop && p.liquidatedAt(met))
	a.meet("stop would have slipped beyond the liquidation price", isItsStop && late && !p.liquidatedAt(met))
	return late
}

// liquidate closes a position for its whole margin, as a fill of its own.
func (a *Account) liquidate(coin string, m moment, basis string) {
	a.measure(m, true)
	p := a.positions[coin]
	a.orders++
	o := order{Order: Order{Coin: coin, Side: Opposite(p.side), ReduceOnly: true}, id: a.orders, size: p.quantity}
	t := o.tradeAt(p.liquidationPrice(), a.fillTime(coin, m.time, basis), basis)
	a.record(o, t, booking{position{quantity: whole(0)}, whole(0), whole(0), signed(Sell, p.margin)})
	a.closed[o.id]["liquidation"] = "true"
	a.meet(p.direction()+" liquidated from "+basis, true)
}
