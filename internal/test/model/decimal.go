package model

import (
	"math/big"
	"math/bits"
)

// Number reads a decimal constant. The empty text is nil, an absent amount.
func Number(text string) *big.Rat {
	if text == "" {
		return nil
	}
	n, ok := new(big.Rat).SetString(text)
	if !ok {
		panic("model: not a number: " + text)
	}
	return n
}

// Text writes every digit of a decimal, without trailing zeros. Nil is "null".
func Text(n *big.Rat) string {
	if n == nil {
		return "null"
	}
	return n.FloatString(decimalsOf(n))
}

// decimalsOf counts the twos or the fives in the denominator. For a small one that is far quicker than FloatPrec.
func decimalsOf(n *big.Rat) int {
	if denominator := n.Denom(); denominator.IsUint64() {
		twos, fives := bits.TrailingZeros64(denominator.Uint64()), 0
		rest := denominator.Uint64() >> twos
		for ; rest%5 == 0; rest /= 5 {
			fives++
		}
		if rest == 1 {
			return max(twos, fives)
		}
	}
	decimals, exact := n.FloatPrec()
	if !exact {
		panic("model: not a decimal: " + n.String())
	}
	return decimals
}

func whole(n int64) *big.Rat { return big.NewRat(n, 1) }

func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func div(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

func above(a, b *big.Rat) bool { return a.Cmp(b) > 0 }

func least(a, b *big.Rat) *big.Rat {
	if above(a, b) {
		return b
	}
	return a
}

func rate(bps *big.Rat) *big.Rat { return div(bps, whole(10_000)) }

func notNegative(n *big.Rat) *big.Rat { return greatest(n, whole(0)) }

var powersOfTen = func() (powers [31]*big.Int) {
	for i := range powers {
		powers[i] = new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(i)), nil)
	}
	return powers
}()

// roundDown cuts an amount after so many decimals, towards zero.
func roundDown(n *big.Rat, decimals int) *big.Rat {
	scaled := new(big.Int).Mul(n.Num(), powersOfTen[decimals])
	return new(big.Rat).SetFrac(scaled.Quo(scaled, n.Denom()), powersOfTen[decimals])
}

// Nearest multiplies to so many decimals, with halves going away from zero.
func Nearest(a, b *big.Rat, decimals int) *big.Rat {
	halves := new(big.Int).Mul(a.Num(), b.Num())
	halves.Mul(halves, powersOfTen[decimals]).Lsh(halves, 1).Quo(halves, new(big.Int).Mul(a.Denom(), b.Denom()))
	halves.Add(halves, big.NewInt(int64(halves.Sign())))
	return new(big.Rat).SetFrac(halves.Quo(halves, big.NewInt(2)), powersOfTen[decimals])
}

// ratio divides to 18 decimals.
func ratio(a, b *big.Rat) *big.Rat { return Nearest(a, new(big.Rat).Inv(b), 18) }

func equal(a, b *big.Rat) bool { return a != nil && b != nil && a.Cmp(b) == 0 }

func distance(a, b *big.Rat) *big.Rat { return new(big.Rat).Abs(sub(a, b)) }

// greatest passes over an absent amount.
func greatest(a, b *big.Rat) *big.Rat {
	if a == nil || b != nil && above(b, a) {
		return b
	}
	return a
}

func percentOf(n, percent *big.Rat) *big.Rat { return div(mul(n, percent), whole(100)) }
func lowerBy(n, percent *big.Rat) *big.Rat   { return sub(n, percentOf(n, percent)) }
func higherBy(n, percent *big.Rat) *big.Rat  { return add(n, percentOf(n, percent)) }
