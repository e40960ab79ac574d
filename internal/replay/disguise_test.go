package replay

import (
	"math"
	"math/big"
	"testing"

	"attest/internal/replay/candlefile"
)

func TestScaledPricesKeepTheirRatiosAndHideTheirFactor(t *testing.T) {
	for range 200 {
		factor, divisor := randomFactor(57_000, 1), new(big.Int)
		for digits := int64(5_700_001); digits < 5_760_000; digits += 1777 {
			price := candlefile.Number{Digits: digits, Exponent: -2}
			shown := scaled(price, factor)
			if ratio := shown.Amount().Float() / price.Amount().Mul(factor.Amount()).Float(); math.Abs(ratio-1) > 1e-9 {
				t.Fatalf("%v times %v is shown as %v", price, factor, shown)
			}
			divisor.GCD(nil, nil, divisor, big.NewInt(shown.Digits))
		}
		if divisor.Int64() > 100 {
			t.Fatalf("with the factor %v, the prices have the divisor %v", factor, divisor)
		}
	}
}
