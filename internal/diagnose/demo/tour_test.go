package demo

import (
	"os"
	"strings"
	"testing"

	"attest/internal/door/view"
)

func TestTheTourShowsEachSceneAndKeepsNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	var out strings.Builder
	if err := Tour(t.Context(), &out, view.Style{}); err != nil {
		t.Fatal(err)
	}
	rest := out.String()
	for _, want := range []string{
		"synthetic market", "Bought 0.01 BTC", "rejected (order_too_large)", "total equity: 10,023.25 USDT",
		"attest check: the ledger shows equity 10,023.25 USDT",
		"short 0.3 ETH at 10x", "priced by synthetic", "the ledger shows a short of 0.3 ETH, not a long",
		"funding paid: -0.45 USDT", "liquidated at 3,283.43 USDT on 2026-03-03T02:00:00Z",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("no %q in its place in\n%s", want, out.String())
		}
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("it left %v (%v)", left, err)
	}
}
