package claims

import (
	"slices"
	"strings"

	"attest/internal/lazy"
	"attest/internal/money"
)

// A reading is one number that some digits can mean.
type reading struct {
	value money.Amount
	// decimals is the precision written: 2 for "10.50", -2 for "10.1k".
	decimals int32
}

// dateOrTime is how 18:00, 2026-11-09 and 9/11/2026 begin.
const dateOrTime = `(?:\d\d?:\d\d(?:\D|$)|\d+(?:-\d\d?-|/\d\d?/))`

var (
	startsDate = lazy.Regexp(`^` + dateOrTime)
	// A space or an apostrophe separates thousands and nothing else.
	startsNumber = lazy.Regexp(`^(?:\d{1,3}(?:[ \x{a0}\x{202f}\x{2009}'’]\d{3})+(?:\b|(\pL))|\d*)(?:[.,]\d+)*`)
	// wellGrouped matches the whole part of a number, if its points or commas separate thousands.
	wellGrouped = lazy.Regexp(`^(?:[^.,]*|[1-9]\d{0,2}(?:[.,]\d{3})+)$`)
	nonDigits   = lazy.Regexp(`\D`)
)

// scanNumber measures the number that text begins with, or the date or time.
func scanNumber(text string) (length int, kind roles) {
	if startsDate().MatchString(text) {
		length = len(text) - len(strings.TrimLeft(text, "0123456789-/:TZ"))
		return len(strings.TrimSuffix(text[:length], ":")), date
	}
	at := startsNumber().FindStringSubmatchIndex(text)
	if at[2] >= 0 { // "10 000USDT"
		return at[2], numeral
	}
	return at[1], numeral
}

// readNumber returns what the digits can mean, the language's own way first.
// "1.234" has two readings, "1.234,5" one and "1.2.3" none.
func readNumber(digits string, decimalComma bool) []reading {
	const longest = 40
	if len(digits) > longest {
		return nil
	}
	points := []string{".", ","}
	if !strings.ContainsAny(digits, ".,") {
		points = points[:1]
	} else if decimalComma {
		slices.Reverse(points)
	}
	var readings []reading
	for _, point := range points {
		whole, fraction, _ := strings.Cut(digits, point)
		if strings.ContainsAny(fraction, ".,") || !wellGrouped().MatchString(whole) {
			continue
		}
		if value, err := money.Parse(onlyDigits(whole) + "." + fraction); err == nil {
			readings = append(readings, reading{value, int32(len(fraction))}) //nolint:gosec // at most longest
		}
	}
	return readings
}

func onlyDigits(text string) string { return nonDigits().ReplaceAllString(text, "") }
