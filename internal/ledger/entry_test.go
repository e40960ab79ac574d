package ledger

import (
	"os"
	"strings"
	"testing"

	"attest/internal/account"
)

// pinnedJournal reads a journal with every kind of entry. Each line is the
// output of sha256sum for a text, and that text. Journals like it are in users'
// hands, so lines are only ever added.
func pinnedJournal(t *testing.T) (entries []Entry) {
	t.Helper()
	file, err := os.ReadFile("testdata/journal.txt")
	must(t, err)
	for line := range strings.Lines(string(file)) {
		hash, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		entry, err := ParseEntry([]byte(text), hash)
		must(t, err)
		entries = append(entries, entry)
	}
	return entries
}

func TestEntriesAreWrittenAsPinned(t *testing.T) {
	pinned := pinnedJournal(t)
	s := newStore(t)
	l := s.open()
	for _, want := range pinned {
		s.now = want.Time
		if opened, first := want.Event.(account.Opened); first {
			must(t, l.Create(t.Context(), want.Account, account.Spot, opened.Balance))
		} else {
			must(t, l.Update(t.Context(), want.Account, func(tx *Tx) error {
				_, err := tx.Append(want.Event)
				return err
			}))
		}
		must(t, l.View(t.Context(), want.Account, func(tx *Tx) error {
			got, err := tx.Entry(want.Seq)
			if got.Text != want.Text || tx.Head != want.Hash {
				t.Fatalf("entry %d is\n%s %s\nnot\n%s %s\n(%v)", want.Seq, tx.Head, got.Text, want.Hash, want.Text, err)
			}
			return err
		}))
	}
}

func TestParseEntrySaysWhatIsWrong(t *testing.T) {
	first := pinnedJournal(t)[0]
	if _, err := ParseEntry([]byte(strings.Replace(first.Text, "10000", "90000", 1)), first.Hash); err == nil {
		t.Error("an edited entry passed with its old hash")
	}
	for _, c := range []struct{ old, edited, want string }{
		{`"format":1`, `"format":99`, "format 99"},
		{`"opened"`, `"minted"`, `unknown kind "minted", so a newer attest is needed`},
		{`"format":1`, `"format":0`, "format 0, but what it holds is of format 1"},
		{`"seq"`, `"signature":"x","seq"`, `unknown field "signature", so a newer attest is needed`},
		{`}}`, `}}{}`, "more text follows"},
		{`"10000"`, `"lots"`, "cannot be read"},
		{`}}`, ``, "cannot be read"},
	} {
		text := []byte(strings.Replace(first.Text, c.old, c.edited, 1))
		if _, err := ParseEntry(text, hashOf(text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.edited, c.old, err, c.want)
		}
	}
}
