package ledger

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

// ordering does what an order does: it looks its id up, fills, and notes that for its session.
func ordering(clientID string) func(*Tx) error {
	return func(tx *Tx) error {
		if _, err := tx.OrderByClientID(clientID); err != nil {
			return err
		}
		return errors.Join(buy(tx, clientID), noting(clientID)(tx))
	}
}

// relayed returns a funded ledger in a new schema, and the relay that it talks through.
func relayed(t *testing.T, server *testkit.Postgres) (*Ledger, *relay) {
	r := startRelay(t, newSchema(t, server.URL, ""))
	return fundedAt(t, r.url), r
}

func TestPostgresRoundTrips(t *testing.T) {
	l, r := relayed(t, testkit.StartPostgres(t))
	ctx := t.Context()
	for _, c := range []struct {
		name string
		want int64
		call func(id string) error
	}{
		{"an order", 3, func(id string) error { return l.Update(ctx, testAccount, ordering(id)) }},
		{"a note", 2, func(id string) error { return l.Remember(ctx, testAccount, noting("note "+id)) }},
		{"a view", 1, func(string) error { return l.View(ctx, testAccount, func(*Tx) error { return nil }) }},
	} {
		must(t, c.call("first")) // This one prepares the statements.
		r.roundTrips.Store(0)
		must(t, c.call("second"))
		if got := r.roundTrips.Load(); got != c.want {
			t.Errorf("%s took %d round trips, not %d", c.name, got, c.want)
		}
	}
	if opened := r.connections.Load(); opened != 1 {
		t.Errorf("one call at a time opened %d connections", opened)
	}
}

func TestPostgresBufferedWrites(t *testing.T) {
	server := testkit.StartPostgres(t)

	t.Run("one that is refused is not a lost answer", func(t *testing.T) {
		for statement, want := range map[string]string{
			`INSERT INTO journal SELECT * FROM journal`:        "damaged",
			`DELETE FROM absent`:                               "damaged",
			`DO $$ BEGIN RAISE lock_not_available; END $$`:     "stayed locked",
			`DO $$ BEGIN RAISE disk_full; END $$`:              "disk_full",
			`DO $$ BEGIN RAISE insufficient_privilege; END $$`: "CREATE SCHEMA",
		} {
			l, _ := relayed(t, server)
			err := l.Update(t.Context(), testAccount, func(tx *Tx) error {
				return errors.Join(buy(tx, "a"), tx.Exec(statement))
			})
			if err == nil || errors.Is(err, ErrAnswerLost) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", statement, err, want)
			}
			if entries := countRows(t, l, "journal"); entries != 1 {
				t.Errorf("%s left %d entries", statement, entries)
			}
		}
	})

	t.Run("one whose error is ignored still fails the commit", func(t *testing.T) {
		l, _ := relayed(t, server)
		err := l.Update(t.Context(), testAccount, func(tx *Tx) error {
			_ = tx.Exec(`INSERT INTO journal SELECT * FROM journal`)
			_, _ = tx.OrderByID(1)
			return nil
		})
		if !errors.Is(err, errDamaged) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a commit that is kept but not answered is a lost answer", func(t *testing.T) {
		l, r := relayed(t, server)
		must(t, l.Update(t.Context(), testAccount, ordering("first")))
		err := l.Update(t.Context(), testAccount, func(tx *Tx) error {
			defer r.loseAnswer.Store(true)
			return ordering("second")(tx)
		})
		if buys := snapshotOf(t, l).State.Buys; !errors.Is(err, ErrAnswerLost) || buys != 2 {
			t.Errorf("%d buys after %v", buys, err)
		}
	})

	t.Run("a transaction with no query is done once though its connection is dead", func(t *testing.T) {
		l, r := relayed(t, server)
		insert := func(c conn) error { return c.exec(`INSERT INTO checked VALUES ('main', 1, 0, '[]', 0)`) }
		must(t, l.write(t.Context(), synced, insert))
		r.loseAnswer.Store(true)
		must(t, l.write(t.Context(), synced, insert))
		if rows := countRows(t, l, "checked"); rows != 2 {
			t.Errorf("two writes left %d rows", rows)
		}
	})

	t.Run("a long transaction holds few of them, and is still all or nothing", func(t *testing.T) {
		l, _ := relayed(t, server)
		regret := errors.New("regret")
		err := l.Update(t.Context(), testAccount, func(tx *Tx) error {
			for i := range 2 * maxBuffered {
				must(t, noting(fmt.Sprint(i))(tx))
			}
			if held := len(tx.conn.(*postgresConn).buffered); held >= maxBuffered {
				t.Errorf("%d statements are held", held)
			}
			return regret
		})
		if rows := countRows(t, l, "refused"); !errors.Is(err, regret) || rows != 0 {
			t.Errorf("%d rows after %v", rows, err)
		}
	})
}
