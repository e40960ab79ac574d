package account

import (
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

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
	MarketData
	Trade
	Fee      money.Amount `json:"fee"`
	Realized money.Amount `json:"realized_pnl"`
	// Cash is the balance after the fill.
	Cash money.Amount `json:"cash"`
	// Closes is the part of a perpetual's quantity that closed a position, and Leaves the position afterwards.
	Closes money.Amount `json:"closes,omitzero"`
	Leaves Stance       `json:"leaves,omitzero"`
}

// Opens is the part of the quantity that opened a position or added to one.
func (f Filled) Opens() money.Amount {
	if f.Order.OnlyCloses() {
		return money.Zero
	}
	return f.Quantity.Sub(f.Closes)
}

// OpeningFee is the part of the fee that was paid for what the fill Opens.
func (f Filled) OpeningFee() money.Amount {
	if f.Order.OnlyCloses() {
		return money.Zero
	}
	return currentRules.fee(f.Order, Trade{f.Opens(), f.Price, f.Notional.Sub(f.Closes.Mul(f.Price))})
}

// PricedFrom is that of the MarketData, but "mark" or "mark_candle" for a liquidation that was found on those.
func (f Filled) PricedFrom() string {
	switch {
	case f.Order.Liquidation && f.Candle == nil:
		return "mark"
	case f.Order.Liquidation && f.Candle.Mark != nil:
		return "mark_candle"
	}
	return f.MarketData.PricedFrom()
}

// MarketData is what priced a fill: a quote or a candle. A walk of
// the book adds the levels that it took and the pair's rules to the quote.
type MarketData struct {
	Quote     *Quote         `json:"quote,omitempty"`
	Levels    []Level        `json:"levels,omitempty"`
	PairRules PairRules      `json:"pair_rules,omitzero"`
	Candle    *SourcedCandle `json:"candle,omitempty"`
}

// PricedFrom is "quote", "book" or "candle".
func (m MarketData) PricedFrom() string {
	switch {
	case m.Candle != nil:
		return "candle"
	case m.Levels != nil:
		return "book"
	}
	return "quote"
}

// Origin says who gave the price.
func (m MarketData) Origin() Origin {
	if m.Candle != nil {
		return m.Candle.Origin
	}
	return m.Quote.Origin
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
	booked, err := s.book(f.Order, f.Trade, f.Fee)
	if err != nil {
		return err
	}
	if (f.Quote == nil) == (f.Candle == nil) {
		return errors.New("it needs one quote or one candle")
	}
	if !s.close(f.Order.ID) {
		if err := s.takeOrder(f.Order, f.Quantity); err != nil {
			return err
		}
	}

	symbol, position := f.Order.Symbol, booked.position
	s.noteFlow(symbol, f.Time, booked.cashFlow, position.Quantity.Sub(s.Positions[symbol].Quantity))
	position.noteFill(f, s.Positions[symbol])
	s.Positions[symbol] = position
	if position.Quantity.IsZero() {
		delete(s.Positions, symbol)
	}
	s.Cash, s.Realized, s.Fees = s.Cash.Add(booked.cashFlow), s.Realized.Add(booked.realized), s.Fees.Add(f.Fee)
	s.count(f)
	if left := position.Stance(); !f.Leaves.equal(left) {
		return fmt.Errorf("the position that it leaves is recorded as %v but works out to %v", f.Leaves, left)
	}
	return errors.Join(agree("cash", f.Cash, s.Cash), agree("realized_pnl", f.Realized, booked.realized),
		agree("closes", f.Closes, booked.closes))
}

// noteFill keeps what a position remembers of a fill. A perpetual stays with the venue that opened it.
func (p *Position) noteFill(f Filled, was Position) {
	market := f.Order.Symbol.Market()
	p.Price = f.Price
	if market != Perps || p.Source == "" {
		p.Source = f.Origin().Source
	}
	grew := market == Perps && f.Opens().IsPositive()
	if grew {
		p.Earlier = p.earlierAfter(was)
	}
	if market == Stocks && !p.Quantity.IsZero() {
		p.Carried = was.carriedTo(f.Time)
	}
	if grew || market == Stocks {
		p.Since = latest(p.Since, f.Time)
	}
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
	if f.Time.After(s.LastFill) {
		s.LastFill = f.Time
	}
	s.RecentFills = append(s.RecentFills[max(0, len(s.RecentFills)-recentFillCount+1):], s.Seq)
	if origin := f.Origin(); origin.Unofficial {
		s.UnofficialHost = origin.Host
	}
}

// takeOrder counts a new order of some quantity, which must have the next id.
func (s *State) takeOrder(o Order, quantity money.Amount) error {
	if o.Symbol.Market() != s.Market {
		return fmt.Errorf("it trades %s on a %s account", o.Symbol, s.Market)
	}
	s.LastOrderID++
	if o.ID != s.LastOrderID {
		return fmt.Errorf("it is about order %d, which is neither open nor the next, %d", o.ID, s.LastOrderID)
	}
	s.countOrder(o, quantity)
	return nil
}

// complete works out the figures that follow from a fill's trade.
func (s State) complete(f Filled) Filled {
	f.Rules, f.Fee = s.oldestRules(f), s.fee(f.Order, f.Trade)
	booked, _ := s.book(f.Order, f.Trade, f.Fee) // Applying the fill meets the same error.
	f.Cash, f.Realized = s.Cash.Add(booked.cashFlow), booked.realized
	f.Closes, f.Leaves = booked.closes, booked.position.Stance()
	return f
}
