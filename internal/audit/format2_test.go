package audit_test

import (
	"slices"
	"strings"
	"testing"
)

func TestFormat2ImportsWhole(t *testing.T) {
	t.Parallel()
	importsWhole(t, fixture2(t), "23 entries")
}

func TestVerifyHoldsAJournalToTheLimitsAndThePath(t *testing.T) {
	t.Parallel()
	without := func(seqs ...int) func([]string) []string {
		return func(texts []string) []string { return slices.Delete(texts, seqs[0]-1, seqs[len(seqs)-1]) }
	}
	for want, forge := range map[string]func([]string) []string{
		"entry 3: its order should have been refused (symbol_not_allowed": edit(3, `["SOLUSDT",`, `[`),
		"entry 3: its order should have been refused (position_too_large": edit(3, `"1100"`, `"399"`),
		"entry 3: it names rules 1":                                       edit(3, `"rules":2`, `"rules":1`),
		"entry 4: its order should have been refused (too_many_orders_to": edit(4, `_day":3`, `_day":1`),
		"entry 4: its order should have been refused (position_too_large": edit(4, `"1100"`, `"579"`),
		"entry 4: it must have a mark":                                    edit(4, `,"mark":"100"`, ``),
		"entry 5: it is no amendment":                                     edit(5, `l_pct":"10"`, `l_pct":"9"`),
		"entry 5: its order should have been refused (order_too_large":    edit(5, `"1000"`, `"189"`),
		"entry 6: equity is recorded as 1003.3998":                        edit(6, `"101"`, `"102"`),
		"entry 6: its marks are not those":                                edit(6, `"SOLUSDT"`, `"BTCUSDT"`),
		"entry 7: its candle does not fill":                               edit(7, `"low":"94"`, `"low":"95"`),
		"entry 10: stop_price is recorded as 99":                          edit(10, `"88.2"`, `"99"`),
		"entry 10: its candle does not move":                              edit(10, `["98"]`, `["113","98"]`),
		"entry 14: its quote does not move":                               edit(14, `"115"`, `"98"`),
		"entry 15: equity is recorded as 2000":                            edit(15, `"1099.2098"`, `"2000"`),
		"entry 16: quantity is recorded as 1.5":                           edit(16, `"25"`, `"20"`),
		"entry 17: it trips the kill switch at an equity":                 edit(17, `_pct":"5"`, `_pct":"8"`),
		"entry 16: peak_equity is recorded as 1099.2098":                  without(15),
		"entry 18: it places a buy while the kill switch is on":           without(18, 19),
		"entry 21: it differs from order 7":                               edit(21, `"fee_bps":"10"`, `"fee_bps":"0"`),
	} {
		if err := audited(exportOf(rechain(forge(textsOf(fixture2(t)))))); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
