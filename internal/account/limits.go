package account

import (
	"slices"
	"strings"
	"time"

	"attest/internal/money"
)

// This file holds the owner's limits on new orders. None but the size limit ever
// refuses an order that only reduces a position.

// maxNamedCoins is how many allowed coins a refusal lists.
const maxNamedCoins = 20

func (s State) checkAllowed(r Request, terms Terms) *Refusal {
	allowed := terms.AllowedSymbols
	if allowed == nil || slices.Contains(allowed, r.Symbol) || !s.IncreasesExposure(r) {
		return nil
	}
	coins := Coins(allowed[:min(len(allowed), maxNamedCoins)])
	switch {
	case len(allowed) == 0:
		coins = []string{"no coin at present"}
	case len(allowed) > maxNamedCoins:
		coins = append(coins, "and the others in the portfolio's limits")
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
	if dateOf(now) > s.Entries.Date {
		return 0
	}
	return s.Entries.Count
}

func (s *State) countOrder(o Order) {
	if s.IncreasesExposure(o.Request) {
		s.Entries = DayCount{Date: max(dateOf(o.Placed), s.Entries.Date), Count: s.OrdersToday(o.Placed) + 1}
	}
}

func (s State) checkOrdersToday(r Request, terms Terms, now time.Time) *Refusal {
	limit := terms.MaxOrdersPerDay
	if limit == 0 || !s.IncreasesExposure(r) || s.OrdersToday(now) < limit {
		return nil
	}
	return Refuse(TooManyOrdersToday, "The owner's limit on buy orders in one UTC day is %d, and today's count is %d. "+
		"Buy again after midnight UTC. Sells, amendments and exits still work.", limit, s.OrdersToday(now))
}

// isSizeLimited lets a whole position be closed, and one of any size be protected.
func (s State) isSizeLimited(p proposal) bool {
	return s.IncreasesExposure(p.Request) || !p.All && !p.whole && !p.rests && !p.Terms.MaxOrderExemptsSells
}

func (s State) checkSizeLimit(p proposal) *Refusal {
	if !s.isSizeLimited(p) || !p.value().Above(p.Terms.MaxOrderNotional) {
		return nil
	}
	value, limit := apart(p.value(), p.Terms.MaxOrderNotional)
	refusal := s.withLargest(p, Refuse(OrderTooLarge,
		"The order comes to %s %s, above the owner's limit of %s %s for one order.",
		value, s.Currency(), limit, s.Currency()))
	if !s.IncreasesExposure(p.Request) {
		refusal.Reason += ` A sell of quantity "all" is exempt from the limit.`
	}
	return refusal
}

// exposure is a position's value at a mark, plus the orders that wait to add to it.
func (s State) exposure(symbol Symbol, mark money.Amount) money.Amount {
	total := s.Positions[symbol].Quantity.Mul(mark)
	for i := range s.Open {
		if r := &s.Open[i]; r.Symbol == symbol && s.IncreasesExposure(r.Request) {
			total = total.Add(r.Size.Mul(r.OwnPrice()))
		}
	}
	return total
}

func (s State) checkPositionLimit(p proposal) *Refusal {
	if p.Terms.MaxPositionNotional.IsZero() || !s.IncreasesExposure(p.Request) {
		return nil
	}
	after := s.exposure(p.Symbol, p.mark()).Add(p.value())
	if !after.Above(p.Terms.MaxPositionNotional) {
		return nil
	}
	value, limit := apart(after, p.Terms.MaxPositionNotional)
	return s.withLargest(p, Refuse(PositionTooLarge,
		"With this order, the %s held and waiting to be bought would come to %s %s, "+
			"above the owner's limit of %s %s for one coin.",
		p.Symbol.Coin(), value, s.Currency(), limit, s.Currency()))
}
