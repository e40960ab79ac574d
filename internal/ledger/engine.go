package ledger

import (
	"context"
	"time"
)

// An engine is all that differs between databases. SQLite's is in the files named
// sqlite*.go, and PostgreSQL's in postgres*.go. The rest of the package suits both.
type engine interface {
	// read lends a connection, with no transaction open.
	read(ctx context.Context, use func(conn) error) error
	// write does work in a transaction, and commits it unless work fails.
	write(ctx context.Context, d durability, work func(conn) error) error
	close() error

	// now reads the clock that entries are dated by.
	now(c conn) (time.Time, error)
	// readAccount returns an account's row and the time, or ErrNoAccount.
	readAccount(c conn, name string) (accountRow, time.Time, error)
	// lockAccount is readAccount inside a write. It keeps other writers off the
	// account until the transaction ends, and reads the clock once it has the lock.
	lockAccount(c conn, name string) (accountRow, time.Time, error)

	schema

	// networked reports whether the database is a server.
	networked() bool
	// explain turns a driver's error into a cause and a remedy.
	explain(err error) error
}

// A schema is the part of an engine that looks after the tables themselves.
type schema interface {
	// format returns the version of the stored tables, 0 if there are none.
	format(c conn) (int, error)
	// prepare readies the database for a migration, outside any transaction.
	prepare(c conn) error
	// lockSchema makes other migrations wait until the transaction ends.
	lockSchema(c conn) error
	// upgrade runs one migration and records the version that it leads to.
	upgrade(c conn, version int, script string) error
	// inspect looks for damage below the level of tables.
	inspect(c conn) error
}

// A conn is one database connection, lent to one goroutine. It ignores the
// caller's cancellation, which must not cut a commit short.
type conn interface {
	// exec runs a statement that returns no rows. In a transaction it may be put
	// off until the next query or the commit, which then returns its error.
	exec(statement string, args ...any) error
	// each runs a query, and calls use for each of its rows.
	each(query string, args []any, use func(Scan) error) error
	// script runs several statements that take no arguments.
	script(statements string) error
}

// A durability says whether a commit waits for the disk.
type durability bool

const (
	synced   durability = true
	unsynced durability = false
)

// lockWait is how long a call waits for a connection or a lock.
const lockWait = 8 * time.Second

// lockWait is shorter for an unsynced write, which is not worth holding up an answer for.
func (d durability) lockWait() time.Duration {
	if d == unsynced {
		return lockWait / 4
	}
	return lockWait
}
