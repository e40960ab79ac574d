package account

import (
	"slices"

	"attest/internal/money"
)

// A Path is prices that the market passed through, in order. It goes straight from each to the next.
type Path []money.Amount

// paths returns the ways that the price may have gone from the open to the close:
// by the low first, or by the high. An extreme that equals the open or the close is
// visited there, which leaves one way.
func (c *Candle) paths() []Path {
	lowFirst := slices.CompactFunc(Path{c.Open, c.Low, c.High, c.Close}, money.Amount.Equal)
	highFirst := slices.CompactFunc(Path{c.Open, c.High, c.Low, c.Close}, money.Amount.Equal)
	switch {
	case c.Low.Equal(c.Open) || c.High.Equal(c.Close):
		return []Path{lowFirst}
	case c.High.Equal(c.Open) || c.Low.Equal(c.Close):
		return []Path{highFirst}
	}
	return []Path{lowFirst, highFirst}
}

// asCandle sums up a path, which must not be empty.
func (p Path) asCandle() *Candle {
	return &Candle{
		Open: p[0], Close: p[len(p)-1],
		Low: slices.MinFunc(p, money.Amount.Cmp), High: slices.MaxFunc(p, money.Amount.Cmp),
	}
}

// from returns what is left of a path at a price on the way to its point next.
func (p Path) from(price money.Amount, next int) Path {
	return slices.CompactFunc(append(Path{price}, p[next:]...), money.Amount.Equal)
}

// isRestOf reports whether a path is what is left, at some price, of one through a candle.
func (p Path) isRestOf(candle *Candle) bool {
	for _, whole := range candle.paths() {
		for next := range whole {
			leg := whole[max(0, next-1) : next+1].asCandle()
			onLeg := len(p) > 0 && !p[0].Below(leg.Low) && !p[0].Above(leg.High)
			if onLeg && slices.EqualFunc(p, whole.from(p[0], next), money.Amount.Equal) {
				return true
			}
		}
	}
	return false
}

// PartOf returns as much of a candle as came after the order was placed or moved.
func (r *Resting) PartOf(candle *Candle) *Candle {
	if len(r.RestOfCandle) == 0 || !candle.Time.Equal(r.From) {
		return candle
	}
	part := r.RestOfCandle.asCandle()
	// The exits of a buy that filled at a session's open meet that open too.
	part.OpensSession = candle.OpensSession &&
		part.Open.Equal(candle.Open) && part.Low.Equal(candle.Low) && part.High.Equal(candle.High)
	return part
}
