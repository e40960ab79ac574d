package report

import (
	"math"
	"slices"

	"attest/internal/account"
)

// Sizes are in basis points of equity. One between these two is dust
// if it is under a tenth of the account's largest.
const (
	alwaysDust = 5
	neverDust  = 100
)

// A changeCounter counts changes of position: the moments whose fills, taken together,
// moved more than dust. A buy and a sell of one coin in the same moment cancel out.
type changeCounter struct {
	moment int64
	// moves are the net shares of equity that the moment has put into each coin.
	moves []move
	// bySize counts the earlier moments. Its last entry has all that are never dust.
	bySize  [neverDust + 1]int64
	largest int
}

type move struct {
	symbol account.Symbol
	share  float64
}

func (c *changeCounter) add(moment int64, symbol account.Symbol, share float64) {
	if moment > c.moment {
		c.endMoment()
		c.moment = moment
	}
	if i := slices.IndexFunc(c.moves, func(m move) bool { return m.symbol == symbol }); i >= 0 {
		c.moves[i].share += share
	} else {
		c.moves = append(c.moves, move{symbol, share})
	}
}

func (c *changeCounter) endMoment() {
	var moved float64
	for _, m := range c.moves {
		moved += math.Abs(m.share)
	}
	size := int(math.Round(min(moved, 1) * 10_000))
	c.bySize[min(size, neverDust)]++
	c.largest, c.moves = max(c.largest, size), c.moves[:0]
}

func (c *changeCounter) count() (changes int64) {
	c.endMoment()
	for _, moments := range c.bySize[min(max(alwaysDust, c.largest/10), neverDust):] {
		changes += moments
	}
	return changes
}
