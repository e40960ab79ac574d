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
	Basis
	Trade
	Fee      money.Amount `json:"fee"`
	Realized money.Amount `json:"realized_pnl"`
	// Cash is the balance after the fill.
	Cash money.Amount `json:"cash"`
}

// A Basis is the market data that priced a fill: a quote or a candle. A walk of
// the book adds the levels that it took and the pair's rules to the quote.
type Basis struct {
	Quote     *Quote         `json:"quote,omitempty"`
	Levels    []Level        `json:"levels,omitempty"`
	PairRules PairRules      `json:"pair_rules,omitzero"`
	Candle    *SourcedCandle `json:"candle,omitempty"`
}

// A SourcedCandle is a candle and who gave it.
type SourcedCandle struct {
	Candle
	Origin
}

// PricedFrom is "quote", "book" or "candle".
func (b Basis) PricedFrom() string {
	switch {
	case b.Candle != nil:
		return "candle"
	case b.Levels != nil:
		return "book"
	}
	return "quote"
}

// Origin says who gave the price.
func (b Basis) Origin() Origin {
	if b.Candle != nil {
		return b.Candle.Origin
	}
	return b.Quote.Origin
}

// A Trade is how much changes hands, and at what price.
type Trade struct {
	Quantity money.Amount `json:"quantity"`
	Price    money.Amount `json:"price"`
	Notional money.Amount `json:"notional"`
}

func tradeAt(quantity, price money.Amount) Trade {
	return Trade{Quantity: quantity, Price: price, Notional: quantity.Mul(price)}
}

// Kind implements Event.
func (Filled) Kind() string { return "filled" }

// Standing implements OrderEvent.
func (f Filled) Standing() (Order, Status) { return f.Order, StatusFilled }

func (f Filled) apply(s *State) error {
	symbol := f.Order.Symbol
	if held := s.Positions[symbol].Quantity; !f.Quantity.IsPositive() || f.Order.Side != Buy && f.Quantity.Above(held) {
		return fmt.Errorf("it trades %s %s while %s is held", f.Quantity, symbol, held)
	}
	if (f.Quote == nil) == (f.Candle == nil) {
		return errors.New("it needs one quote or one candle")
	}
	if !s.close(f.Order.ID) {
		if err := s.takeOrderID(f.Order.ID); err != nil {
			return err
		}
	}

	position, cash, realized := s.after(f)
	position.Source, position.Price = f.Origin().Source, f.Price
	s.Positions[symbol] = position
	if position.Quantity.IsZero() {
		delete(s.Positions, symbol)
	}
	s.Cash, s.Realized, s.Fees = cash, s.Realized.Add(realized), s.Fees.Add(f.Fee)
	s.count(f)
	return errors.Join(agree("cash", f.Cash, cash), agree("realized_pnl", f.Realized, realized))
}

// count keeps what the state remembers of a fill besides its money.
func (s *State) count(f Filled) {
	traded := s.Traded[f.Order.Symbol]
	if f.Order.Side == Buy {
		s.Buys, traded.Buy = s.Buys+1, s.Seq
	} else {
		s.Sells, traded.Sell = s.Sells+1, s.Seq
	}
	if f.Candle == nil {
		traded.Live = f.Time
	}
	s.Traded[f.Order.Symbol] = traded
	s.MovedSeq = s.Seq
	s.RecentFills = append(s.RecentFills[max(0, len(s.RecentFills)-recentFillCount+1):], s.Seq)
	if origin := f.Origin(); origin.Unofficial {
		s.UnofficialHost = origin.Host
	}
}

func (s *State) takeOrderID(id int64) error {
	s.LastOrderID++
	if id != s.LastOrderID {
		return fmt.Errorf("it is about order %d, which is neither open nor the next, %d", id, s.LastOrderID)
	}
	return nil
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

// cost is what a buy takes from cash.
func (o Order) cost(trade Trade) money.Amount {
	return trade.Notional.Add(bps(trade.Notional, o.Terms.FeeBps))
}

func bps(amount, basisPoints money.Amount) money.Amount { return amount.Mul(basisPoints).Shift(-4) }
