package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/money"

	"golang.org/x/sync/errgroup"
)

// outdate makes the cache what version 1 wrote, with wrong cash to show that it is not used.
func outdate(t *testing.T, l *Ledger) {
	t.Helper()
	cached, err := l.Cached(t.Context(), testAccount)
	must(t, err)
	var state map[string]any
	must(t, json.Unmarshal(cached.State, &state))
	delete(state, "version")
	delete(state, "market")
	state["cash"] = "7"
	text, err := json.Marshal(state)
	must(t, err)
	tamper(t, l, fmt.Sprintf(`UPDATE accounts SET state = '%s'`, text))
}

func storedState(t *testing.T, l *Ledger) string {
	t.Helper()
	cached, err := l.Cached(t.Context(), testAccount)
	must(t, err)
	return string(cached.State) + string(cached.Notes)
}

// longJournal has more entries than one page of it.
func longJournal(t *testing.T, s *store) *Ledger {
	t.Helper()
	l := s.funded()
	must(t, l.Update(t.Context(), testAccount, func(tx *Tx) error {
		for range journalPage / 2 {
			_, err := tx.Append(account.StartOver(tx.State, money.Int(1000), tx.Now)...)
			must(t, errors.Join(err, buy(tx, "")))
		}
		tx.NoteProgress(account.Progress{}.Passed("SOLUSDT", tx.Now))
		return nil
	}))
	return l
}

func TestAnOutdatedCacheIsFoldedAgainByAnyFirstUse(t *testing.T) {
	l := longJournal(t, newStore(t))
	want, nothing := storedState(t, l), func(*Tx) error { return nil }
	for name, use := range map[string]func() error{
		"view":     func() error { return l.View(t.Context(), testAccount, nothing) },
		"update":   func() error { return l.Update(t.Context(), testAccount, nothing) },
		"remember": func() error { return l.Remember(t.Context(), testAccount, nothing) },
	} {
		outdate(t, l)
		must(t, use())
		if got := storedState(t, l); got != want {
			t.Errorf("after a %s the cache is\n%s\nnot\n%s", name, got, want)
		}
	}
}

func TestAnAccountIsListedEvenIfItsOutdatedCacheCannotBeFoldedAgain(t *testing.T) {
	l := newStore(t).funded()
	outdate(t, l)
	tamper(t, l, `UPDATE journal SET entry = entry || ' '`)
	before := storedState(t, l)
	accounts, err := l.Accounts(t.Context())
	must(t, err)
	stored, _, err := l.AsStored(t.Context(), testAccount)
	must(t, err)
	if len(accounts) != 1 || stored.State.Cash.String() != "7" || storedState(t, l) != before {
		t.Errorf("got %+v and %+v", accounts, stored)
	}
}

func TestProcessesThatUpgradeAtOnceLoseNoOrder(t *testing.T) {
	s := newStore(t)
	l := longJournal(t, s)
	outdate(t, l)
	var all errgroup.Group
	for i := range 4 {
		other := s.open()
		all.Go(func() error { return other.Update(t.Context(), testAccount, buying(fmt.Sprint("order-", i))) })
	}
	must(t, all.Wait())
	if state := snapshotOf(t, l).State; state.Buys != 5 || state.Cash.String() != "950" {
		t.Errorf("there are %d buys and cash of %s", state.Buys, state.Cash)
	}
}

func TestWhatAnOlderAttestAddsDuringAnUpgradeIsFoldedToo(t *testing.T) {
	l := newStore(t).funded()
	early := snapshotOf(t, l)
	early.State = early.State.Clone()
	must(t, l.Update(t.Context(), testAccount, buying("late")))
	want := storedState(t, l)
	outdate(t, l)
	must(t, l.replaceOutdated(t.Context(), early))
	if got := storedState(t, l); got != want {
		t.Errorf("the cache is\n%s\nnot\n%s", got, want)
	}
}

func TestADamagedJournalNeverReplacesAnOutdatedCache(t *testing.T) {
	for _, damage := range []string{
		`DELETE FROM journal WHERE seq = 3`,
		`DELETE FROM journal WHERE seq = 2`,
		`DELETE FROM journal`,
		`UPDATE journal SET entry = replace(entry, '1000', '9000')`,
		`UPDATE accounts SET head = 'abc'`,
	} {
		l := newStore(t).funded()
		must(t, l.Update(t.Context(), testAccount, buying("")))
		outdate(t, l)
		tamper(t, l, damage)
		before := storedState(t, l)
		if _, err := l.Snapshot(t.Context(), testAccount); !errors.Is(err, errDamaged) || storedState(t, l) != before {
			t.Errorf("%s: %v", damage, err)
		}
	}
}

func TestACacheOfANewerVersionIsLeftAlone(t *testing.T) {
	l := newStore(t).funded()
	tamper(t, l, `UPDATE accounts SET state = replace(state, '"version":', '"version":9')`)
	before := storedState(t, l)
	err := l.Update(t.Context(), testAccount, buying(""))
	if !errors.Is(err, errNewer) || !strings.Contains(err.Error(), "Upgrade attest") || storedState(t, l) != before {
		t.Errorf("got %v", err)
	}
}
