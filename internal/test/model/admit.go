package model

import (
	"cmp"
	"math/big"
)

// A pricing is how an order meets the market as it is placed.
type pricing struct {
	quote Quote
	rules Rules
	// price is the touch, or the order's own price if it rests.
	price *big.Rat
	// market is what its exits must lie on either side of, and mark what its position is valued at.
	market, mark *big.Rat
	// An order that does not rest may walk the book.
	rests, walksBook bool
	// An order that queues rests only until the next open, whatever the price is then.
	queues bool
}

func (a *Account) pricingOf(o order, quote Quote) pricing {
	p := pricing{quote: quote, price: quote.touch(o.Side), market: quote.touch(Opposite(o.Side))}
	p.mark = a.markOf(o.Coin)
	hasBook := a.world.Settings.WalkBook && !a.stocks
	if hasBook {
		p.rules = a.world.Rules[o.Coin]
	}
	if p.rests = o.Stop != nil || o.pastLimit(p.price); p.rests {
		p.price, p.market = o.price(), o.price()
	}
	p.queues = a.world.isClosed() && o.Stop == nil && (!p.rests || !o.mayRest())
	p.rests = p.rests || p.queues
	p.walksBook = hasBook && !p.rests
	return p
}

// trade is what an order comes to, or nil if the book is too thin for it.
func (p pricing) trade(o order) *trade {
	t := o.tradeAt(o.slipped(p.price), o.from, "quote")
	t.market = p.market
	if p.walksBook {
		if t.notional = p.quote.walk(o.Order, o.size); t.notional == nil {
			return nil
		}
		t.price, t.basis, t.tick = ratio(t.notional, o.size), "book", p.rules.Tick
	}
	return &t
}

// admit sizes an order, gives it its terms and checks it. It returns a refusal, or a trade, or neither for an
// order that may rest. Only the prices that were given in this call must be on the tick.
func (a *Account) admit(o *order, quote Quote, given ...*big.Rat) (*trade, Fields) {
	p := a.pricingOf(*o, quote)
	sizing := a.size(o, p)
	code := cmp.Or(a.checkOpening(*o), p.checkPrices(*o, given), sizing)
	if code == "" {
		a.takeTier(o, p.price, p.rests)
		code = a.checkSize(*o, p)
	}
	switch {
	case code == "order_too_large", code == "position_too_large", code == "insufficient_cash":
		return nil, a.refuseSize(code, *o, p)
	case code != "":
		return nil, rejected(code)
	case a.places()+o.exitCount() > maxResting, p.rests && a.places() == maxResting:
		return nil, rejected("too_many_orders")
	case p.rests:
		o.opens, o.placedLeverage, o.reserved = a.opening(*o), a.leverageOf(*o), a.cashTaken(*o, *p.trade(*o))
		o.timing = a.timingOf(o.Order, p)
		return nil, nil
	}
	return p.trade(*o), nil
}

func (p pricing) checkPrices(o order, given []*big.Rat) string {
	switch touch := p.quote.touch(o.Side); {
	case p.rules.offTick(given...), o.triggers(touch):
		return "invalid_order"
	case o.pastLimit(touch) && !o.mayRest() && !p.queues:
		return "limit_not_marketable"
	case !o.surround(o.Side, p.market):
		return "invalid_order"
	}
	return ""
}

// exitsWait reports whether no exit would fill straight away, once its percentage is a price.
func (p pricing) exitsWait(o order) bool {
	return o.inPrices(o.Side, p.expectedPrice(o), p.market, p.rules.Tick).surround(o.Side, p.market)
}

// expectedPrice is what an order fills at, or as much of it as the book holds.
func (p pricing) expectedPrice(o order) *big.Rat {
	switch {
	case !p.rests && o.size.Sign() == 0:
		return p.price
	case p.walksBook:
		taken := least(o.size, p.quote.depth(o.Order))
		return ratio(p.quote.walk(o.Order, taken), taken)
	}
	return o.slipped(p.price)
}

// checkOpening makes the checks that may have had to wait until an order's size showed that it opens.
func (a *Account) checkOpening(o order) string {
	if !a.perps || o.size == nil || a.opening(o).Sign() == 0 && !a.surelyOpens(o.Order) {
		return ""
	}
	code := a.checkAllowed(o.Coin, o.id > a.orders)
	switch {
	case code != "":
	case a.wellBehind():
		code = "settling"
	case a.equityAt(a.presentFor(o.Coin).price) == nil:
		code = "risk_unknown"
	}
	a.meet("flip refused as "+code, code != "" && !a.surelyOpens(o.Order))
	return code
}
