package audit_test

import (
	"slices"
	"strings"
	"testing"
)

func TestFormat3ImportsWhole(t *testing.T) {
	t.Parallel()
	if cash := importsWhole(t, fixture3(t), "21 entries"); cash.FloatString(2) != "9577.69" {
		t.Errorf("the cash is %s", cash.FloatString(2))
	}
}

func TestVerifyWorksOutMarginFundingAndLiquidationAgain(t *testing.T) {
	t.Parallel()
	twice := func(texts []string) []string { return slices.Insert(texts, 11, texts[10]) }
	for want, forge := range map[string]func([]string) []string{
		"entry 3: its order should have been refused (leverage_too_high":  edit(3, `_leverage":"10"`, `_leverage":"2"`),
		"entry 3: its order should have been refused (order_too_large":    edit(3, `"1000"`, `"600"`),
		"entry 3: the position that it leaves":                            edit(3, `"132.47`, `"142.47`),
		"entry 3: it names rules 2":                                       edit(3, `"rules":3`, `"rules":2`),
		"entry 7: its order should have been refused (position_too_large": edit(7, `"2000"`, `"819"`),
		"entry 7: opens is recorded as 2":                                 edit(7, `"opens":"1"`, `"opens":"2"`),
		"entry 10: stop_price is recorded as 109":                         edit(10, `"108.9"`, `"109"`),
		"entry 11: paid is recorded as -0.2699865":                        edit(11, `"-0.0003"`, `"0.0003"`),
		"entry 12: it pays the funding of 2026-03-02T12:01:00Z":           twice,
		"entry 14: its mark_candle does not liquidate":                    edit(14, `"1790"`, `"1810"`),
		"entry 14: realized_pnl is recorded as -80":                       edit(14, `"-90.3149862748875"`, `"-80"`),
		"entry 16: closes is recorded as 9":                               edit(16, `"closes":"6"`, `"closes":"9"`),
		"entry 21: cost is recorded as 1":                                 edit(21, `"198.9005"`, `"1"`),
	} {
		if err := audited(exportOf(rechain(forge(textsOf(fixture3(t)))))); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
