package candlefile

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"attest/internal/money"
)

// A Number is Digits × 10^Exponent, with no zero at the end of Digits. It is as
// exact as a money.Amount, and costs no allocation in a file of millions.
type Number struct {
	Digits   int64
	Exponent int8
}

const (
	maxDigits = 18
	// digitsFull is the least number that has maxDigits digits.
	digitsFull = 1e17
)

// Amount returns the same number.
func (n Number) Amount() money.Amount { return money.New(n.Digits, int32(n.Exponent)) }

// Below reports whether n < m.
func (n Number) Below(m Number) bool {
	if n.Digits == 0 || m.Digits == 0 {
		return n.Digits < m.Digits
	}
	for ; n.Exponent > m.Exponent; n.Exponent-- {
		if n.Digits >= digitsFull {
			return false
		}
		n.Digits *= 10
	}
	for ; m.Exponent > n.Exponent; m.Exponent-- {
		if m.Digits >= digitsFull {
			return true
		}
		m.Digits *= 10
	}
	return n.Digits < m.Digits
}

// float is for comparing sizes only. No stored figure passes through it.
func (n Number) float() float64 { return float64(n.Digits) * math.Pow10(int(n.Exponent)) }

// within reports whether n and m differ by at most a share of the larger.
func (n Number) within(share float64, m Number) bool {
	const rounding = 1 + 1e-9
	return math.Abs(n.float()-m.float()) <= share*max(n.float(), m.float())*rounding
}

// Each error completes a sentence that begins with the offending text.
var (
	errNotANumber = errors.New("is not a number")
	errNegative   = errors.New("is negative")
	errTooLong    = errors.New("is out of range: " +
		"the limits are 18 significant digits, 40 decimals and a size below 1e18")
)

// parseNumber reads a number whose decimals follow mark, a point or a comma.
func parseNumber(text string, mark byte) (Number, error) {
	n, err := parseDigits(text, mark, 0)
	if err == nil || !errors.Is(err, errNotANumber) {
		return n, err
	}
	text = strings.ToUpper(text)
	for _, unit := range []string{"USDT", "USD", "$"} {
		text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, unit), unit))
	}
	if len(text) > 1 && text[0] == '-' {
		return Number{}, errNegative
	}
	var exponent int64
	if mantissa, power, scientific := strings.Cut(text, "E"); scientific {
		if exponent, err = strconv.ParseInt(power, 10, 16); err != nil {
			return Number{}, errNotANumber
		}
		text = mantissa
	}
	return parseDigits(ungroup(text, mark), mark, int(exponent))
}

// parseVolume also reads thousands up to trillions as Investing.com writes them: 68.52K.
func parseVolume(text string, mark byte) (Number, error) {
	if last := len(text) - 1; last > 0 && text[last] > '9' {
		if power := strings.Index("KMBT", strings.ToUpper(text[last:])); power >= 0 {
			text = strings.TrimSpace(text[:last]) + "E" + strconv.Itoa(3*(power+1))
		}
	}
	return parseNumber(text, mark)
}

// parseDigits reads digits with at most one mark, times 10^exponent.
func parseDigits(text string, mark byte, exponent int) (Number, error) {
	var (
		digits        int64
		length, zeros int // zeros are those seen since the last other digit.
		point         = -1
	)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '0':
			zeros++
		case c > '0' && c <= '9':
			if digits == 0 {
				zeros = 0
			}
			length += zeros + 1
			if length > maxDigits {
				return Number{}, errTooLong
			}
			for ; zeros > 0; zeros-- {
				digits *= 10
			}
			digits = digits*10 + int64(c-'0')
		case c == mark && point < 0:
			point = i
		default:
			return Number{}, errNotANumber
		}
	}
	if length+zeros == 0 {
		return Number{}, errNotANumber
	}
	if digits == 0 {
		return Number{}, nil
	}
	exponent += zeros
	if point >= 0 {
		exponent -= len(text) - point - 1
	}
	if exponent < -money.MaxDecimals || length+exponent > maxDigits {
		return Number{}, errTooLong
	}
	return Number{digits, int8(exponent)}, nil
}

// ungroup removes the separators of thousands if each stands where one belongs.
// They are spaces, apostrophes, or whichever of point and comma is not the mark.
func ungroup(text string, mark byte) string {
	whole, _, _ := strings.Cut(text, string(mark))
	at := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if at < 1 || at > 3 || whole[0] == '0' {
		return text
	}
	for _, separator := range []string{",", ".", " ", "\u00a0", "\u202f", "'", "’"} {
		if !strings.HasPrefix(whole[at:], separator) {
			continue
		}
		for group := range strings.SplitSeq(whole[at+len(separator):], separator) {
			if len(group) != 3 {
				return text
			}
		}
		return strings.ReplaceAll(whole, separator, "") + text[len(whole):]
	}
	return text
}
