package ledger

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// OpenPostgres opens the ledger in the current schema of a PostgreSQL database,
// creating its tables if need be. Its clock is the database's.
func OpenPostgres(ctx context.Context, url string) (*Ledger, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The error would repeat the URL, and with it any password.
		return nil, errors.New("database_url cannot be read. Its form is postgres://user:password@host:5432/database")
	}
	pool, err := newPostgresPool(ctx, config)
	if err != nil {
		return nil, err
	}
	server := config.ConnConfig
	address := net.JoinHostPort(server.Host, strconv.Itoa(int(server.Port)))
	return open(ctx, postgresEngine{pool, fmt.Sprintf("the database %s at %s", server.Database, address)})
}

type postgresEngine struct {
	*postgresPool
	// where names the database in errors.
	where string
}

func (e postgresEngine) close() error {
	e.shutDown()
	return nil
}

func (postgresEngine) networked() bool { return true }

func (postgresEngine) now(c conn) (now time.Time, err error) {
	err = queryRow(c, "SELECT clock_timestamp()").read(&now)
	return now, err
}

func (postgresEngine) readAccount(c conn, name string) (row accountRow, now time.Time, err error) {
	const query = `SELECT ` + accountColumns + `, clock_timestamp() FROM accounts WHERE name = $1`
	err = row.read(queryRow(c, query, name), &now)
	return row, now, err
}

// lockAccount locks in a subquery, so that the clock is read after any wait for
// the lock. After such a wait, FOR UPDATE returns the row as the other writer left it.
func (postgresEngine) lockAccount(c conn, name string) (row accountRow, now time.Time, err error) {
	const query = `SELECT locked.*, clock_timestamp() FROM (` + selectAccount + ` FOR UPDATE) AS locked`
	err = row.read(queryRow(c, query, name), &now)
	return row, now, err
}

func (postgresEngine) format(c conn) (version int, err error) {
	const query = `SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'attest_format'`
	var tables int
	err = queryRow(c, query).read(&tables)
	if err == nil && tables > 0 {
		err = queryRow(c, `SELECT max(version) FROM attest_format`).read(&version)
	}
	return version, err
}

func (postgresEngine) prepare(conn) error { return nil }

func (postgresEngine) lockSchema(c conn) error {
	return c.exec("SELECT pg_advisory_xact_lock($1)", applicationID)
}

func (postgresEngine) upgrade(c conn, version int, script string) error {
	return c.script(fmt.Sprintf(`%s
		CREATE TABLE IF NOT EXISTS attest_format (version BIGINT NOT NULL);
		INSERT INTO attest_format VALUES (%d);`,
		strings.ReplaceAll(script, " WITHOUT ROWID", ""), version))
}

// inspect only sees that the server answers. The server checks its storage as it reads.
func (postgresEngine) inspect(c conn) error { return c.exec("SELECT") }

// PostgreSQL's error codes, by the names in its manual.
const (
	uniqueViolation       = "23505"
	readOnlyTransaction   = "25006"
	invalidSchemaName     = "3F000"
	insufficientPrivilege = "42501"
	undefinedTable        = "42P01"
	duplicateTable        = "42P07"
	diskFull              = "53100"
	lockNotAvailable      = "55P03"
)

func (e postgresEngine) explain(err error) error {
	const (
		restore     = "It was left as it is. Restore it from a backup"
		useEmpty    = "It was left as it is. Give attest an empty database or schema"
		makeOwner   = "Make the user in database_url the owner of the database, or of a schema (CREATE SCHEMA)"
		checkServer = "Check that it is running and that database_url is right"
		usePrimary  = "Point database_url at the primary server, and turn default_transaction_read_only off"
		endSession  = "Try again. If it lasts, find the open transaction in pg_stat_activity and end it"
	)
	var code, message string
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		code, message = failure.Code, failure.Message
	}
	switch {
	case errors.Is(err, errNewer), errors.Is(err, errDamaged):
		return explainStored(e.where, err, restore)
	case code == duplicateTable:
		return fmt.Errorf("%s is %w: %s. %s", e.where, errForeign, message, useEmpty)
	case code == invalidSchemaName, code == insufficientPrivilege:
		return fmt.Errorf("cannot use %s: %s. %s", e.where, message, makeOwner)
	case code == uniqueViolation, code == undefinedTable:
		return explainStored(e.where, Damaged("%s", message), restore)
	case errors.Is(err, errLocked), code == lockNotAvailable:
		return fmt.Errorf("%s stayed %w by other work, so nothing was changed. %s", e.where, errLocked, endSession)
	case code == readOnlyTransaction:
		return unwritable(e.where, "it is read-only", usePrimary)
	case code == diskFull:
		return unwritable(e.where, "its disk is full ("+message+")", "Free some space on the database's server")
	case errors.As(err, new(driverError)):
		return fmt.Errorf("cannot use %s: %w. %s", e.where, err, checkServer)
	}
	return err
}
