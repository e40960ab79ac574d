package candlefile

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"attest/internal/money"
)

func TestNumbersAgreeWithAmounts(t *testing.T) {
	const seed = 11
	random := rand.New(rand.NewPCG(seed, seed))
	draw := func() (Number, money.Amount) {
		amount := money.New(random.Int64N(int64(math.Pow10(random.IntN(maxDigits+1)))), -random.Int32N(25))
		text := amount.String()
		if strings.Contains(text, ".") {
			text += strings.Repeat("0", random.IntN(20))
		}
		n, err := parseNumber(text, '.')
		if err != nil || !n.Amount().Equal(amount) {
			t.Fatalf("seed %d: %s was read as %v, %v", seed, text, n, err)
		}
		return n, amount
	}
	for range 20_000 {
		n, a := draw()
		m, b := draw()
		if n.Below(m) != a.Below(b) || n.Below(n) {
			t.Fatalf("seed %d: %s and %s compare wrongly", seed, a, b)
		}
	}
}
