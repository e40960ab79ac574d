package money

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// These bounds keep arithmetic on hostile input cheap. The products that the
// ledger stores stay well inside them because inputs are held to MaxDecimals.
const (
	maxLength   = 200
	maxExponent = 100
)

// MaxDecimals is how many decimals an amount from outside may have.
const MaxDecimals = 40

// Each error completes a sentence that begins with the offending text.
var (
	ErrNotANumber   = errors.New("is not a number")
	ErrOutOfRange   = errors.New("has too many digits")
	ErrDecimalComma = errors.New("has a comma that does not separate thousands; write decimals with a point")
)

// Parse reads a number as a machine writes it: an optional sign, digits with an
// optional point, and an optional exponent.
func Parse(text string) (Amount, error) {
	if len(text) > maxLength {
		return Zero, ErrOutOfRange
	}
	mantissa, exponent := text, "0"
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		mantissa, exponent = text[:i], text[i+1:]
	}
	whole, fraction, _ := strings.Cut(unsigned(mantissa), ".")
	if !isDigits(whole+fraction) || !isDigits(unsigned(exponent)) {
		return Zero, ErrNotANumber
	}
	if n, err := strconv.Atoi(exponent); err != nil || n < -maxExponent || n > maxExponent {
		return Zero, ErrOutOfRange
	}
	d, err := decimal.NewFromString(text)
	if err != nil {
		return Zero, ErrNotANumber
	}
	return Amount{d}, nil
}

// parseShort is Parse for up to 18 digits with an optional point. A journal has millions of those.
func parseShort(text []byte) (a Amount, isShort bool) {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	if digits := len(whole) + len(fraction); digits == 0 || digits > 18 {
		return Zero, false
	}
	var coefficient int64
	for _, part := range [...][]byte{whole, fraction} {
		for _, digit := range part {
			if digit < '0' || digit > '9' {
				return Zero, false
			}
			coefficient = 10*coefficient + int64(digit-'0')
		}
	}
	return New(coefficient, -int32(len(fraction))), true
}

// MustParse is Parse for constants. It panics on an error.
func MustParse(text string) Amount {
	a, err := Parse(text)
	if err != nil {
		panic("money: " + strconv.Quote(text) + " " + err.Error())
	}
	return a
}

// ParseTyped reads a number as a person or a model types it: "500", "$1,000.50",
// "500 USDT", "1e-3". It refuses a decimal comma, since "1,500" read the other
// way would be off by a factor of a thousand.
func ParseTyped(text string) (Amount, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	for _, unit := range []string{"USDT", "USD", "$"} {
		if bare, ok := strings.CutSuffix(text, unit); ok {
			text = bare
			break
		}
		if bare, ok := strings.CutPrefix(text, unit); ok {
			text = bare
			break
		}
	}
	text, err := ungroup(strings.Replace(strings.TrimSpace(text), "-$", "-", 1))
	if err != nil {
		return Zero, err
	}
	a, err := Parse(text)
	// Written out in full, as it is stored, it must still be short enough for Parse.
	if err == nil && (!a.RoundDown(MaxDecimals).Equal(a) || a.Abs().Above(New(1, maxExponent))) {
		return Zero, ErrOutOfRange
	}
	return a, err
}

// ungroup removes the commas of text if they all separate thousands.
func ungroup(text string) (string, error) {
	if !strings.Contains(text, ",") {
		return text, nil
	}
	bare := strings.ReplaceAll(text, ",", "")
	if _, err := Parse(bare); err != nil {
		return "", err
	}
	whole, fraction, _ := strings.Cut(unsigned(text), ".")
	groups := strings.Split(whole, ",")
	leads := isDigits(groups[0]) && len(groups[0]) <= 3 && groups[0][0] != '0'
	uneven := slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || !isDigits(group) })
	if !leads || uneven || strings.Contains(fraction, ",") {
		return "", ErrDecimalComma
	}
	return bare, nil
}

func unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
