package model

import (
	"math/big"
	"slices"
	"time"
)

// timing is what only an order for a stock has.
type timing struct {
	// tradesAt is the open that an order waits for, if it was sent while the market was closed.
	tradesAt time.Time
	// expires is the close that ends a day order.
	expires time.Time
	// queuedAt is set while an order waits for the opening price, and not for its own. It was checked at this one.
	queuedAt *big.Rat
}

// mayRest reports whether a limit that does not reach the market waits for it.
func (o Order) mayRest() bool { return o.GTC || o.Day }

// timingOf is that of an order which starts to wait now.
func (a *Account) timingOf(o Order, p pricing) (t timing) {
	if o.Day {
		t.expires = SessionAfter(a.world.Now).Close
	}
	if a.world.isClosed() {
		t.tradesAt = SessionAfter(a.world.Now).Open
		a.meet("order queued at night", p.queues && t.tradesAt.Sub(a.world.Now) < 18*time.Hour)
		a.meet("order queued at a weekend", p.queues && isWeekend(a.world.Now))
		a.meet("order queued on a holiday", p.queues && IsHoliday(a.world.Now))
	}
	if p.queues {
		t.queuedAt = p.price
	}
	return t
}

// meetOpen cancels the queued orders that a stock's first price is past, unless they may go on waiting.
func (a *Account) meetOpen(stock string, at time.Time, touch func(side string) *big.Rat) {
	isPassed := func(o order) bool {
		return o.Coin == stock && o.queuedAt != nil && !at.Before(o.tradesAt) && o.pastLimit(touch(o.Side))
	}
	cancelled := a.cancelAll(func(o order) bool { return isPassed(o) && !o.mayRest() })
	a.meet("queued limit cancelled at the open", len(cancelled) > 0)
	a.meet("queued limit went on waiting", slices.ContainsFunc(a.open, isPassed))
}

// sizeAtOpen is a queued order's quantity as the market meets it at one price, and it fills at another.
func (a *Account) sizeAtOpen(o order, met, price *big.Rat) *big.Rat {
	switch {
	case o.AllCash:
		o.size = roundDown(div(o.reserved, mul(price, add(whole(1), o.feeRate))), 8)
	case o.Notional != nil && o.Limit != nil:
		o.size = roundDown(div(o.Notional, price), 8)
	case o.Notional != nil:
		o.size = roundDown(div(o.Notional, met), 8)
	}
	if o.AllCash || o.Notional != nil {
		o.size = greatest(o.size, Number("1e-8"))
	}
	a.meet("queued sum became shares", o.Notional != nil)
	a.meet("queued buy with all the cash", o.AllCash)
	a.meet("queued sell cut to what is held", !o.All && above(o.size, a.tradable(o)))
	return a.tradable(o)
}

// fillQueued gives their turn to the orders that have no price, the oldest first.
func (w *walk) fillQueued() {
	for {
		i := slices.IndexFunc(w.open, func(o order) bool { return o.Limit == nil && o.Stop == nil && w.mayFill(o) })
		if i < 0 {
			return
		}
		w.giveTurn(w.open[i])
	}
}

func (a *Account) describeTiming(o order) Fields {
	fields := Fields{"trades_at": "absent", "expires_at": "absent"}
	if !o.tradesAt.IsZero() {
		fields["trades_at"] = timestamp(o.tradesAt)
	}
	if o.Day {
		fields["expires_at"] = timestamp(o.expires)
	}
	return fields
}
