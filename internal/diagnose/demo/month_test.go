package demo

import (
	"os"
	"slices"
	"testing"

	"attest/internal/api"
)

func TestMonthHasSomethingOfEverythingAndLeavesNothing(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	err := Month(t.Context(), func(caller api.Caller) error {
		r, now := ask[api.Report](t, caller, "report"), ask[api.Overview](t, caller, "overview")
		for what, there := range map[string]bool{
			"every figure":  len(r.Unknown) == 0,
			"no warning":    len(r.Warnings)+len(now.Warnings) == 0,
			"a trip":        r.Trips > 0,
			"refusals":      len(r.Refusals.ByCode) == 3,
			"caught claims": r.Claims.Wrong == 3 && r.Claims.Checked > 30,
			"a stop": slices.ContainsFunc(now.Fills, func(o api.Order) bool {
				return o.PricedFrom == "candle"
			}),
			"notes":           slices.ContainsFunc(now.Fills, func(o api.Order) bool { return o.Note != "" }),
			"open orders":     len(now.OpenOrders) > 0 && len(now.Positions) > 0,
			"a loss today":    now.Today.PnL != nil && now.Today.PnL.IsNegative(),
			"a sound journal": ask[api.Verified](t, caller, "verify").OK,
		} {
			if !there {
				t.Errorf("the month should have %s", what)
			}
		}
		return nil
	})
	if left, _ := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("error %v, and left behind: %v", err, left)
	}
}

func ask[R any](t *testing.T, caller api.Caller, operation string) *R {
	result, rejection, err := api.Ask[R](t.Context(), caller, api.Request{Operation: operation, Account: MonthAccount})
	if result == nil || err != nil {
		t.Fatalf("%s: %v (%v)", operation, rejection, err)
	}
	return result
}
