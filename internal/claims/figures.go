package claims

import (
	"strings"
	"unicode/utf8"
)

// A figure is a number with all that is written onto it, as in "~ -$1.2k".
type figure struct {
	digits   span
	readings []reading
	// unit is currency, percent, multiple or nothing.
	unit roles
	// sign is +1 or -1 if one is written.
	sign  int
	scale int32
	about bool
	// bracketed means "($40)", which is a loss to an accountant.
	bracketed bool
	// part is its place in a piece of arithmetic, and madeBy the operators that a result comes of.
	part   part
	madeBy roles
	// taken means that a statement has claimed it, as the size of a trade.
	taken bool
	// ofCoins means that it plainly counts a perpetual's coins, and not its contracts: "0.3 ETH".
	ofCoins bool
}

// isRound reports whether a figure is a multiple of a power of ten, as limits, targets and starting balances are.
func (f *figure) isRound(power int32) bool {
	return f.readings[0].value.Equal(f.readings[0].value.RoundDown(-power))
}

func (f *figure) negated() []reading {
	negated := make([]reading, len(f.readings))
	for i, r := range f.readings {
		negated[i] = reading{r.value.Neg(), r.decimals}
	}
	return negated
}

// isExact reports whether a figure has three digits that matter. Plans have fewer, or are round: 125, 10,700.
func (f *figure) isExact() bool {
	r := f.readings[0]
	digits := strings.TrimLeft(onlyDigits(r.value.Fixed(max(0, r.decimals))), "0")
	if r.decimals > 0 && (r.value.IsZero() || !f.isRound(2)) {
		return len(digits) >= 3 || f.unit == percent && len(digits) > 0
	}
	digits = strings.TrimRight(digits, "0")
	return len(digits) > 4 || !strings.HasSuffix(digits, "5") && (len(digits) == 4 || len(digits) == 3 && !f.isRound(2))
}

// readFigures folds each number and its sign, scale and unit into one token.
// A number that cannot be an amount ("20th", "1.2.3") becomes an unknown word.
func (f *finder) readFigures(tokens []token) []token {
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if !t.has(numeral) {
			kept = append(kept, t)
			continue
		}
		t.figure = &figure{digits: t.span, readings: readNumber(t.text, f.lexicon.tables[f.language].DecimalComma)}
		kept = f.takePrefixes(&t, kept)
		i += f.takeSuffixes(&t, tokens[i+1:])
		t.bracketed = roleAt(kept, len(kept)-1).has(opening) && roleAt(tokens, i+1).has(closing)
		next := tokens[min(i+1, len(tokens)-1)]
		counts := next.has(coin) || next.has(lots) || next.has(units) && f.isOfStocks() // "5SOL", "3ct", "10sh"
		runsOn := next.start == t.digits.end && t.end == t.digits.end && startsWithLetter(next.text) && !counts
		isProduct := next.has(times) && roleAt(tokens, i+2).has(numeral, currency) // "5x $120"
		if runsOn && !isProduct || len(t.readings) == 0 || f.mayHaveLostSign(t) {
			t.roles, t.figure = none, nil
		}
		kept = append(kept, t)
	}
	markOpenEnded(kept)
	markCounts(kept)
	if f.isOfPerps() {
		f.markContracts(kept)
		markShortfalls(kept)
	}
	return kept
}

// mayHaveLostSign reports whether an unreadable character stands where a figure's
// minus would, as it does in a file that was not UTF-8.
func (f *finder) mayHaveLostSign(t token) bool {
	last, size := utf8.DecodeLastRuneInString(strings.TrimRight(f.source[:t.start], " *_`"))
	return t.sign == 0 && last == utf8.RuneError && size > 0 ||
		strings.ContainsRune(f.source[t.start:t.digits.start], utf8.RuneError)
}

// takePrefixes moves the tokens that belong to a figure off the end of before.
func (f *finder) takePrefixes(t *token, before []token) []token {
	for len(before) > 0 {
		last := len(before) - 1
		prefix := before[last]
		switch sign := signOf(prefix); {
		case prefix.has(currency) && t.unit == none && t.start-prefix.end <= 1:
			t.unit = currency
		case sign != 0 && t.sign == 0 && isSign(before, t.start):
			t.sign = sign
		case prefix.has(about):
			t.about = true
			if prefix.has(equals) {
				return before
			}
		default:
			return before
		}
		t.start, before = prefix.start, before[:last]
	}
	return before
}

func signOf(t token) int {
	switch t.text {
	case "+", "＋", "▲", "↑":
		return 1
	case "-", "−", "–", "‑", "－", "▼", "↓", "🔻", "🔴":
		return -1
	}
	return 0
}

// isSign tells whether the last token is the sign of what starts at next, and
// not a dash, a range or a sum.
func isSign(tokens []token, next int) bool {
	last := len(tokens) - 1
	if tokens[last].end != next {
		return !tokens[last].has(dash, operator) || roleAt(tokens, last-1).has(colon, equals)
	}
	return !roleAt(tokens, last-1).has(numeral) || tokens[last-1].end != tokens[last].start
}

// takeSuffixes adds a scale and a unit to a figure, and returns how many tokens they were.
func (f *finder) takeSuffixes(t *token, after []token) (taken int) {
	if len(after) > 0 && after[0].power != 0 && (after[0].start == t.end || len(after[0].text) > 1) {
		t.scale, t.end = after[0].power, after[0].end
		for i, r := range t.readings {
			t.readings[i] = reading{r.value.Shift(t.scale), r.decimals - t.scale}
		}
		taken++
	}
	if unit := roleAt(after, taken).only(currency, percent); unit != none {
		// In "5 $100" the sign belongs to the next number.
		opensNext := roleAt(after, taken+1).has(numeral) && after[taken].end == after[taken+1].start
		if !opensNext || after[taken].start == t.end {
			t.unit, t.end = unit, after[taken].end
			taken++
		}
	}
	isTimes := roleAt(after, 0).has(times) && after[0].start == t.end && !roleAt(after, 1).has(currency)
	if isTimes && t.unit == none && f.isOfPerps() {
		t.unit, t.end, taken = multiple, after[0].end, 1
	}
	return taken
}

// markOpenEnded sets aside the figures that are no single amount: "$10k+" and
// both ends of "5-10%".
func markOpenEnded(tokens []token) {
	for i := 1; i < len(tokens); i++ {
		mark := tokens[i]
		if !tokens[i-1].has(numeral) || signOf(mark) == 0 || tokens[i-1].end != mark.start {
			continue
		}
		switch continues := roleAt(tokens, i+1).has(numeral); {
		case continues && !strings.Contains(mark.text, "+") && tokens[i+1].start == mark.end:
			tokens[i-1].roles, tokens[i+1].roles = other, other
		case !continues && mark.has(operator):
			tokens[i-1].roles = other
		}
	}
}
