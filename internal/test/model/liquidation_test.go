package model_test

import (
	"math/big"
	"strings"
	"testing"

	"attest/internal/test/model"
)

// The first two prices are Hyperliquid's, and the others Freqtrade's for Binance and for OKX.
// The last rate includes a fee.
func TestTheModelReproducesOutsideLiquidationPrices(t *testing.T) {
	for _, c := range []struct{ side, quantity, entry, margin, rate, deduction, want string }{
		{model.Sell, "4", "47.993225", "19.171517", "0.05", "0", "50.27248024"},
		{model.Buy, "0.0335", "2986.3", "4.981226", "0.01", "0", "2866.2694"},
		{model.Buy, "109.488", "32481.98", "1535443.01", "0.025", "16300", "18778.73"},
		{model.Sell, "1", "10", "10/3", "0.0106", "0", "13.19348242"},
	} {
		quantity := model.Number(c.quantity)
		cost := new(big.Rat).Mul(quantity, model.Number(c.entry))
		price := model.LiquidationPrice(c.side, quantity, cost,
			model.Number(c.margin), model.Number(c.rate), model.Number(c.deduction))
		_, decimals, _ := strings.Cut(c.want, ".")
		if got := price.FloatString(len(decimals)); got != c.want {
			t.Errorf("%+v: the price is %s", c, got)
		}
	}
}
