package ledger

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	postgresWriters = 8
	postgresReaders = 8
	connectWait     = 5 * time.Second
)

// OpenPostgres opens the ledger in the current schema of a PostgreSQL database,
// creating its tables if need be. Its clock is the database's.
func OpenPostgres(ctx context.Context, url string) (*Ledger, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The error would repeat the URL, and with it any password.
		return nil, errors.New("database_url cannot be read. Its form is postgres://user:password@host:5432/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectWait
	}
	p := newPool(stdlib.OpenDB(*config), postgresWriters, postgresReaders)
	p.networked = true
	where := fmt.Sprintf("the database %s at %s", config.Database, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))))
	return open(ctx, postgresEngine{where}, p)
}

type postgresEngine struct{ where string }

func (postgresEngine) now(c *conn) (now time.Time, err error) {
	if !c.lockedAt.IsZero() {
		return c.lockedAt, nil
	}
	err = c.row("SELECT clock_timestamp()")(&now)
	return now, err
}

func (postgresEngine) begin(c *conn, d durability) error {
	commit := "on"
	if d == unsynced {
		commit = "off"
	}
	// The last setting frees an account whose writer's machine has vanished.
	err := c.tune(fmt.Sprintf("SET synchronous_commit = %s; SET lock_timeout = %d; SET idle_in_transaction_session_timeout = '30s'",
		commit, d.lockWait().Milliseconds()))
	if err != nil {
		return err
	}
	return c.exec("BEGIN ISOLATION LEVEL READ COMMITTED")
}

func (postgresEngine) lock(c *conn, name string) error {
	if name == "" {
		return c.exec("SELECT pg_advisory_xact_lock($1)", applicationID)
	}
	// The count makes the clock wait for the lock, and reading it here saves a round trip.
	return c.row(`SELECT clock_timestamp() FROM (SELECT count(*) FROM (SELECT FROM accounts WHERE name = $1 FOR UPDATE) locked) waited`, name)(&c.lockedAt)
}

func (postgresEngine) format(c *conn) (version int, err error) {
	var tables int
	err = c.row(`SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'attest_format'`)(&tables)
	if err == nil && tables > 0 {
		err = c.row(`SELECT max(version) FROM attest_format`)(&version)
	}
	return version, err
}

func (postgresEngine) prepare(*conn) error { return nil }

func (postgresEngine) upgrade(c *conn, version int, script string) error {
	return c.script(fmt.Sprintf("%s\nCREATE TABLE IF NOT EXISTS attest_format (version BIGINT NOT NULL); INSERT INTO attest_format VALUES (%d);",
		strings.ReplaceAll(script, " WITHOUT ROWID", ""), version))
}

// inspect leaves the storage to the server, which checks it as it reads.
func (postgresEngine) inspect(c *conn) error { return c.exec("SELECT") }

func (e postgresEngine) explain(err error) error {
	const restore = "It was left as it is. Restore it from a backup"
	failure, _ := errors.AsType[*pgconn.PgError](err)
	switch code := codeOf(failure); {
	case errors.Is(err, errNewer), errors.Is(err, errDamaged):
		return explainStored(e.where, err, restore)
	case code == "42P07": // duplicate_table
		return fmt.Errorf("%s is %w: %s. It was left as it is. Give attest an empty database or schema", e.where, errForeign, failure.Message)
	case code == "3F000", code == "42501": // invalid_schema_name, insufficient_privilege
		return fmt.Errorf("cannot use %s: %s. Make the user in database_url the owner of the database, or of a schema (CREATE SCHEMA)", e.where, failure.Message)
	case code == "23505", code == "42P01": // unique_violation, undefined_table
		return explainStored(e.where, Damaged("%s", failure.Message), restore)
	case errors.Is(err, errLocked), code == "55P03": // lock_not_available
		return fmt.Errorf("%s stayed %w by other work, so nothing was changed. Try again", e.where, errLocked)
	case errors.As(err, new(driverError)):
		return fmt.Errorf("cannot use %s: %w. Check that it is running and that database_url is right", e.where, err)
	}
	return err
}

func codeOf(failure *pgconn.PgError) string {
	if failure == nil {
		return ""
	}
	return failure.Code
}
