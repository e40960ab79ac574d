package ledger

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// entriesToRestore returns enough entries for several transactions. Its third places an order that
// stays open, and clientID names each buy after that.
func entriesToRestore(t *testing.T, clientID func(i int) string) (entries []Entry) {
	t.Helper()
	s := newStore(t)
	source, ten := s.open(), money.Int(10)
	must(t, source.Create(t.Context(), testAccount, account.Spot, money.Int(1e6)))
	resting := oneSOL("resting")
	resting.LimitPrice, resting.GTC = money.Int(1), true
	must(t, source.Update(t.Context(), testAccount, func(tx *Tx) error {
		quotes := map[account.Symbol]account.Quote{"SOLUSDT": {Bid: ten, Ask: ten, Time: tx.Now}}
		_, err := tx.Append(account.Decide(tx.State, resting, account.Inputs{
			Now: tx.Now, Prices: account.Prices{Quotes: quotes},
			Terms: account.Terms{MaxOrderNotional: ten, MaxDailyLoss: ten, MaxQuoteAgeSeconds: ten},
		}).Events...)
		for i := 0; i < discardBatch+100 && err == nil; i++ {
			err = buy(tx, fmt.Sprint("buy-", i))
		}
		return err
	}))
	for {
		page, err := source.Journal(t.Context(), testAccount, int64(len(entries)))
		if must(t, err); len(page) == 0 {
			return entries
		}
		for _, stored := range page {
			entry, err := stored.Parse(testAccount)
			must(t, err)
			if fill, ok := entry.Event.(account.Filled); ok {
				fill.Order.ClientOrderID = clientID(len(entries))
				entry.Event = fill
			}
			entries = append(entries, entry)
		}
	}
}

func distinctIDs(i int) string { return fmt.Sprint("order-", i) }

// restoreWith restores entries, and calls meanwhile when all but the last transaction are done.
func restoreWith(t *testing.T, l *Ledger, entries []Entry, meanwhile func()) error {
	return l.Restore(t.Context(), testAccount, func(write func(Entry) error) error {
		for _, entry := range entries {
			if err := write(entry); err != nil {
				return err
			}
		}
		meanwhile()
		return nil
	})
}

// killRestore ends a restore with no chance to clean up.
func killRestore(t *testing.T, l *Ledger, entries []Entry) {
	t.Helper()
	ended := make(chan error, 1)
	go func() {
		defer close(ended)
		ended <- restoreWith(t, l, entries, runtime.Goexit)
	}()
	must(t, <-ended)
}

func expectRows(t *testing.T, l *Ledger, journal, orders int) {
	t.Helper()
	if j, o := countRows(t, l, "journal"), countRows(t, l, "orders"); j != journal || o != orders {
		t.Errorf("there are %d entries and %d orders, want %d and %d", j, o, journal, orders)
	}
}

func expectRestored(t *testing.T, l *Ledger, entries []Entry) {
	t.Helper()
	must(t, l.Inspect(t.Context()))
	expectRows(t, l, len(entries), len(entries)-2)
	page, err := l.Journal(t.Context(), testAccount, 0)
	must(t, err)
	heads, err := l.Heads(t.Context())
	must(t, err)
	if page[0].Hash != entries[0].Hash || string(page[0].Text) != entries[0].Text || heads[testAccount] == "" {
		t.Errorf("the first entry is %s, and the heads are %v", page[0].Text, heads)
	}
}

