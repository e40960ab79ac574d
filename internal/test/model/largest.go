package model

import "math/big"

// refuseSize refuses an order for its size or its cost, and names the largest that would pass.
func (a *Account) refuseSize(code string, o order, p pricing) Fields {
	largest := div(a.world.Settings.MaxOrderNotional, p.price)
	if a.onlyCloses(o.Order) {
		largest = least(largest, a.Held(o.Coin))
	} else {
		cash, closing := a.FreeCash(), o
		if closing.size = a.closable(o.Order); closing.size.Sign() > 0 {
			cash = add(cash, a.booking(closing, closing.tradeAt(p.expectedPrice(o), o.from, "")).cash)
		}
		largest = least(largest, a.affordable(o, p, cash))
		if room := a.positionRoom(o, p.mark); room != nil {
			largest = least(largest, div(room, p.price))
		}
		largest = add(largest, closing.size)
	}
	if p.walksBook {
		largest = least(largest, p.quote.depth(o.Order))
	}
	refusal := rejected(code)
	if o.size = a.paidFor(o, p, roundDown(largest, 8)); !a.closesPosition(o) {
		if o.size = stepDown(o.size, p.rules.Lot); p.rules.tooSmall(o.size, p.price) {
			return refusal
		}
	}
	delete(refusal, "largest_order")
	refusal["largest_order.quantity"] = Text(o.size)
	refusal["largest_order.notional"] = Text(a.sumFor(o, p))
	return refusal
}

// paidFor cuts a flip down to what the free cash pays for. In a book, its price changes with its size.
func (a *Account) paidFor(o order, p pricing, quantity *big.Rat) *big.Rat {
	isShort := func(quantity *big.Rat) bool {
		o.size = stepDown(quantity, p.rules.Lot)
		return o.size.Sign() > 0 && above(a.cashTaken(o, *p.trade(o)), a.FreeCash())
	}
	enough := a.closable(o.Order)
	if !a.perps || !p.walksBook || !above(quantity, enough) || !isShort(quantity) {
		return quantity
	}
	for above(sub(quantity, enough), Number("1e-8")) {
		if middle := roundDown(div(add(enough, quantity), whole(2)), 8); isShort(middle) {
			quantity = middle
		} else {
			enough = middle
		}
	}
	return enough
}

// sumFor is an order's size as a sum: in whole cents, unless an order of that would be too small.
func (a *Account) sumFor(o order, p pricing) *big.Rat {
	quantity, cents := o.size, p.inCents(o.size)
	o.size = roundDown(div(cents, p.price), 8)
	if !a.closesPosition(o) && p.rules.tooSmall(stepDown(o.size, p.rules.Lot), p.price) {
		return mul(quantity, p.price)
	}
	return cents
}

// inCents is the largest sum in whole cents that comes to no more than a quantity.
func (p pricing) inCents(quantity *big.Rat) *big.Rat {
	tooMuch := mul(add(quantity, Number("1e-8")), p.price)
	if cents := roundDown(tooMuch, 2); above(tooMuch, cents) {
		return cents
	}
	return sub(tooMuch, Number("0.01"))
}
