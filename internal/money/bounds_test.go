package money

import (
	"errors"
	"strings"
	"testing"
)

func TestTheBoundsOfParsingFromBothSides(t *testing.T) {
	for text, want := range map[string]error{
		"1e100": nil, "1e101": ErrOutOfRange, "1e-100": nil, "1e-101": ErrOutOfRange,
		strings.Repeat("9", 200): nil, strings.Repeat("9", 201): ErrOutOfRange,
	} {
		if _, err := Parse(text); !errors.Is(err, want) {
			t.Errorf("Parse(%q) fails with %v, not %v", text, err, want)
		}
	}
}

func TestSignsAndExtremes(t *testing.T) {
	low, high := Int(-2), Int(1)
	if Zero.IsPositive() || Zero.IsNegative() || !low.Abs().Equal(Int(2)) {
		t.Error("a sign is wrong")
	}
	minHolds := Min(low, high).Equal(low) && Min(high, low).Equal(low)
	maxHolds := Max(low, high).Equal(high) && Max(high, low).Equal(high)
	if !minHolds || !maxHolds {
		t.Error("an extreme is wrong")
	}
}
