package account

import (
	"fmt"

	"attest/internal/money"
)

// A Size is one order's size, in coins and in money. Either can be sent.
type Size struct {
	Quantity money.Amount `json:"quantity"`
	Notional money.Amount `json:"notional"`
}

// withLargest ends a refusal for size with the largest such order that would pass.
func (s State) withLargest(p proposal, refusal *Refusal) *Refusal {
	smaller := p.Order
	smaller.Request = smaller.Sized(s.largestQuantity(p))
	fitting := s.propose(smaller, *p.data.Quote, p.book)
	if !fitting.quantity.IsPositive() || fitting.checkMinimum() != nil {
		refusal.Reason += " No smaller one would pass now."
		return refusal
	}
	// A sum becomes a quantity by rounding down, so the next cent up may give the same.
	notional := fitting.value().RoundDown(2)
	if more := notional.Add(money.New(1, -2)); !more.DivDown(p.price, QuantityDecimals).Above(fitting.quantity) {
		notional = more
	}
	sum := notional.Cents()
	smaller.Quantity, smaller.Notional = money.Zero, notional
	if notional.IsZero() || s.propose(smaller, *p.data.Quote, p.book).checkMinimum() != nil {
		// Whole cents fall short of the smallest order.
		notional, sum = fitting.value(), fitting.value().Grouped()
	}
	refusal.Largest = &Size{fitting.quantity, notional}
	refusal.Reason += fmt.Sprintf(" The largest that would pass at this price is %s %s (notional %s %s).",
		fitting.quantity.Grouped(), p.Symbol.Coin(), sum, s.Currency())
	return refusal
}

// largestQuantity is the most that every limit, the cash, the position and the book allow.
func (s State) largestQuantity(p proposal) money.Amount {
	held, largest := s.Positions[p.Symbol], money.Min(p.quantity, p.trade.Quantity)
	if p.opens.IsZero() {
		return money.Min(money.Min(largest, held.Quantity), p.Terms.MaxOrderNotional.DivDown(p.price, QuantityDecimals))
	}
	closes, cash, room := p.quantity.Sub(p.opens), s.FreeCash(), p.Terms.MaxOrderNotional
	if closes.IsPositive() {
		closing := tradeAt(closes, p.trade.Price)
		closed, _ := s.book(p.Order, closing, s.fee(p.Order, closing))
		cash = cash.Add(closed.cashFlow)
	}
	if limit := p.Terms.MaxPositionNotional; !limit.IsZero() {
		room = money.Min(room, money.Max(money.Zero, limit.Sub(s.exposure(p.Request, p.mark()))))
	}
	opens := money.Min(
		room.DivDown(p.price, QuantityDecimals), currentRules.affordable(held, p.Order, cash, p.price, p.levels))
	return s.cutToCash(p, closes, money.Min(largest, closes.Add(opens)))
}

// cutToCash lowers an estimate of a flip's size until the cash pays for it, by bisection from a size that
// fits. No formula serves, since a flip that walks the book has one price for both parts, which moves with its size.
func (s State) cutToCash(p proposal, fits, estimate money.Amount) money.Amount {
	isPaid := func(quantity money.Amount) bool {
		o := p.Order
		o.Request = o.Sized(quantity)
		sized := s.propose(o, *p.data.Quote, p.book)
		return !s.cashNeeded(sized.Order, sized.trade).Above(s.FreeCash())
	}
	if fits.IsZero() || isPaid(estimate) {
		return estimate
	}
	for {
		switch middle := fits.Add(estimate).DivDown(money.Int(2), QuantityDecimals); {
		case !middle.Above(fits):
			return fits
		case isPaid(middle):
			fits = middle
		default:
			estimate = middle
		}
	}
}
