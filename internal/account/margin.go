package account

import (
	"cmp"
	"fmt"

	"attest/internal/money"
)

// A Tier is a venue's terms for the positions of a perpetual up to some size. A
// contract's tiers are listed from the smallest.
type Tier struct {
	// A venue bounds its tiers in coins or in money. A zero is no bound.
	MaxQuantity money.Amount `json:"max_quantity,omitzero"`
	MaxNotional money.Amount `json:"max_notional,omitzero"`
	MaxLeverage money.Amount `json:"max_leverage"`
	Maintenance
}

// Maintenance is the least that a position must be worth: its notional × Rate − Deduction.
type Maintenance struct {
	Rate money.Amount `json:"rate"`
	// Deduction keeps that sum from jumping between two tiers, at the venues that have one.
	Deduction money.Amount `json:"deduction,omitzero"`
}

// tierFor returns the first tier that has room for a position at a price.
func tierFor(tiers []Tier, quantity, price money.Amount) (Tier, bool) {
	within := func(size, bound money.Amount) bool { return bound.IsZero() || !size.Above(bound) }
	for _, tier := range tiers {
		if within(quantity, tier.MaxQuantity) && within(quantity.Mul(price), tier.MaxNotional) {
			return tier, true
		}
	}
	return Tier{}, false
}

// MarginTerms are what an order of a perpetual would open on, as of its placing. They are zero
// for one that can only close, or whose venue gave no tiers.
type MarginTerms struct {
	Leverage money.Amount `json:"leverage"`
	// MaxLeverage is the lower of the owner's cap and the venue's.
	MaxLeverage money.Amount `json:"max_leverage"`
	Maintenance Maintenance  `json:"maintenance"`
}

// IsZero reports whether the order has no terms to open on.
func (m MarginTerms) IsZero() bool { return m.Leverage.IsZero() }

// leverageOn is the leverage that the order opens with beside a position, which may be none.
func (o Order) leverageOn(held Position) money.Amount {
	for _, leverage := range [...]money.Amount{o.Leverage, held.Leverage, o.MarginTerms.Leverage} {
		if !leverage.IsZero() {
			return leverage
		}
	}
	return money.Int(1)
}

// marginTerms picks the tier for the position that a proposal would leave. As at the venues, the orders
// that wait on its side count towards the cap on leverage. They count towards its maintenance only if it waits too.
func (s State) marginTerms(p proposal) MarginTerms {
	if s.Market != Perps || p.OnlyCloses() || p.opens.IsZero() && !p.rests {
		return MarginTerms{}
	}
	held, size, tiers := s.Positions[p.Symbol], p.opens, p.data.Quote.Tiers
	if !held.isClosedBy(p.Side) {
		size = size.Add(held.Quantity)
	}
	if s.Replay != nil {
		maintenance := Maintenance{Rate: p.Terms.MaintenanceBps.Shift(-4)}
		tiers = []Tier{{MaxLeverage: p.Terms.MaxLeverage, Maintenance: maintenance}}
	}
	waiting, _ := s.waitingToOpen(p.Request)
	tier, found := tierFor(tiers, size.Add(waiting), p.price)
	if !found {
		return MarginTerms{}
	}
	terms := MarginTerms{p.leverageOn(held), money.Min(p.Terms.MaxLeverage, tier.MaxLeverage), tier.Maintenance}
	if !p.rests {
		own, _ := tierFor(tiers, size, p.price)
		terms.Maintenance = own.Maintenance
	}
	return terms
}

