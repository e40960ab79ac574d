package model

import (
	"cmp"
	"math/big"
	"slices"
)

// A booking is what a fill does: the position that it leaves, and what it adds to the account's sums.
type booking struct {
	position
	cash, fee, realized *big.Rat
}

// booking works a trade out, and changes nothing.
func (a *Account) booking(o order, t trade) booking {
	p, fee := a.position(o.Coin), mul(t.notional, o.feeRate)
	switch {
	case a.perps:
		return a.bookPerpetual(o, t)
	case o.Side == Buy:
		paid := add(t.notional, fee)
		p.quantity, p.cost, p.grew = add(p.quantity, o.size), add(p.cost, paid), latest(p.grew, t.time)
		return booking{p, signed(Sell, paid), fee, whole(0)}
	}
	p.grew = latest(p.grew, t.time)
	received, released := sub(t.notional, fee), p.share(p.cost, o.size)
	p.quantity, p.cost = sub(p.quantity, o.size), sub(p.cost, released)
	return booking{p, received, fee, sub(received, released)}
}

// bookPerpetual books a close and then an opening, of which either may be of nothing.
func (a *Account) bookPerpetual(o order, t trade) booking {
	b := booking{a.position(o.Coin), whole(0), whole(0), whole(0)}
	opening, notional := a.opening(o), t.notional
	if closing := sub(o.size, opening); closing.Sign() > 0 {
		closed := div(mul(notional, closing), o.size)
		if opening.Sign() > 0 && !equal(mul(o.size, t.price), notional) {
			closed = roundDown(closed, 18)
		}
		b.close(closing, closed, o.feeRate)
		notional = sub(notional, closed)
	}
	if opening.Sign() == 0 {
		return b
	}
	if b.quantity.Sign() == 0 {
		b.position = position{o.Side, whole(0), whole(0), isolated{
			venue: cmp.Or(t.venue, o.venue), leverage: a.leverageOf(o), margin: whole(0), fundingPaid: whole(0),
			fundedThrough: t.time,
		}}
	} else {
		b.furthest = best(Opposite(b.side), b.furthest, b.liquidationPrice())
	}
	b.open(opening, notional, o.feeRate)
	if b.grew = latest(b.grew, t.time); b.maintenance == nil || !above(b.maintenance, o.tier.Maintenance) {
		b.maintenance, b.deduction = o.tier.Maintenance, o.tier.Deduction
	}
	return b
}

func (b *booking) open(quantity, notional, feeRate *big.Rat) {
	margin, fee := roundDown(div(notional, b.leverage), 18), mul(notional, feeRate)
	b.quantity, b.cost, b.margin = add(b.quantity, quantity), add(b.cost, notional), add(b.margin, margin)
	b.cash, b.fee, b.realized = sub(b.cash, add(margin, fee)), add(b.fee, fee), sub(b.realized, fee)
}

// close never loses more than its share of the margin, even with its fee.
func (b *booking) close(quantity, notional, feeRate *big.Rat) {
	cost, margin := b.share(b.cost, quantity), b.share(b.margin, quantity)
	returned := notNegative(add(margin, signed(b.side, sub(notional, cost))))
	b.fee = least(mul(notional, feeRate), returned)
	b.cash = sub(returned, b.fee)
	b.realized = sub(b.cash, margin)
	b.deduction = sub(b.deduction, b.share(b.deduction, quantity))
	b.quantity, b.cost, b.margin = sub(b.quantity, quantity), sub(b.cost, cost), sub(b.margin, margin)
}

// cashTaken is what a trade needs of the free cash.
func (a *Account) cashTaken(o order, t trade) *big.Rat {
	if a.opening(o).Sign() == 0 {
		return whole(0)
	}
	return notNegative(signed(Sell, a.booking(o, t).cash))
}

// book enters a booking, which belongs to a date.
func (a *Account) book(coin string, b booking, date string) {
	// With the clock turned back over midnight, a perpetual's later bookings are undone with its earlier ones.
	for _, earlier := range slices.Backward(a.moves) {
		if a.perps && earlier.coin == coin {
			date = max(date, earlier.date)
			break
		}
	}
	if a.lastMoved = max(a.lastMoved, date); date > a.day.date {
		a.moves = append(a.moves, move{date, coin, b.cash, a.position(coin), b.position})
	}
	a.cash, a.fees, a.realized = add(a.cash, b.cash), add(a.fees, b.fee), add(a.realized, b.realized)
	if a.positions[coin] = b.position; b.quantity.Sign() == 0 {
		delete(a.positions, coin)
	}
}
