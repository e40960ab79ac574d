package ledger

import (
	"slices"
	"testing"
)

func TestAFleetHasTheServersThatStillReport(t *testing.T) {
	s := newStore(t)
	one, other := s.funded(), s.open()
	expect := func(l *Ledger, id string, want ...string) {
		t.Helper()
		must(t, l.JoinFleet(t.Context(), id))
		if got, _, err := l.Fleet(t.Context()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s finds %v (%v), want %v", id, got, err, want)
		}
	}
	expect(one, "a", "a")
	expect(other, "b", "a", "b")
	must(t, other.LeaveFleet(t.Context(), "b"))
	expect(one, "a", "a")

	// One has been silent, and one reported before the clock was turned back.
	for _, shift := range []string{"- 31000", "+ 3600000"} {
		expect(other, "b", "a", "b")
		tamper(t, one, `UPDATE servers SET seen = seen `+shift+` WHERE id = 'b'`)
		expect(one, "a", "a")
	}
}
