package model

import "math/big"

// The sides of an order. A position has the side of the orders that add to it.
const (
	Buy  = "buy"
	Sell = "sell"
)

// Opposite is the side that closes what a side has opened.
func Opposite(side string) string {
	if side == Buy {
		return Sell
	}
	return Buy
}

// signed is an amount for a long, and its negative for a short.
func signed(side string, n *big.Rat) *big.Rat {
	if side == Sell {
		return new(big.Rat).Neg(n)
	}
	return n
}

// better reports whether a position of a side is worth more at one price than at another.
func better(side string, a, b *big.Rat) bool { return above(signed(side, a), signed(side, b)) }

// best is the better of two prices for a position. It passes over an absent one.
func best(side string, a, b *big.Rat) *big.Rat {
	if a == nil || b != nil && better(side, b, a) {
		return b
	}
	return a
}

func betterBy(side string, n, percent *big.Rat) *big.Rat { return higherBy(n, signed(side, percent)) }
func worseBy(side string, n, percent *big.Rat) *big.Rat  { return lowerBy(n, signed(side, percent)) }
