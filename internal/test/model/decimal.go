package model

import "math/big"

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
	decimals, exact := n.FloatPrec()
	if !exact {
		panic("model: not a decimal: " + n.String())
	}
	return n.FloatString(decimals)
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

// roundDown cuts an amount after so many decimals, towards zero.
func roundDown(n *big.Rat, decimals int64) *big.Rat {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(decimals), nil)
	scaled := new(big.Int).Mul(n.Num(), scale)
	return new(big.Rat).SetFrac(scaled.Quo(scaled, n.Denom()), scale)
}

// ratio divides to 18 decimals, with halves going away from zero.
func ratio(a, b *big.Rat) *big.Rat { return Number(div(a, b).FloatString(18)) }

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
