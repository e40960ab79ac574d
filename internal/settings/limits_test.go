package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"attest/internal/settings"
)

func TestOptionalLimitsAsPeopleWriteThem(t *testing.T) {
	const forAll = "max_position_notional: 5\nallowed_symbols: BTC\nmax_orders_per_day: 5\nmax_drawdown_pct: 5\n"
	for text, want := range map[string]string{
		"":                              "0 [] true 0 0",
		"allowed_symbols: []":           "0 [] true 0 0",
		"max_position_notional: $2,500": "2500 [] true 0 0",
		"max_drawdown_pct: 12.5 %":      "0 [] true 0 12.5",
		"allowed_symbols: btc, ETH/USDT XBT\nmax_orders_per_day: 20": "0 [BTCUSDT ETHUSDT] false 20 0",
		forAll + "accounts: {a: {max_position_notional: off, allowed_symbols: OFF, " +
			"max_orders_per_day: false, max_drawdown_pct: off}}": "0 [] true 0 0",
	} {
		s := settings.Parse([]byte(text), "a")
		l := s.Terms.OptionalLimits
		got := fmt.Sprint(l.MaxPositionNotional, l.AllowedSymbols, l.AllowedSymbols == nil, l.MaxOrdersPerDay,
			l.MaxDrawdownPct)
		if got != want || s.Warnings != nil {
			t.Errorf("%q gives %s, not %s, and warns of %v", text, got, want, s.Warnings)
		}
	}
}

func TestAFaultyListOfCoinsNeverAllowsMore(t *testing.T) {
	var many strings.Builder
	for i := range 301 {
		fmt.Fprintf(&many, "C%d ", i)
	}
	for list, allowed := range map[string]int{
		"[BTC, ETH/BTC]": 1, "[bitcoin]": 0, "{BTC: 1}": 0, "[[]]": 0, "[{BTC: yes}]": 0, `","`: 0, many.String(): 300,
	} {
		s := settings.Parse([]byte("allowed_symbols: "+list), "")
		if got := s.Terms.AllowedSymbols; got == nil || len(got) != allowed || len(s.Warnings) != 1 {
			t.Errorf("%.30s allows %v, and warns of %v", list, got, s.Warnings)
		}
	}
}