func TestALongRestore(t *testing.T) {
	entries := entriesToRestore(t, distinctIDs)

	t.Run("is hidden, and holds no lock between its transactions", func(t *testing.T) {
		s := newStore(t)
		other := s.open()
		must(t, other.Create(t.Context(), "other", account.Spot, money.Int(1000)))
		must(t, restoreWith(t, s.open(), entries, func() {
			must(t, other.Update(t.Context(), "other", buying("a")))
			_, verifying := other.Cached(t.Context(), testAccount)
			trading := other.Update(t.Context(), testAccount, buying("a"))
			if !errors.Is(verifying, ErrNoAccount) || !errors.Is(trading, ErrNoAccount) {
				t.Errorf("verifying gives %v, and trading %v", verifying, trading)
			}
			page, errJournal := other.Journal(t.Context(), testAccount, 0)
			accounts, errAccounts := other.Accounts(t.Context())
			heads, errHeads := other.Heads(t.Context())
			must(t, errors.Join(errJournal, errAccounts, errHeads))
			written := countRows(t, other, "journal")
			if len(page) != 0 || len(accounts) != 1 || len(heads) != 1 || written < stagedEntries {
				t.Errorf("of %d entries %d show, with %d accounts and the heads %v",
					written, len(page), len(accounts), heads)
			}
		}))
		must(t, other.Update(t.Context(), testAccount, buying("a")))
	})

	t.Run("that was killed gives way to a second try", func(t *testing.T) {
		l := newStore(t).open()
		killRestore(t, l, entries)
		must(t, restoreWith(t, l, entries, func() {}))
		expectRestored(t, l, entries)
	})

	t.Run("that was killed gives way to a new account", func(t *testing.T) {
		s := newStore(t)
		killRestore(t, s.open(), entries)
		expectRows(t, s.funded(), 1, 0)
	})

	t.Run("is cleared only once it has fallen silent", func(t *testing.T) {
		s := newStore(t)
		l := s.open()
		must(t, l.Create(t.Context(), "a", account.Spot, money.Int(1000)))
		killRestore(t, l, entries)
		must(t, l.ClearAbandoned(t.Context()))
		expectRows(t, l, 1+2*stagedEntries, 2*stagedEntries-2)
		s.now = s.now.Add(importSilence + time.Second)
		must(t, l.ClearAbandoned(t.Context()))
		expectRows(t, l, 1, 0)
	})

	t.Run("that was overtaken leaves the other import alone", func(t *testing.T) {
		s := newStore(t)
		l, other := s.open(), s.open()
		halfway, resume, ended := make(chan bool), make(chan bool), make(chan error)
		err := restoreWith(t, l, entries, func() {
			go func() { ended <- restoreWith(t, other, entries, func() { close(halfway); <-resume }) }()
			<-halfway
		})
		close(resume)
		if must(t, <-ended); !errors.Is(err, ErrOvertaken) {
			t.Errorf("got %v", err)
		}
		expectRestored(t, l, entries)
	})

	t.Run("loses to an account of its name in another case", func(t *testing.T) {
		l := newStore(t).open()
		err := restoreWith(t, l, entries, func() {
			must(t, l.Create(t.Context(), "MAIN", account.Spot, money.Int(1000)))
		})
		if expectRows(t, l, 1, 0); !errors.Is(err, ErrAccountExists) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("has one winner among several at once", func(t *testing.T) {
		const racers = 3
		s, ended, winners := newStore(t), make(chan error), 0
		for range racers {
			l := s.open()
			go func() { ended <- restoreWith(t, l, entries, func() {}) }()
		}
		for range racers {
			if err := <-ended; err == nil {
				winners++
			} else if !errors.Is(err, ErrOvertaken) && !errors.Is(err, ErrAccountExists) {
				t.Error(err)
			}
		}
		if expectRestored(t, s.open(), entries); winners != 1 {
			t.Errorf("%d imports succeeded", winners)
		}
	})
}

func TestRestoreFindsAClientIDReusedInAnyTransaction(t *testing.T) {
	for _, distance := range []int{10, stagedEntries + 10} {
		entries := entriesToRestore(t, func(i int) string { return distinctIDs(i % distance) })
		l := newStore(t).open()
		if err := restoreWith(t, l, entries, func() {}); !errors.Is(err, ErrClientIDReused) {
			t.Errorf("%d entries apart: got %v", distance, err)
		}
		expectRows(t, l, 0, 0)
	}
}
