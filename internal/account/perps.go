package account

import (
	"errors"
	"fmt"

	"attest/internal/money"
)

// perps is the mechanics of perpetual futures: one net position in each contract, with a
// margin of its own. Stored fills are booked by it again, so its sums never change.
type perps struct{}

func (perps) currency() Currency { return USDT }

func (perps) wording() Wording {
	return Wording{
		Adding: "orders that open or add to a position", Reducing: "orders that only close", Counted: "entry orders",
		Asset: "coin", Units: "coins",
	}
}

func (perps) increasesExposure(held Position, r Request) bool {
	return !r.OnlyCloses() && (!held.isClosedBy(r.Side) || r.Quantity.Above(held.Quantity))
}

func (perps) checkPosition(held Position, r Request, _ money.Amount) *Refusal {
	coin := r.Symbol.Coin()
	switch {
	case r.AllCash && held.isClosedBy(r.Side):
		return Refuse(InvalidOrder, `notional "all" opens a position with the free cash, but the account is %s %s. `+
			`To close that, send quantity "all".`, held.Direction(), coin)
	case !r.OnlyCloses() || held.isClosedBy(r.Side):
		return nil
	case held.Quantity.IsZero():
		return Refuse(InsufficientPosition, "The account has no position in %s, and this order can only close one. "+
			"To open one, give a quantity or a notional, without reduce_only.", coin)
	}
	return Refuse(InsufficientPosition, "The account is %s %s %s, which a %s would add to, and this order can only "+
		`close. To close the position, send side "%s".`,
		held.Direction(), held.Quantity.Grouped(), coin, r.Side, held.ClosingSide())
}

// charge cuts the fee of a close to what the close returns, so that it loses no more than its margin.
func (perps) charge(held Position, o Order, trade Trade) money.Amount {
	closing, opening := held.divide(o.Side, trade)
	_, returned := held.reducedBy(closing)
	return money.Min(currentRules.fee(o, closing), returned).Add(currentRules.fee(o, opening))
}

// reserve is zero for a trade that returns more than it takes.
func (m perps) reserve(held Position, o Order, trade Trade, fee money.Amount) money.Amount {
	booked, _ := m.book(held, o, trade, fee) // A trade that cannot be booked is refused for that.
	return money.Max(money.Zero, booked.cashFlow.Neg())
}

func (perps) book(held Position, o Order, trade Trade, fee money.Amount) (booking, error) {
	closing, opening := held.divide(o.Side, trade)
	if !trade.Quantity.IsPositive() || o.OnlyCloses() && !opening.Quantity.IsZero() {
		return booking{}, fmt.Errorf("it %ss %s %s against a %s of %s",
			o.Side, trade.Quantity, o.Symbol, held.Direction(), held.Quantity)
	}
	if !o.hasSoundMargin() {
		return booking{}, errors.New("its leverage or its maintenance is malformed")
	}
	position, returned := held.reducedBy(closing)
	if o.Liquidation {
		returned = money.Zero
	}
	b := booking{closes: closing.Quantity, cashFlow: returned.Sub(fee)}
	if opening.Quantity.IsPositive() {
		leverage := o.leverageOn(held)
		margin := opening.Notional.DivDown(leverage, ratioDecimals)
		position.Short, position.Leverage = o.Side == Sell, leverage
		position.Quantity, position.Cost = position.Quantity.Add(opening.Quantity), position.Cost.Add(opening.Notional)
		position.Margin, b.cashFlow = position.Margin.Add(margin), b.cashFlow.Sub(margin)
		// A waiting order's tier is that of its placing, and the position may have outgrown it.
		if tier := o.MarginTerms.Maintenance; !tier.Rate.Below(position.Maintenance.Rate) {
			position.Maintenance = tier
		}
	}
	// What leaves the cash and does not reach the margin is lost, and the other way round.
	b.position, b.realized = position, b.cashFlow.Add(position.Margin).Sub(held.Margin)
	return b, nil
}

// divide returns the part of a trade that closes the position, and the part that opens or adds.
func (p Position) divide(side Side, trade Trade) (closing, opening Trade) {
	switch {
	case !p.isClosedBy(side):
		return Trade{}, trade
	case !trade.Quantity.Above(p.Quantity):
		return trade, Trade{}
	}
	closing = tradeAt(p.Quantity, trade.Price)
	if !trade.Quantity.Mul(trade.Price).Equal(trade.Notional) {
		// A book's average price is rounded, and at that the close could take more than the whole notional.
		closing.Notional = trade.Notional.Mul(p.Quantity).DivDown(trade.Quantity, ratioDecimals)
	}
	return closing, Trade{trade.Quantity.Sub(p.Quantity), trade.Price, trade.Notional.Sub(closing.Notional)}
}

// reducedBy returns what a close leaves of the position, and the cash that it returns before its fee.
func (p Position) reducedBy(closing Trade) (left Position, returned money.Amount) {
	if closing.Quantity.IsZero() {
		return p, money.Zero
	}
	cost, margin := p.shareOf(p.Cost, closing.Quantity), p.shareOf(p.Margin, closing.Quantity)
	returned = money.Max(money.Zero, margin.Add(p.signed(closing.Notional.Sub(cost))))
	if closing.Quantity.Equal(p.Quantity) {
		return Position{}, returned
	}
	left = p
	left.Quantity, left.Cost, left.Margin = p.Quantity.Sub(closing.Quantity), p.Cost.Sub(cost), p.Margin.Sub(margin)
	left.Maintenance.Deduction = p.Maintenance.Deduction.Sub(p.shareOf(p.Maintenance.Deduction, closing.Quantity))
	return left, returned
}

func (perps) mark(q Quote) money.Amount { return q.Mark }

// value stops at zero, since the loss stops at the margin even while a liquidation is yet to be found.
func (perps) value(held Position, mark money.Amount) money.Amount {
	return money.Max(money.Zero, held.Margin.Add(held.signed(held.Quantity.Mul(mark).Sub(held.Cost))))
}

func (perps) stake(held Position) money.Amount { return held.Margin }
