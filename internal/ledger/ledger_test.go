package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/money"
)

func TestRacingCreatorsMakeOneAccount(t *testing.T) {
	for range 10 {
		s := newStore(t)
		var (
			racers  errgroup.Group
			created atomic.Int32
		)
		for range 8 {
			racers.Go(func() error {
				l, err := s.connect()
				if err != nil {
					return err
				}
				if err = l.Create(t.Context(), testAccount, account.Spot, money.Int(1000)); err == nil {
					created.Add(1)
				} else if errors.Is(err, ErrAccountExists) {
					err = nil
				}
				return errors.Join(err, l.Close())
			})
		}
		must(t, racers.Wait())
		if entries := countRows(t, s.open(), "journal"); created.Load() != 1 || entries != 1 {
			t.Fatalf("%d creators succeeded and left %d entries", created.Load(), entries)
		}
	}
}

func TestRacingUpdatesFormOneChain(t *testing.T) {
	s := newStore(t)
	ledgers := []*Ledger{s.funded(), s.open(), s.open()}
	var racers errgroup.Group
	for i := range 120 {
		l := ledgers[i%len(ledgers)]
		racers.Go(func() error { return l.Update(t.Context(), testAccount, buying(fmt.Sprint(i))) })
	}
	must(t, racers.Wait())
	must(t, s.open().View(t.Context(), testAccount, func(tx *Tx) error {
		if tx.State.Buys != 100 || !tx.State.Cash.IsZero() {
			t.Errorf("%d buys left %s, but the cash was enough for exactly 100", tx.State.Buys, tx.State.Cash)
		}
		head := ""
		for seq := range tx.State.Seq {
			entry, err := tx.Entry(seq + 1)
			if err != nil || entry.Prev != head {
				return fmt.Errorf("entry %d follows %q, not %q: %w", seq+1, entry.Prev, head, err)
			}
			head = entry.Hash
		}
		if head != tx.Head {
			t.Errorf("the head is %s, but the chain ends on %s", tx.Head, head)
		}
		return nil
	}))
}

func TestAFailedUpdateWritesNothing(t *testing.T) {
	endings := map[string]func(*Tx) error{
		"error": func(*Tx) error { return errors.New("changed my mind") },
		"panic": func(*Tx) error { panic("a bug") },
		"entry that does not fit": func(tx *Tx) error {
			_, err := tx.Append(account.WrittenOff{Symbol: "SOLUSDT", Quantity: money.Int(1), Cost: money.Int(3)})
			return err
		},
		"client id used twice": buying("a"),
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			l := newStore(t).funded()
			before := storedAccount(t, l)
			func() {
				defer func() { _ = recover() }()
				if l.Update(t.Context(), testAccount, func(tx *Tx) error {
					must(t, buy(tx, "a"))
					return end(tx)
				}) == nil {
					t.Error("the update succeeded")
				}
			}()
			if after := storedAccount(t, l); after != before {
				t.Errorf("the account became %+v", after)
			}
			if entries, orders := countRows(t, l, "journal"), countRows(t, l, "orders"); entries != 1 || orders != 0 {
				t.Errorf("it left %d entries and %d orders", entries, orders)
			}
			if buys := snapshotOf(t, l).State.Buys; buys != 0 {
				t.Errorf("a view sees %d buys", buys)
			}
			must(t, l.Update(t.Context(), testAccount, buying("a")))
		})
	}
}

func TestAnUpdateReadsItsOwnWrites(t *testing.T) {
	must(t, newStore(t).funded().Update(t.Context(), testAccount, func(tx *Tx) error {
		must(t, buy(tx, "a"))
		order, err := tx.OrderByClientID("a")
		if order == nil || order.Hash != tx.Head {
			t.Errorf("the order just written reads as %+v", order)
		}
		return err
	}))
}

func TestGivingUpDoesNotCutACommitShort(t *testing.T) {
	l := newStore(t).funded()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	must(t, l.Update(ctx, testAccount, func(tx *Tx) error {
		giveUp()
		return buy(tx, "")
	}))
	if buys := snapshotOf(t, l).State.Buys; buys != 1 {
		t.Errorf("%d buys", buys)
	}
}

func TestOnlyAnUpdateWritesTheJournal(t *testing.T) {
	l := newStore(t).funded()
	if l.View(t.Context(), testAccount, buying("")) == nil || l.Remember(t.Context(), testAccount, buying("")) == nil {
		t.Error("an entry was accepted with no promise that it reaches the disk")
	}
	if entries := countRows(t, l, "journal"); entries != 1 {
		t.Errorf("%d entries", entries)
	}
}

func TestAccountsAreApart(t *testing.T) {
	l := newStore(t).funded()
	if err := l.Update(t.Context(), "other", buying("a")); !errors.Is(err, ErrNoAccount) {
		t.Errorf("before it exists: %v", err)
	}
	must(t, l.Create(t.Context(), "other", account.Spot, money.Int(50)))
	for _, name := range []string{testAccount, "other"} {
		must(t, l.Update(t.Context(), name, buying("a")))
	}
	all, err := l.Accounts(t.Context())
	must(t, err)
	if len(all) != 2 || all[0].State.Cash.String() != "990" || all[1].State.Cash.String() != "40" {
		t.Errorf("got %+v", all)
	}
}

func TestEntriesNeverGoBackInTime(t *testing.T) {
	s := newStore(t)
	l, opened := s.funded(), s.now
	s.now = opened.Add(-time.Hour)
	must(t, l.Update(t.Context(), testAccount, buying("")))
	if last := snapshotOf(t, l).HeadTime; last.Before(opened) {
		t.Errorf("the last entry is dated %s, and the first %s", last, opened)
	}
}

func TestEditedRowsAreCalledDamaged(t *testing.T) {
	for _, edit := range []string{
		`UPDATE accounts SET state = replace(state, '"cash":"990"', '"cash":"9990"')`,
		`UPDATE accounts SET state = 'null'`,
		`UPDATE accounts SET notes = '{'`,
		`UPDATE journal SET entry = replace(entry, '"price":"10"', '"price":"1"')`,
		`DELETE FROM journal WHERE seq = 3`,
		`UPDATE orders SET seq = 1`,
	} {
		l := newStore(t).funded()
		must(t, l.Update(t.Context(), testAccount, buying("a")))
		tamper(t, l, edit)
		err := l.View(t.Context(), testAccount, func(tx *Tx) error {
			_, err := tx.OrderByClientID("a")
			return err
		})
		if !errors.Is(err, errDamaged) || !strings.Contains(err.Error(), "backup") {
			t.Errorf("after %s: %v", edit, err)
		}
	}
}
