package account

import (
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// This file holds what the market's hours do to a stock's order: it may wait for the open, or lapse at the close.

// isShut reports whether an order has to wait for the market to open.
func (s State) isShut(quote Quote, now time.Time, calendar Calendar) bool {
	return s.Market == Stocks && (quote.Basis == LastClose || !calendar.IsOpen(now))
}

// nextTrading returns the first time at which an order that is sent to a shut market can trade.
func (s State) nextTrading(now time.Time, calendar Calendar) time.Time {
	session := calendar.From(now)
	switch length := s.CandleLength(); {
	case !now.After(session.Opens):
		return session.Opens
	case s.Replay == nil:
		return now
	case session.Opens.Add(length).Before(session.Closes):
		// The session's first candle is under way, or is missing from the file.
		return latest(now, session.Opens.Add(length))
	}
	return calendar.From(session.Closes).Opens
}

// scheduled returns a stock's order, as it is placed or amended, with the times that the market's hours give it.
func (s State) scheduled(o Order, quote Quote, in Inputs) Order {
	if s.Market != Stocks {
		return o
	}
	starts, touch := in.Now, quote.Touch(o.Side)
	o.TradesAt, o.PricedAt, o.QueuedAt = time.Time{}, time.Time{}, money.Zero
	if s.isShut(quote, in.Now, in.Calendar) {
		starts = s.nextTrading(in.Now, in.Calendar)
		o.TradesAt, o.PricedAt = starts, in.Calendar.LastClose(in.Now)
		switch {
		case !o.restsAt(touch):
			o.QueuedAt = touch
		case o.isImmediate():
			o.QueuedAt = o.LimitPrice
		}
	}
	if o.ForTheDay && o.Expires.IsZero() {
		o.Expires = in.Calendar.From(starts).Closes
	}
	return o
}

// isImmediate reports whether the request fills at the first price that it meets, or not at all.
func (r Request) isImmediate() bool { return !r.IsStop() && !r.GTC }

// IsQueued reports whether the order waits for the open, and not for a price.
func (o Order) IsQueued() bool { return !o.QueuedAt.IsZero() }

// isSizedAtOpen reports whether the order is for a sum of money, whatever the opening price.
func (o Order) isSizedAtOpen() bool {
	return o.IsQueued() && (o.AllCash || !o.Notional.IsZero())
}

// SizingPrice is the price that a waiting order is sized at, and reserves its cash at.
func (o Order) SizingPrice() money.Amount {
	if o.IsQueued() {
		return o.QueuedAt
	}
	return o.OwnPrice()
}

// hasLapsed reports whether a day order's session is over at a time.
func (o Order) hasLapsed(t time.Time) bool { return !o.Expires.IsZero() && !t.Before(o.Expires) }

// lapse cancels a stock's day orders whose session is over.
func (d *draft) lapse(symbol Symbol, now time.Time) {
	d.lapseSome(now, func(r Resting) bool { return r.Symbol == symbol })
}

// lapseLastMinute cancels the lapsed day orders that were placed in their session's last minute.
// No candle can fill those, so they need not wait for settling.
func (d *draft) lapseLastMinute(now time.Time) {
	d.lapseSome(now, func(r Resting) bool { return r.From.Add(time.Minute).After(r.Expires) })
}

func (d *draft) lapseSome(now time.Time, which func(Resting) bool) {
	for _, r := range slices.Clone(d.Open) {
		if r.hasLapsed(now) && which(r) {
			d.record(Cancelled{Resting: r, Time: r.Expires, Reason: "it was a day order, and the market closed"})
		}
	}
}

// queued lists the orders that wait for the open.
func (s *State) queued() (orders []Resting) {
	for i := range s.Open {
		if s.Open[i].IsQueued() {
			orders = append(orders, s.Open[i])
		}
	}
	return orders
}

// cancelMissed ends an order that waited for the open, if that is past its limit and it may not wait longer.
func (d *draft) cancelMissed(r Resting, opening money.Amount, at time.Time) {
	if r.isImmediate() && !r.allows(opening) {
		reason := fmt.Sprintf("the market opened at %s, past its limit, and it was no gtc or day order",
			opening.Price())
		d.record(d.cancel(at, reason, WithID(r.ID))...)
	}
}
