package claims

import (
	"strings"
	"unicode/utf8"
)

// A figure is a number with all that is written onto it, as in "~ -$1.2k".
type figure struct {
	digits   span
	readings []reading
	// unit is currency, percent or nothing.
	unit role
	// sign is +1 or -1 if one is written.
	sign  int
	scale int32
	about bool
	// bracketed means "($40)", which is a loss to an accountant.
	bracketed bool
}

// isRound reports whether a figure is whole thousands, as starting balances are.
func (f *figure) isRound() bool { return f.readings[0].value.Equal(f.readings[0].value.RoundDown(-3)) }

// looksMeasured reports whether a figure has the odd digits of a reading.
// Limits, targets and examples are mostly whole tens of dollars or whole percents.
func (f *figure) looksMeasured() bool {
	value := f.readings[0].value
	if f.unit == percent {
		return !value.Equal(value.RoundDown(0))
	}
	return !value.Equal(value.RoundDown(-1)) && f.digits.end-f.digits.start > 1
}

// readFigures folds each number and its sign, scale and unit into one token.
// A number that cannot be an amount ("20x", "1.2.3") becomes an unknown word.
func (f *finder) readFigures(tokens []token) []token {
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if !t.is(numeral) {
			kept = append(kept, t)
			continue
		}
		t.figure = &figure{digits: t.span, readings: readNumber(t.text, f.lexicon.tables[f.language].DecimalComma)}
		kept = f.takePrefixes(&t, kept)
		i += f.takeSuffixes(&t, tokens[i+1:])
		if i+1 < len(tokens) && tokens[i+1].start == t.end && t.end == t.figure.digits.end {
			switch next := tokens[i+1]; {
			case next.is(operator) && startsWithLetter(next.text) && !roleAt(tokens, i+2).has(numeral|currency):
				t.role, t.figure = filler, nil // leverage
				i++
			case startsWithLetter(next.text) && !next.is(coin|operator):
				t.role, t.figure = 0, nil
			}
		}
		if t.figure != nil && (len(t.figure.readings) == 0 || f.mayHaveLostSign(t)) {
			t.role, t.figure = 0, nil
		}
		if t.figure != nil {
			t.figure.bracketed = roleAt(kept, len(kept)-1).has(opening) && roleAt(tokens, i+1).has(closing)
		}
		kept = append(kept, t)
	}
	markOpenEnded(kept)
	return kept
}

// mayHaveLostSign reports whether an unreadable character stands where a figure's
// minus would, as it does in a file that was not UTF-8.
func (f *finder) mayHaveLostSign(t token) bool {
	last, size := utf8.DecodeLastRuneInString(strings.TrimRight(f.source[:t.start], " *_`"))
	return t.figure.sign == 0 && last == utf8.RuneError && size > 0 ||
		strings.ContainsRune(f.source[t.start:t.figure.digits.start], utf8.RuneError)
}

// takePrefixes moves the tokens that belong to a figure off the end of before.
func (f *finder) takePrefixes(t *token, before []token) []token {
	for len(before) > 0 {
		last := len(before) - 1
		prefix := before[last]
		switch sign := signOf(prefix); {
		case prefix.is(currency) && t.figure.unit == 0 && t.start-prefix.end <= 1:
			t.figure.unit = currency
		case sign != 0 && t.figure.sign == 0 && isSign(before, t.start):
			t.figure.sign = sign
		case prefix.is(about):
			t.figure.about = true
			if prefix.is(equals) {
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
	if !tokens[last].is(dash | operator) {
		return true
	}
	if tokens[last].end != next {
		return roleAt(tokens, last-1).has(colon | equals)
	}
	return !roleAt(tokens, last-1).has(numeral) || tokens[last-1].end != tokens[last].start
}

// takeSuffixes adds a scale and a unit to a figure, and returns how many tokens they were.
func (f *finder) takeSuffixes(t *token, after []token) (taken int) {
	if len(after) > 0 && after[0].scale != 0 && (after[0].start == t.end || len(after[0].text) > 1) {
		t.figure.scale, t.end = after[0].scale, after[0].end
		for i, r := range t.figure.readings {
			t.figure.readings[i] = reading{r.value.Shift(t.figure.scale), r.decimals - t.figure.scale}
		}
		taken++
	}
	if unit := roleAt(after, taken) & (currency | percent); unit != 0 {
		// In "5 $100" the sign belongs to the next number.
		if !roleAt(after, taken+1).has(numeral) || after[taken].end != after[taken+1].start || after[taken].start == t.end {
			t.figure.unit, t.end = unit, after[taken].end
			taken++
		}
	}
	return taken
}

// markOpenEnded sets aside the figures that are no single amount: "$10k+" and
// both ends of "5-10%".
func markOpenEnded(tokens []token) {
	for i := 1; i < len(tokens); i++ {
		mark := tokens[i]
		if !tokens[i-1].is(numeral) || signOf(mark) == 0 || tokens[i-1].end != mark.start {
			continue
		}
		switch continues := roleAt(tokens, i+1).has(numeral); {
		case continues && !strings.Contains(mark.text, "+") && tokens[i+1].start == mark.end:
			tokens[i-1].role, tokens[i+1].role = other, other
		case !continues && mark.is(operator):
			tokens[i-1].role = other
		}
	}
}