// checkMargin holds what an order of a perpetual opens to the caps on leverage.
func (s State) checkMargin(p proposal) *Refusal {
	if s.Market != Perps || p.opens.IsZero() {
		return nil
	}
	held, terms, quote, coin := s.Positions[p.Symbol], p.MarginTerms, p.data.Quote, p.Symbol.Coin()
	switch {
	case quote.Mark.IsZero() || quote.Tiers == nil && s.Replay == nil:
		return Refuse(NoQuote, "The mark or the margin tiers of %s cannot be had from its venue, so nothing "+
			"can be opened. Try again shortly; closing still works.", p.Symbol)
	case terms.IsZero():
		return Refuse(PositionTooLarge, "The position would be larger than %s allows in %s. Send a smaller order.",
			quote.Source, coin)
	case p.addsAtOtherLeverage(held):
		return Refuse(InvalidOrder, "The %s %s has a leverage of %s, and cannot be added to at %s. "+
			"Leave leverage out, or close the position first.", coin, held.Direction(), held.Leverage, p.Leverage)
	case terms.Leverage.Above(p.Terms.MaxLeverage):
		return Refuse(LeverageTooHigh, "A leverage of %s is above the owner's limit of %s.",
			terms.Leverage, p.Terms.MaxLeverage)
	case terms.Leverage.Above(terms.MaxLeverage):
		return Refuse(LeverageTooHigh, "A leverage of %s is above the %s that %s allows for that size in %s.",
			terms.Leverage, terms.MaxLeverage, quote.Source, coin)
	}
	mark := quote.Mark
	if p.rests {
		mark = p.price
	}
	// A trade that the book cut short is refused for that, and shows no position that the order could leave.
	if left := s.stanceAfter(p.Order, p.trade); left.IsLiquidatedAt(mark) && !p.trade.Quantity.Below(p.quantity) {
		return Refuse(InvalidOrder, "The position would be liquidated at once: its liquidation price would be %s, "+
			"with the mark at %s. Use less leverage.", left.LiquidationPrice.Price(), mark.Price())
	}
	return nil
}

func (r Request) addsAtOtherLeverage(held Position) bool {
	adds := !held.Quantity.IsZero() && !held.isClosedBy(r.Side)
	return adds && !r.Leverage.IsZero() && !r.Leverage.Equal(held.Leverage)
}

func (s State) stanceAfter(o Order, trade Trade) Stance {
	booked, _ := s.book(o, trade, money.Zero) // What cannot be booked leaves nothing.
	return booked.position.Stance()
}

// WouldLeave is the position that a waiting order of a perpetual would leave, if it filled now at its own price.
// It is zero for one that would be cancelled for its leverage.
func (s State) WouldLeave(r Resting) Stance {
	if r.addsAtOtherLeverage(s.Positions[r.Symbol]) {
		return Stance{}
	}
	return s.stanceAfter(r.Order, currentRules.expectedTrade(r.Order, s.SizeNow(r)))
}

// whyNotOpen says why a waiting order of a perpetual may not open what its trade now would, or is
// empty. The position has changed since the order was admitted, and may have been all that it was to close.
func (s State) whyNotOpen(r Resting, trade Trade, m moment) string {
	opens, held, terms := s.opening(r.Request, trade.Quantity), s.Positions[r.Symbol], r.MarginTerms
	switch {
	case s.Market != Perps || opens.IsZero():
		return ""
	case s.IsTripped(m.time):
		return "it would open a position while the kill switch is on"
	case r.addsAtOtherLeverage(held):
		return fmt.Sprintf("it would add at a leverage of %s to a position that has %s", r.Leverage, held.Leverage)
	case terms.IsZero() || r.leverageOn(held).Above(terms.MaxLeverage):
		return fmt.Sprintf("it would open a position at a leverage of %s, which was not allowed", r.leverageOn(held))
	case !opens.Above(r.Opens):
		return ""
	}
	p := proposal{Order: r.Order, price: r.OwnPrice(), quantity: trade.Quantity, opens: opens}
	others := s.without(r.ID)
	broken := cmp.Or(others.checkAllowed(p.sized(), r.Terms), others.checkSize(p, r.OwnPrice()))
	if broken != nil {
		return fmt.Sprintf("it would now open %s %s, which the owner's limits do not allow (%s)",
			opens.Grouped(), r.Symbol.Coin(), broken.Code)
	}
	return ""
}
