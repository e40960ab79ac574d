package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestATokenIsKnownByItsHashUntilItIsRevoked(t *testing.T) {
	s := newStore(t)
	l, elsewhere := s.funded(), s.open()
	want := Token{ID: "one", Role: "agent", Account: testAccount, Label: "laptop", Created: s.now}
	add := func(tx *Tx) error { return tx.AddToken(want.ID, "the secret", want.Role, want.Label) }
	must(t, l.Update(t.Context(), testAccount, add))
	var stored string
	readStored := func(c conn) error { return queryRow(c, `SELECT hash || id || label FROM tokens`).read(&stored) }
	must(t, l.read(t.Context(), readStored))
	if strings.Contains(stored, "the secret") {
		t.Errorf("the ledger holds %s", stored)
	}
	expect := func(secret string, want *Token) {
		t.Helper()
		if got, err := elsewhere.Authenticate(t.Context(), secret); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %v (%v), want %v", secret, got, err, want)
		}
	}
	expect("the secret", &want)
	expect(hashOf([]byte("the secret")), nil)

	want.Revoked = s.now
	for _, id := range []string{"one", "one", "two"} {
		if found, err := l.Revoke(t.Context(), id); err != nil || found != (id == want.ID) {
			t.Errorf("revoking %s: %t, %v", id, found, err)
		}
		s.now = s.now.Add(time.Hour)
	}
	expect("the secret", nil)
	if listed, err := l.Tokens(t.Context()); err != nil || !slices.Equal(listed, []Token{want}) {
		t.Errorf("got %v (%v), want %v", listed, err, want)
	}
}
