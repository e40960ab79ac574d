package account

import (
	"slices"
	"strings"
	"time"

	"attest/internal/money"
)

// This file holds the owner's limits on new orders. Only the size limit ever refuses an
// order that just reduces a position, and never on a perps account.

// maxNamedCoins is how many allowed coins a refusal lists.
const maxNamedCoins = 20

func (s State) checkAllowed(r Request, terms Terms) *Refusal {
	allowed := terms.AllowedSymbols
	isItsCoin := func(symbol Symbol) bool { return symbol.Coin() == r.Symbol.Coin() }
	if allowed == nil || slices.ContainsFunc(allowed, isItsCoin) || !s.IncreasesExposure(r) {
		return nil
	}
	coins := Coins(allowed[:min(len(allowed), maxNamedCoins)])
	switch {
	case len(allowed) == 0:
		coins = []string{"no " + s.Market.Wording().Asset + " at present"}
	case len(allowed) > maxNamedCoins:
		coins = append(coins, "and the others in the portfolio's limits")
	}
	if s.Market == Perps {
		return Refuse(SymbolNotAllowed, "The owner does not allow a position in %s. The account may trade %s. "+
			"Whatever it holds can still be closed.", r.Symbol.Coin(), strings.Join(coins, ", "))
	}
	return Refuse(SymbolNotAllowed, "The owner does not allow buying %s. The account may buy %s. "+
		"Whatever it holds can still be sold.", r.Symbol.Coin(), strings.Join(coins, ", "))
}

// A DayCount counts something on one UTC date.
type DayCount struct {
	Date  string `json:"date"`
	Count int64  `json:"count"`
}

// OrdersToday counts the day's accepted orders that add exposure, whatever became of them.
func (s State) OrdersToday(now time.Time) int64 {
	if dateOf(now) > s.EntryOrders.Date {
		return 0
	}
	return s.EntryOrders.Count
}

func (s *State) countOrder(o Order, quantity money.Amount) {
	if s.IncreasesExposure(o.Sized(quantity)) {
		s.EntryOrders = DayCount{Date: max(dateOf(o.Placed), s.EntryOrders.Date), Count: s.OrdersToday(o.Placed) + 1}
	}
}

func (s State) checkOrdersToday(r Request, terms Terms, now time.Time) *Refusal {
	limit := terms.MaxOrdersPerDay
	if limit == 0 || !s.IncreasesExposure(r) || s.OrdersToday(now) < limit {
		return nil
	}
	words := s.Market.Wording()
	return Refuse(TooManyOrdersToday, "The owner's limit on %s in one UTC day is %d, and today's count is %d. "+
		"It starts again at midnight UTC. %s, amendments and exits still work.",
		words.Counted, limit, s.OrdersToday(now), Capitalized(words.Reducing))
}

// limitedValue is as much of an order as the size limit counts. What it closes is exempt if that is
// the whole position, if it waits for a price, on a perps account, or if the owner says so.
func (s State) limitedValue(p proposal) money.Amount {
	waitsForPrice := p.rests && !p.IsQueued()
	if s.Market != Perps && !p.whole && !waitsForPrice && !p.Terms.MaxOrderExemptsSells {
		return p.value()
	}
	return p.openedValue()
}

// checkSize holds an order to the limits on its size and on the position, with its coin at a mark.
func (s State) checkSize(p proposal, mark money.Amount) *Refusal {
	currency := s.Currency()
	if limited := s.limitedValue(p); limited.Above(p.Terms.MaxOrderNotional) {
		value, limit := showApart(limited, p.Terms.MaxOrderNotional)
		verb := "comes to"
		if limited.Below(p.value()) {
			verb = "closes the position and then opens"
		}
		return Refuse(OrderTooLarge, "The order %s %s %s, above the owner's limit of %s %s for one order.",
			verb, value, currency, limit, currency)
	}
	if p.Terms.MaxPositionNotional.IsZero() || p.opens.IsZero() {
		return nil
	}
	after := s.exposure(p.Request, mark).Add(p.openedValue())
	if !after.Above(p.Terms.MaxPositionNotional) {
		return nil
	}
	value, limit := showApart(after, p.Terms.MaxPositionNotional)
	waiting := "bought"
	if p.Side == Sell {
		waiting = "sold short"
	}
	return Refuse(PositionTooLarge, "With this order, the %s held and waiting to be %s would come to %s %s, "+
		"above the owner's limit of %s %s for one %s.",
		p.Symbol.Coin(), waiting, value, currency, limit, currency, s.Market.Wording().Asset)
}

// checkSizeOfNew is checkSize for an order that is being sent, which is told what would pass.
func (s State) checkSizeOfNew(p proposal) *Refusal {
	refusal := s.checkSize(p, p.mark())
	if refusal == nil {
		return nil
	}
	refusal = s.withLargest(p, refusal)
	switch {
	case p.opens.IsZero():
		refusal.Reason += ` A sell of quantity "all" is exempt from the limit.`
	case s.Market == Perps:
		refusal.Reason += " Limits count the notional, not the margin."
	}
	return refusal
}

// exposure is what a request would add to: the position at a mark, if that is on its
// side, and the orders that wait to add on that side.
func (s State) exposure(adding Request, mark money.Amount) money.Amount {
	_, total := s.waitingToOpen(adding)
	if held := s.Positions[adding.Symbol]; !held.isClosedBy(adding.Side) {
		total = total.Add(held.Quantity.Mul(mark))
	}
	return total
}

// waitingToOpen sums up what the open orders on a request's symbol and side may open or add.
func (s State) waitingToOpen(like Request) (quantity, value money.Amount) {
	for i := range s.Open {
		if r := &s.Open[i]; r.Symbol == like.Symbol && r.Side == like.Side {
			// What an order was admitted to open is not checked again as it fills, so that room stays taken.
			opens := money.Max(r.Opens, s.opening(r.Request, r.Size))
			quantity, value = quantity.Add(opens), value.Add(opens.Mul(r.SizingPrice()))
		}
	}
	return quantity, value
}
