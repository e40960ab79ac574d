package model

import (
	"math/big"
	"slices"
)

// A Level is a price in an order book, with the quantity on offer at it.
type Level struct{ Price, Quantity *big.Rat }

// Rules are a pair's steps and minimums. A nil one does not apply.
type Rules struct{ Tick, Lot, MinQuantity, MinNotional *big.Rat }

// stepDown rounds down to a multiple of a step.
func stepDown(n, step *big.Rat) *big.Rat {
	if step == nil {
		return n
	}
	return mul(roundDown(div(n, step), 0), step)
}

func (r Rules) offTick(prices ...*big.Rat) bool {
	return slices.ContainsFunc(prices, func(n *big.Rat) bool { return n != nil && !equal(stepDown(n, r.Tick), n) })
}

func (r Rules) tooSmall(quantity, price *big.Rat) bool {
	return quantity.Sign() == 0 || r.MinQuantity != nil && above(r.MinQuantity, quantity) ||
		r.MinNotional != nil && above(r.MinNotional, mul(quantity, price))
}

// within returns the levels that an order may take, best first.
func (q Quote) within(o Order) []Level {
	levels := q.Asks
	if o.Side == Sell {
		levels = q.Bids
	}
	return slices.DeleteFunc(slices.Clone(levels), func(level Level) bool { return o.pastLimit(level.Price) })
}

// depth is the most that an order can take from the book.
func (q Quote) depth(o Order) *big.Rat {
	sum := whole(0)
	for _, level := range q.within(o) {
		sum = add(sum, level.Quantity)
	}
	return sum
}

// walk returns what a quantity comes to in the book, or nil if the book holds too little.
func (q Quote) walk(o Order, quantity *big.Rat) *big.Rat {
	sum := whole(0)
	for _, level := range q.within(o) {
		taken := least(quantity, level.Quantity)
		sum, quantity = add(sum, mul(taken, level.Price)), sub(quantity, taken)
		if quantity.Sign() == 0 {
			return sum
		}
	}
	return nil
}

// buyable returns the quantity that a sum buys, as if the last level had no end.
func (q Quote) buyable(o Order, sum *big.Rat) *big.Rat {
	levels, quantity := q.within(o), whole(0)
	last := len(levels) - 1
	for _, level := range levels[:last] {
		taken := least(div(sum, level.Price), level.Quantity)
		quantity, sum = add(quantity, taken), sub(sum, mul(taken, level.Price))
	}
	return add(quantity, div(sum, levels[last].Price))
}
