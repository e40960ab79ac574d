package claims

import "slices"

// A part is what a figure is in a piece of arithmetic.
type part uint8

const (
	alone part = iota
	term
	factor
	dividend
	divisor
	result
	// superseded is the a of "a → b".
	superseded
)

// isOperand reports whether a figure is worked with, and so has no name but its own.
func (f *figure) isOperand() bool { return f.part >= term && f.part <= divisor }

func (f *figure) isRatio() bool { return f.part == divisor || f.madeBy.has(over) && f.unit == none }

// markArithmetic gives each figure of a sentence its part, and each result the operators that led to it.
func markArithmetic(tokens []token) {
	lastEquals := -1
	for i, t := range tokens {
		if t.has(equals) {
			lastEquals = i
		}
	}
	var previous *figure
	var since int
	var used roles
	for i, t := range tokens {
		if !t.has(numeral) {
			continue
		}
		// A dash is a minus or a stroke only on the way to a result.
		switch sign := operatorIn(tokens[since:i], i < lastEquals); {
		case previous == nil || sign == none:
			used = none
		case sign == to && previous.unit.without(t.unit) == none && previous.part != result:
			previous.part = superseded
		case sign == equals && used != none:
			t.part, t.madeBy = result, used
		case sign == times:
			previous.part, t.part, used = factor, factor, used.with(sign)
		case sign == over:
			previous.part, t.part, used = dividend, divisor, used.with(sign)
		case sign.has(plus, dash):
			if t.part, used = term, used.with(sign); previous.part == alone || previous.part == result {
				previous.part = term
			}
		}
		previous, since = t.figure, i+1
	}
}

// operatorIn returns the one operator between two figures, if nothing but their names stands beside it.
func operatorIn(gap []token, beforeResult bool) (sign roles) {
	const longestGap = 8
	if len(gap) == 1 && gap[0].has(to) {
		return to
	}
	if len(gap) > longestGap || slices.ContainsFunc(gap, func(t token) bool { return t.has(boundary, colon, copula) }) {
		return none
	}
	for i, t := range gap {
		switch {
		case t.has(operator, equals):
			return t.only(operator, equals)
		case beforeResult && t.has(at):
			return times
		case beforeResult && t.text == "/" && !roleAt(gap, i+1).has(units, coin): // but not "$5/share"
			return over
		case beforeResult && signOf(t) < 0:
			return dash
		}
	}
	return none
}
