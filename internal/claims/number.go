package claims

import (
	"strings"
	"unicode/utf8"

	"attest/internal/money"
)

// A reading is one number that some digits can mean.
type reading struct {
	value money.Amount
	// decimals is the precision written: 2 for "10.50", -2 for "10.1k".
	decimals int32
}

// groupMarks separate thousands and nothing else.
const groupMarks = " \u00a0\u202f\u2009'’"

// scanNumber measures the number that text begins with, or the date or time.
func scanNumber(text string) (length int, kind roles) {
	length = digitRun(text)
	if isDateOrTime(text, length) {
		length = len(text) - len(strings.TrimLeft(text, "0123456789-/:TZ"))
		return len(strings.TrimSuffix(text[:length], ":")), date
	}
	for grouped := length <= 3; length < len(text); {
		mark, size := utf8.DecodeRuneInString(text[length:])
		digits := digitRun(text[length+size:])
		switch {
		case digits > 0 && (mark == '.' || mark == ','):
			grouped = false
		case digits == 3 && grouped && strings.ContainsRune(groupMarks, mark):
		default:
			return length, numeral
		}
		length += size + digits
	}
	return length, numeral
}

func digitRun(text string) int {
	n := 0
	for startsWithDigit(text[n:]) {
		n++
	}
	return n
}

// isDateOrTime recognises 18:00, 2026-11-09 and 9/11/2026 from their first run of digits.
func isDateOrTime(text string, first int) bool {
	if first == len(text) {
		return false
	}
	mark, rest := text[first], text[first+1:]
	second := digitRun(rest)
	if mark == ':' {
		return first <= 2 && second == 2
	}
	return (mark == '-' || mark == '/') && second > 0 && second <= 2 && second < len(rest) && rest[second] == mark
}

// readNumber returns what the digits can mean, the language's own way first.
// "1.234" has two readings, "1.234,5" one and "1.2.3" none.
func readNumber(digits string, decimalComma bool) []reading {
	const longest = 40
	if len(digits) > longest {
		return nil
	}
	conventions := [][2]string{{".", ","}, {",", "."}}
	if decimalComma {
		conventions[0], conventions[1] = conventions[1], conventions[0]
	}
	if !strings.ContainsAny(digits, ".,") {
		conventions = conventions[:1]
	}
	var readings []reading
	for _, marks := range conventions {
		whole, fraction, _ := strings.Cut(digits, marks[0])
		if strings.ContainsAny(fraction, ".,") || !wellGrouped(whole, marks[1]) {
			continue
		}
		if value, err := money.Parse(onlyDigits(whole) + "." + fraction); err == nil {
			readings = append(readings, reading{value, int32(len(fraction))}) //nolint:gosec // at most longest
		}
	}
	return readings
}

func wellGrouped(whole, mark string) bool {
	first, rest, grouped := strings.Cut(whole, mark)
	if !grouped {
		return true
	}
	for group := range strings.SplitSeq(rest, mark) {
		if len(group) != 3 {
			return false
		}
	}
	return first != "" && len(first) <= 3 && first[0] != '0'
}

func onlyDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}
