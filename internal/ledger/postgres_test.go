package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

var postgresURL = flag.String("postgres", "", "run on the PostgreSQL database at this `URL`, which must have a query")

// This runs every other test of the package again, with newStore on PostgreSQL.
func TestPostgresPassesTheWholeSuite(t *testing.T) {
	url := testkit.StartPostgres(t).URL
	const skip = "-test.skip=^Test(Postgres|APowerCut|AFailingDisk)" // A faulty disk is always SQLite's.
	suite := exec.CommandContext(t.Context(), os.Args[0], "-test.v", skip, "-postgres", url)
	output, err := suite.CombinedOutput()
	t.Logf("%s", output)
	must(t, err)
}

// postgres makes an empty schema, and returns what opens it on the store's clock.
func (s *store) postgres() func() (*Ledger, error) {
	url := newSchema(s.t, *postgresURL, "")
	return func() (*Ledger, error) {
		l, err := OpenPostgres(s.t.Context(), url)
		if err == nil {
			l.engine = storeClock{l.engine, s}
		}
		return l, err
	}
}

type storeClock struct {
	engine
	store *store
}

func (e storeClock) now(c conn) (time.Time, error) {
	_, err := e.engine.now(c)
	return e.store.now, err
}

func (e storeClock) readAccount(c conn, name string) (accountRow, time.Time, error) {
	row, _, err := e.engine.readAccount(c, name)
	return row, e.store.now, err
}

func (e storeClock) lockAccount(c conn, name string) (accountRow, time.Time, error) {
	row, _, err := e.engine.lockAccount(c, name)
	return row, e.store.now, err
}

// newSchema returns the URL of a new schema, in which it has run some SQL.
func newSchema(t *testing.T, url, statements string) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	url += "&search_path=" + name
	db, err := pgx.Connect(t.Context(), url)
	must(t, err)
	_, err = db.Exec(t.Context(), "CREATE SCHEMA "+name+";"+statements)
	must(t, errors.Join(err, db.Close(t.Context())))
	return url
}

// fundedAt opens a funded ledger that keeps the database's own clock.
func fundedAt(t *testing.T, url string) *Ledger {
	return (&store{t: t, connect: func() (*Ledger, error) { return OpenPostgres(t.Context(), url) }}).funded()
}

func TestPostgres(t *testing.T) {
	server := testkit.StartPostgres(t)
	funded := func(t *testing.T) *Ledger { return fundedAt(t, newSchema(t, server.URL, "")) }

	t.Run("what cannot be opened is named without its password", func(t *testing.T) {
		withPassword := strings.Replace(server.URL, "attest@", "attest:hunter2@", 1)
		foreign := newSchema(t, withPassword, "CREATE TABLE accounts (name TEXT)")
		newer := newSchema(t, withPassword, "CREATE TABLE attest_format AS SELECT 999 AS version")
		noDatabase := strings.Replace(withPassword, "/postgres?", "/absent?", 1)
		for url, want := range map[string]string{
			foreign:                                "not an attest ledger",
			newer:                                  "Upgrade attest",
			noDatabase:                             "that database_url is right",
			withPassword + "&search_path=absent":   "CREATE SCHEMA",
			withPassword + "&connect_timeout=soon": "database_url cannot be read",
		} {
			_, err := OpenPostgres(t.Context(), url)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})

	t.Run("an update is synced even after a note, and dated by the database", func(t *testing.T) {
		l := funded(t)
		expect := func(want string) func(*Tx) error {
			return func(tx *Tx) error {
				var (
					level      string
					begun, now time.Time
				)
				const query = "SELECT current_setting('synchronous_commit'), now(), clock_timestamp()"
				err := tx.Row(query).read(&level, &begun, &now)
				if level != want {
					t.Errorf("synchronous_commit is %s, not %s", level, want)
				}
				if tx.Now.Before(begun.Truncate(time.Millisecond)) || tx.Now.After(now) {
					t.Errorf("it is dated %s, not between %s and %s", tx.Now, begun, now)
				}
				return err
			}
		}
		must(t, l.Remember(t.Context(), testAccount, expect("off")))
		must(t, l.Update(t.Context(), testAccount, expect("on")))
	})

	t.Run("a write that waited for the lock is dated after the wait", func(t *testing.T) {
		l, waited := funded(t), make(chan error)
		var released, dated time.Time
		must(t, l.Update(t.Context(), testAccount, func(tx *Tx) error {
			go func() {
				waited <- l.Update(t.Context(), testAccount, func(tx *Tx) error {
					dated = tx.Now
					return nil
				})
			}()
			for waiting := 0; waiting == 0; {
				must(t, queryRow(tx.conn, "SELECT count(*) FROM pg_locks WHERE NOT granted").read(&waiting))
			}
			return queryRow(tx.conn, "SELECT clock_timestamp() FROM pg_sleep(0.02)").read(&released)
		}))
		if must(t, <-waited); dated.Before(released.Truncate(time.Millisecond)) {
			t.Errorf("it is dated %s, but the lock was held until %s", dated, released)
		}
	})

	t.Run("a write locks only its own account", func(t *testing.T) {
		l := funded(t)
		must(t, l.Create(t.Context(), "other", account.Spot, money.Int(1000)))
		updateOther := func(*Tx) error { return l.Update(t.Context(), "other", buying("a")) }
		must(t, l.Update(t.Context(), testAccount, updateOther))
	})

	t.Run("a note gives up on a locked account", func(t *testing.T) {
		l := funded(t)
		must(t, l.Update(t.Context(), testAccount, func(*Tx) error {
			err := l.Remember(t.Context(), testAccount, noting("s"))
			if !errors.Is(err, errLocked) || errors.Is(err, ErrAnswerLost) {
				t.Errorf("got %v", err)
			}
			return nil
		}))
	})

	t.Run("a caller who has given up is served by an idle connection", func(t *testing.T) {
		l := funded(t)
		ctx, giveUp := context.WithCancel(t.Context())
		giveUp()
		must(t, l.Remember(ctx, testAccount, noting("s")))
		if rows := countRows(t, l, "refused"); rows != 1 {
			t.Errorf("%d rows", rows)
		}
	})

	t.Run("an unanswered commit is not tried again, and a restart needs no reopening", func(t *testing.T) {
		l, attempts := funded(t), 0
		// The second order prepares nothing new, so the crash meets the commit itself.
		must(t, l.Update(t.Context(), testAccount, buying("kept")))
		err := l.Update(t.Context(), testAccount, func(tx *Tx) error {
			attempts++
			must(t, buy(tx, "lost"))
			server.Crash()
			return nil
		})
		if !errors.Is(err, ErrAnswerLost) || attempts != 1 {
			t.Errorf("after %d attempts: %v", attempts, err)
		}
		server.Start()
		// The view holds one connection and the update another, so the next restart kills two.
		must(t, l.View(t.Context(), testAccount, func(*Tx) error {
			return l.Update(t.Context(), testAccount, buying("lost"))
		}))
		server.Crash()
		server.Start()
		if buys := snapshotOf(t, l).State.Buys; buys != 2 {
			t.Errorf("%d buys", buys)
		}
	})
}
