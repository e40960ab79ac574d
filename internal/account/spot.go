package account

import (
	"fmt"

	"attest/internal/money"
)

// USDT is the currency of the spot market.
const USDT Currency = "USDT"

// spot is the mechanics of owning coins: a buy pays in full, and only what is
// held can be sold. Stored fills are booked by it again, so its sums never change.
type spot struct{}

func (spot) currency() Currency { return USDT }

func (spot) wording() Wording {
	return Wording{Adding: "buys", Reducing: "sells", Counted: "buy orders", Asset: "coin", Units: "coins"}
}

func (spot) increasesExposure(_ Position, r Request) bool { return r.Side == Buy }

func (spot) checkPosition(held Position, r Request, quantity money.Amount) *Refusal {
	switch {
	case r.Side == Buy:
		return nil
	case held.Quantity.IsZero():
		return Refuse(InsufficientPosition, "The account holds no %s, and short selling is not possible. "+
			"Check the portfolio for what can be sold. %s", r.Symbol.Coin(), HowToGetPerps)
	case quantity.Above(held.Quantity):
		return Refuse(InsufficientPosition, "The order would sell %s %s, but the account holds %s. "+
			`Sell no more than that, or send quantity "all".`,
			quantity.Grouped(), r.Symbol.Coin(), held.Quantity.Grouped())
	}
	return nil
}

func (spot) charge(_ Position, o Order, trade Trade) money.Amount { return currentRules.fee(o, trade) }

func (spot) reserve(_ Position, o Order, trade Trade, fee money.Amount) money.Amount {
	if o.Side == Sell {
		return money.Zero
	}
	return trade.Notional.Add(fee)
}

func (spot) book(held Position, o Order, trade Trade, fee money.Amount) (booking, error) {
	oversells := o.Side != Buy && trade.Quantity.Above(held.Quantity)
	if oversells || !trade.Quantity.IsPositive() {
		return booking{}, fmt.Errorf("it trades %s %s while %s is held", trade.Quantity, o.Symbol, held.Quantity)
	}
	if o.Side == Buy {
		paid := trade.Notional.Add(fee)
		held.Quantity, held.Cost = held.Quantity.Add(trade.Quantity), held.Cost.Add(paid)
		return booking{position: held, cashFlow: paid.Neg()}, nil
	}
	released, received := held.shareOf(held.Cost, trade.Quantity), trade.Notional.Sub(fee)
	held.Quantity, held.Cost = held.Quantity.Sub(trade.Quantity), held.Cost.Sub(released)
	return booking{position: held, cashFlow: received, realized: received.Sub(released)}, nil
}

// mark is the bid, which is what a sale would get.
func (spot) mark(q Quote) money.Amount { return q.Bid }

func (spot) value(held Position, mark money.Amount) money.Amount { return held.Quantity.Mul(mark) }

func (spot) stake(held Position) money.Amount { return held.Cost }
