package account

import (
	"slices"
	"time"

	"attest/internal/money"
)

// LiquidationPrice is the mark at which a perpetual's position is worth just its maintenance.
// It is 0 for a long that no price can liquidate.
func (p Position) LiquidationPrice() money.Amount {
	one, m := money.Int(1), p.Maintenance
	atStake := p.Cost.Sub(p.signed(p.Margin.Add(m.Deduction)))
	return money.Max(money.Zero, atStake.DivNearest(p.Quantity.Mul(one.Sub(p.signed(m.Rate))), ratioDecimals))
}

// marks returns how the mark moved during a candle. Without a record of its own, it is the price.
func (c *Candle) marks() MarkCandle {
	if c.Mark != nil {
		return *c.Mark
	}
	return MarkCandle{c.Open, c.High, c.Low, c.Close}
}

// marksAt returns the marks that go with some points of a path through the candle, from the first of them on.
func (c *Candle) marksAt(path Path, first, last int) (prices []money.Amount) {
	marks := c.marks()
	if first == 0 {
		prices = append(prices, marks.Open)
	}
	if slices.ContainsFunc(path[first:last+1], c.Low.Equal) {
		prices = append(prices, marks.Low)
	}
	if slices.ContainsFunc(path[first:last+1], c.High.Equal) {
		prices = append(prices, marks.High)
	}
	if last == len(path)-1 {
		prices = append(prices, marks.Close)
	}
	return prices
}

// A hazard is what it takes to liquidate one position. The zero hazard is that of no position.
type hazard struct {
	Stance
	// from is the earliest that a candle may have opened to count.
	from time.Time
}

func (s *State) hazardOf(symbol Symbol) hazard {
	if s.Market != Perps {
		return hazard{}
	}
	held := s.Positions[symbol]
	if s.Replay != nil {
		// Its price was the last close, so all of the candle under way came after.
		return hazard{held.Stance(), held.Since.Add(time.Millisecond - s.Replay.Interval())}
	}
	return hazard{held.Stance(), held.Since}
}

func (h *hazard) isInRangeOf(candle *Candle) bool {
	if h.IsZero() {
		return false
	}
	marks := candle.marks()
	return h.IsLiquidatedAt(marks.Low) || h.IsLiquidatedAt(marks.High)
}

func (h *hazard) strikesIn(candle *Candle) bool {
	return h.isInRangeOf(candle) && !candle.Time.Before(h.from)
}

// liquidation is the fill that takes a position's margin.
func (s State) liquidation(symbol Symbol, data MarketData, at time.Time) Filled {
	held := s.Positions[symbol]
	closing := Request{Symbol: symbol, Side: held.ClosingSide(), All: true, ReduceOnly: true}
	return Filled{
		Order: Order{ID: s.LastOrderID + 1, Request: closing, Placed: at, Liquidation: true},
		Time:  at, MarketData: data, Trade: tradeAt(held.Quantity, held.LiquidationPrice()),
	}
}

func (d *draft) liquidate(symbol Symbol, data MarketData, m moment) {
	// The day has to start with the position still there, or its loss would not count.
	d.measure(m, true)
	d.fill(d.liquidation(symbol, data, d.fillTime(symbol, data, m.time)), nil)
}

// isLiquidatedBy reports whether a live mark has reached a position's liquidation price. One that
// nothing confirms has not: its candle will tell.
func (s State) isLiquidatedBy(symbol Symbol, quote Quote) bool {
	held := s.Positions[symbol]
	return quote.Mark.IsPositive() && quote.Warning == "" && quote.Source == held.Source &&
		held.Stance().IsLiquidatedAt(quote.Mark)
}
