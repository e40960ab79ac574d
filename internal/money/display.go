package money

import "strings"

// Cents shows a sum of money for people: "9,308.29".
func (a Amount) Cents() string { return a.Fixed(2) }

// Quantity shows an amount of a coin for people: "0.01036370".
func (a Amount) Quantity() string { return a.Fixed(8) }

// Percent shows a percentage for people: "0.82%".
func (a Amount) Percent() string { return a.Fixed(2) + "%" }

// Price shows a price for people. From 100 up it has two decimals; below that
// it keeps up to six significant digits: "68,816.33", "2.4567", "0.00000921".
func (a Amount) Price() string {
	wholeDigits := int32(a.d.NumDigits()) + a.d.Exponent()
	if a.IsZero() || wholeDigits > 2 {
		return a.Cents()
	}
	rounded := a.RoundNearest(6 - wholeDigits)
	_, fraction, _ := strings.Cut(rounded.String(), ".")
	return rounded.Fixed(int32(max(2, len(fraction))))
}

// Fixed shows a rounded to exactly that many decimals, with thousands separated.
func (a Amount) Fixed(decimals int32) string { return group(a.d.StringFixed(decimals)) }

// Grouped shows every digit of a, with thousands separated.
func (a Amount) Grouped() string { return group(a.String()) }

func group(number string) string {
	start := len(number) - len(unsigned(number))
	end := strings.IndexByte(number+".", '.')
	for i := end - 3; i > start; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
