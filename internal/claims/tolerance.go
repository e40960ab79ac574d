package claims

import (
	"slices"

	"attest/internal/money"
)

// fits reports whether any reading of the claim is close enough to a true value.
func (c Claim) fits(actual money.Amount) bool {
	allowed := c.tolerance(actual)
	return slices.ContainsFunc(c.readings, func(r reading) bool {
		return !r.value.Sub(actual).Abs().Above(allowed) ||
			r.value.Equal(actual.RoundNearest(r.decimals)) || r.value.Equal(actual.RoundDown(r.decimals))
	})
}

func (c Claim) tolerance(actual money.Amount) money.Amount {
	allowed := actual.Abs().Mul(money.New(5, -3))
	switch c.Field {
	case ReturnPct:
		allowed = money.New(5, -2)
	case PositionQty, PositionAvgCost:
	default:
		allowed = money.Max(allowed, money.Int(1))
	}
	if c.about {
		return allowed.Mul(money.Int(4))
	}
	return allowed
}
