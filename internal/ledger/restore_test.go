package ledger

import (
	"errors"
	"testing"
)

func TestRestoreWritesAllOrNothing(t *testing.T) {
	source := newStore(t).funded()
	must(t, source.Update(t.Context(), testAccount, buying("first")))
	page, err := source.Journal(t.Context(), testAccount, 0)
	must(t, err)
	entriesThen := func(outcome error) func(func(Entry) error) error {
		return func(write func(Entry) error) error {
			for _, stored := range page {
				entry, err := ParseEntry(stored.Text, stored.Hash)
				if err = errors.Join(err, write(entry)); err != nil {
					return err
				}
			}
			return outcome
		}
	}

	s := newStore(t)
	l, cutShort := s.open(), errors.New("cut short")
	if err := l.Restore(t.Context(), testAccount, entriesThen(cutShort)); !errors.Is(err, cutShort) {
		t.Fatalf("got %v", err)
	}
	if _, err := l.Cached(t.Context(), testAccount); !errors.Is(err, ErrNoAccount) || countRows(t, l, "orders") != 0 {
		t.Fatalf("a failed restore left something behind: %v", err)
	}

	must(t, l.Restore(t.Context(), testAccount, entriesThen(nil)))
	got := snapshotOf(t, l)
	sameHead, labelled := got.Head == snapshotOf(t, source).Head, got.Notes.Imported.Equal(s.now)
	if !sameHead || !labelled || countRows(t, l, "orders") != 1 {
		t.Errorf("restored %+v", got)
	}
	if err := l.Restore(t.Context(), testAccount, entriesThen(nil)); !errors.Is(err, ErrAccountExists) {
		t.Errorf("a second restore gave %v", err)
	}
}
