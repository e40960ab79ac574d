package model

import "math/big"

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

func offStep(n, step *big.Rat) bool { return n != nil && stepDown(n, step).Cmp(n) != 0 }

func (r Rules) offTick(o Order) bool {
	return offStep(o.Limit, r.Tick) || offStep(o.Stop, r.Tick) || offStep(o.StopLoss, r.Tick) || offStep(o.TakeProfit, r.Tick)
}

func (r Rules) tooSmall(quantity, price *big.Rat) bool {
	return quantity.Sign() == 0 || r.MinQuantity != nil && above(r.MinQuantity, quantity) ||
		r.MinNotional != nil && above(r.MinNotional, mul(quantity, price))
}

// walk returns what a quantity comes to in the book, or nil if the book holds
// too little within the order's limit.
func (q Quote) walk(o Order, quantity *big.Rat) *big.Rat {
	levels, sum := q.Asks, whole(0)
	if o.Side == Sell {
		levels = q.Bids
	}
	for _, level := range levels {
		if o.pastLimit(level.Price) {
			break
		}
		taken := least(quantity, level.Quantity)
		sum, quantity = add(sum, mul(taken, level.Price)), sub(quantity, taken)
		if quantity.Sign() == 0 {
			return sum
		}
	}
	return nil
}
