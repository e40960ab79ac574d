package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// RulesVersion is stored with each fill. A change to the arithmetic gets a new
// number, so that old fills can still be worked out again.
const RulesVersion = 1

// QuantityDecimals is the scale that quantities are rounded down to.
const QuantityDecimals = 8

const (
	ratioDecimals   = 18
	recentFillCount = 5
)

// Filled is a trade, with everything needed to work it out again.
type Filled struct {
	Order Order     `json:"order"`
	Rules int       `json:"rules"`
	Time  time.Time `json:"time"`
	Quote Quote     `json:"quote"`
	Trade
	Fee      money.Amount `json:"fee"`
	Realized money.Amount `json:"realized_pnl"`
	// Cash is the balance after the fill.
	Cash money.Amount `json:"cash"`
}

// A Trade is how much changes hands, and at what price.
type Trade struct {
	Quantity money.Amount `json:"quantity"`
	Price    money.Amount `json:"price"`
	Notional money.Amount `json:"notional"`
}

// Kind implements Event.
func (Filled) Kind() string { return "filled" }

// Standing implements OrderEvent.
func (f Filled) Standing() (Order, Status) { return f.Order, StatusFilled }

func (f Filled) apply(s *State) error {
	symbol := f.Order.Symbol
	held := s.Positions[symbol].Quantity
	if !f.Quantity.IsPositive() || f.Order.Side != Buy && f.Quantity.Above(held) {
		return fmt.Errorf("it trades %s %s while %s is held", f.Quantity, symbol, held)
	}
	position, cash, realized := s.after(f)
	position.Source, position.Price = f.Quote.Source, f.Price
	s.Positions[symbol] = position
	if position.Quantity.IsZero() {
		delete(s.Positions, symbol)
	}
	s.Cash, s.Realized, s.Fees = cash, s.Realized.Add(realized), s.Fees.Add(f.Fee)
	traded := s.Traded[symbol]
	if f.Order.Side == Buy {
		s.Buys, traded.Buy = s.Buys+1, s.Seq
	} else {
		s.Sells, traded.Sell = s.Sells+1, s.Seq
	}
	s.Traded[symbol] = traded

	s.MovedSeq, s.LastOrderID = s.Seq, max(s.LastOrderID, f.Order.ID)
	s.RecentFills = append(s.RecentFills[max(0, len(s.RecentFills)-recentFillCount+1):], s.Seq)
	if f.Quote.Unofficial {
		s.UnofficialHost = f.Quote.Host
	}
	return errors.Join(agree("cash", f.Cash, cash), agree("realized_pnl", f.Realized, realized))
}

// after is the bookkeeping of a fill: the position and cash that it leaves, and
// the P&L that it realizes.
func (s State) after(f Filled) (position Position, cash, realized money.Amount) {
	position = s.Positions[f.Order.Symbol]
	if f.Order.Side == Buy {
		paid := f.Notional.Add(f.Fee)
		position.Quantity, position.Cost = position.Quantity.Add(f.Quantity), position.Cost.Add(paid)
		return position, s.Cash.Sub(paid), money.Zero
	}
	released := position.Cost
	if f.Quantity.Below(position.Quantity) {
		released = position.Cost.Mul(f.Quantity).DivDown(position.Quantity, ratioDecimals)
	}
	received := f.Notional.Sub(f.Fee)
	position.Quantity, position.Cost = position.Quantity.Sub(f.Quantity), position.Cost.Sub(released)
	return position, s.Cash.Add(received), received.Sub(released)
}

// complete works out the figures that follow from a fill's trade.
func (s State) complete(f Filled) Filled {
	f.Rules = RulesVersion
	f.Fee = bps(f.Notional, f.Order.Terms.FeeBps)
	_, f.Cash, f.Realized = s.after(f)
	return f
}

// size is the quantity that a request asks for at a price.
func (s State) size(r Request, price money.Amount) money.Amount {
	switch {
	case r.All:
		return s.Positions[r.Symbol].Quantity
	case r.Notional.IsZero():
		return r.Quantity
	}
	return r.Notional.DivDown(price, QuantityDecimals)
}

// slipped moves a price against the order, but never past its limit.
func (o Order) slipped(price money.Amount) money.Amount {
	slippage := bps(price, o.Terms.SlippageBps)
	if o.Side == Sell {
		slippage = slippage.Neg()
	}
	if price = price.Add(slippage); o.allows(price) {
		return price
	}
	return o.LimitPrice
}

// allows reports whether the request's limit, if it has one, permits a price.
func (r Request) allows(price money.Amount) bool {
	return r.LimitPrice.IsZero() || !r.Side.worse(price, r.LimitPrice)
}

// worse reports whether trading at a is worse than trading at b.
func (side Side) worse(a, b money.Amount) bool {
	if side == Buy {
		return a.Above(b)
	}
	return a.Below(b)
}

// Touch is the price that an order meets: the ask for a buy, the bid for a sell.
func (q Quote) Touch(side Side) money.Amount {
	if side == Buy {
		return q.Ask
	}
	return q.Bid
}

func tradeAt(quantity, price money.Amount) Trade {
	return Trade{Quantity: quantity, Price: price, Notional: quantity.Mul(price)}
}

func bps(amount, basisPoints money.Amount) money.Amount { return amount.Mul(basisPoints).Shift(-4) }
