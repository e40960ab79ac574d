// Package money is exact decimal arithmetic. No float ever touches an Amount,
// and every operation that can lose a digit names its scale and direction.
package money

import (
	"cmp"

	"github.com/shopspring/decimal"
)

// An Amount is an immutable decimal number: a price, a quantity or a sum of
// money. The zero value is 0. Compare amounts with their methods, never with ==.
type Amount struct {
	d decimal.Decimal
}

// Zero is the amount 0.
var Zero Amount

// New returns coefficient × 10^exponent.
func New(coefficient int64, exponent int32) Amount {
	return Amount{decimal.New(coefficient, exponent)}
}

// Int returns n as an Amount.
func Int(n int64) Amount { return New(n, 0) }

// Add returns a + b.
func (a Amount) Add(b Amount) Amount {
	// Lining up the points is the costly part, here and in Cmp.
	switch {
	case b.IsZero():
		return a
	case a.IsZero():
		return b
	}
	return Amount{a.d.Add(b.d)}
}

// Sub returns a − b.
func (a Amount) Sub(b Amount) Amount {
	if b.IsZero() {
		return a
	}
	return Amount{a.d.Sub(b.d)}
}

// Mul returns a × b, with every digit.
func (a Amount) Mul(b Amount) Amount { return Amount{a.d.Mul(b.d)} }

// Neg returns −a.
func (a Amount) Neg() Amount { return Amount{a.d.Neg()} }

// Abs returns a without its sign.
func (a Amount) Abs() Amount { return Amount{a.d.Abs()} }

// Shift returns a × 10^places.
func (a Amount) Shift(places int32) Amount { return Amount{a.d.Shift(places)} }

// DivDown returns a ÷ b, cut towards zero after the given number of decimals.
// The divisor must not be zero.
func (a Amount) DivDown(b Amount, decimals int32) Amount {
	quotient, _ := a.d.QuoRem(b.d, decimals)
	return Amount{quotient}
}

// DivNearest returns a ÷ b rounded to the given number of decimals, halves away
// from zero. The divisor must not be zero.
func (a Amount) DivNearest(b Amount, decimals int32) Amount {
	return Amount{a.d.DivRound(b.d, decimals)}
}

// RoundDown cuts a towards zero after the given number of decimals, which may
// be negative.
func (a Amount) RoundDown(decimals int32) Amount { return Amount{a.d.RoundDown(decimals)} }

// RoundNearest rounds a to the given number of decimals, which may be negative.
// Halves go away from zero.
func (a Amount) RoundNearest(decimals int32) Amount { return Amount{a.d.Round(decimals)} }

// Cmp returns -1, 0 or +1 as a is less than, equal to or greater than b.
func (a Amount) Cmp(b Amount) int {
	if x, y := a.d.Sign(), b.d.Sign(); x != y || x == 0 {
		return cmp.Compare(x, y)
	}
	return a.d.Cmp(b.d)
}

// Equal reports whether a and b are the same number, so 1.50 equals 1.5.
func (a Amount) Equal(b Amount) bool { return a.Cmp(b) == 0 }

// Below reports whether a < b.
func (a Amount) Below(b Amount) bool { return a.Cmp(b) < 0 }

// Above reports whether a > b.
func (a Amount) Above(b Amount) bool { return a.Cmp(b) > 0 }

// IsZero reports whether a is 0.
func (a Amount) IsZero() bool { return a.d.Sign() == 0 }

// IsPositive reports whether a > 0.
func (a Amount) IsPositive() bool { return a.d.Sign() > 0 }

// IsNegative reports whether a < 0.
func (a Amount) IsNegative() bool { return a.d.Sign() < 0 }

// Int64 returns the whole part of a, which must fit.
func (a Amount) Int64() int64 { return a.d.IntPart() }

// Min returns the smaller of a and b.
func Min(a, b Amount) Amount {
	if b.Below(a) {
		return b
	}
	return a
}

// Max returns the larger of a and b.
func Max(a, b Amount) Amount {
	if b.Above(a) {
		return b
	}
	return a
}

// String returns every digit of a, with no exponent and no trailing zeros.
func (a Amount) String() string { return a.d.String() }

// MarshalText makes an Amount a string in JSON, so that no reader rounds it.
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what Parse reads.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	var isShort bool
	if *a, isShort = parseShort(text); !isShort {
		*a, err = Parse(string(text))
	}
	return err
}

// Float returns the nearest float64. It is for estimates, never for the books.
func (a Amount) Float() float64 { return a.d.InexactFloat64() }
