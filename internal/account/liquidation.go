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

// marksAt returns the marks that go with the points path[first] to path[last] of a path through the candle.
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

// Earlier is what a position remembers of the time before it last grew. The candle of that minute is
// published only afterwards, and a crash in it must still liquidate the position.
type Earlier struct {
	// From is when the position opened or last paid funding.
	From time.Time `json:"from"`
	// Furthest is the liquidation price furthest from the market that it has had since.
	Furthest money.Amount `json:"furthest"`
}

// earlierAfter returns what a position that has just grown out of another remembers.
func (p Position) earlierAfter(was Position) Earlier {
	if was.Quantity.IsZero() || was.Short != p.Short {
		return Earlier{}
	}
	earlier := was.Earlier
	if earlier.From.IsZero() {
		earlier = Earlier{was.Since, was.LiquidationPrice()}
	}
	if now := p.Stance(); !now.IsLiquidatedAt(earlier.Furthest) {
		earlier.Furthest = now.LiquidationPrice
	}
	return earlier
}

// A hazard is what it takes to liquidate one position. The zero hazard is that of no position.
type hazard struct {
	Stance
	// from is the earliest that a candle may have opened to count.
	from time.Time
	// A candle that opened before the position last grew has to reach the furthest of its liquidation
	// prices. Only then is it certain to have liquidated, whenever in the minute the mark got there.
	grew     time.Time
	furthest money.Amount
}

func (s *State) hazardOf(symbol Symbol) hazard {
	if s.Market != Perps {
		return hazard{}
	}
	held := s.Positions[symbol]
	switch {
	case s.Replay != nil:
		// Its price was the last close, so all of the candle under way came after.
		return hazard{Stance: held.Stance(), from: held.Since.Add(time.Millisecond - s.Replay.Interval())}
	case held.Earlier.From.IsZero():
		return hazard{Stance: held.Stance(), from: held.Since}
	}
	return hazard{held.Stance(), held.Earlier.From, held.Since, held.Earlier.Furthest}
}

// stanceIn returns the position with the liquidation price that holds in a candle.
func (h *hazard) stanceIn(candle *Candle) Stance {
	stance := h.Stance
	if candle.Time.Before(h.grew) {
		stance.LiquidationPrice = h.furthest
	}
	return stance
}

func (s Stance) isInRangeOf(candle *Candle) bool {
	if s.IsZero() {
		return false
	}
	marks := candle.marks()
	return s.IsLiquidatedAt(marks.Low) || s.IsLiquidatedAt(marks.High)
}

// strikesIn reports whether a candle liquidates the position, unless an order closes that first.
func (h *hazard) strikesIn(candle *Candle) bool {
	return h.stanceIn(candle).isInRangeOf(candle) && !candle.Time.Before(h.from)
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
