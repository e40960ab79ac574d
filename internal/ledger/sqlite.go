package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

type sqliteEngine struct {
	*sqlitePool
	path  string
	clock func() time.Time
	// readOnly stands in for the pool while isReadOnly is set.
	readOnly   readOnlyConn
	isReadOnly atomic.Bool
}

func (e *sqliteEngine) read(ctx context.Context, use func(conn) error) error {
	if !e.isReadOnly.Load() {
		// On a full disk a new connection fails at once, with no room for the wal's index.
		if err := e.sqlitePool.read(ctx, use); sqliteExtendedCode(err) != sqlitelib.SQLITE_IOERR_SHMSIZE {
			return err
		}
		e.isReadOnly.Store(true)
	}
	return use(&e.readOnly)
}

func (e *sqliteEngine) write(ctx context.Context, d durability, work func(conn) error) error {
	if e.isReadOnly.Load() {
		if err := e.leaveReadOnly(ctx); err != nil {
			return err
		}
	}
	return e.sqlitePool.write(ctx, d, work)
}

// leaveReadOnly looks again, so that a server needs no restart once the fault is mended.
func (e *sqliteEngine) leaveReadOnly(ctx context.Context) error {
	e.readOnly.mu.Lock()
	defer e.readOnly.mu.Unlock()
	if err := statSQLite(e.path).checkWritable(); err != nil {
		return err
	}
	_ = e.readOnly.disconnect() // It wrote nothing.
	err := e.connectToWrite(ctx)
	if err == nil {
		e.isReadOnly.Store(false)
	}
	return err
}

func (e *sqliteEngine) close() error { return errors.Join(e.sqlitePool.close(), e.readOnly.close()) }

func (e *sqliteEngine) networked() bool { return false }

func (e *sqliteEngine) now(conn) (time.Time, error) { return e.clock(), nil }

func (e *sqliteEngine) readAccount(c conn, name string) (row accountRow, now time.Time, err error) {
	now = e.clock()
	err = row.read(queryRow(c, selectAccount, name))
	return row, now, err
}

// lockAccount only reads, since a write transaction has already locked the whole file.
func (e *sqliteEngine) lockAccount(c conn, name string) (accountRow, time.Time, error) {
	return e.readAccount(c, name)
}

// lockSchema does nothing, for the same reason.
func (e *sqliteEngine) lockSchema(conn) error { return nil }

func (e *sqliteEngine) format(c conn) (version int, err error) {
	var id, tables int
	err = queryRow(c, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).read(&id, &version, &tables)
	blank := id == 0 && version == 0 && tables == 0
	if err == nil && id != applicationID && !blank {
		err = errForeign
	}
	return version, err
}

// prepare switches a new file to WAL. SQLite ignores busy_timeout for this, so
// processes that race to create a ledger must try again themselves.
func (e *sqliteEngine) prepare(c conn) error {
	deadline := time.Now().Add(lockWait)
	for {
		err := c.script("PRAGMA journal_mode = WAL")
		if sqliteCode(err) != sqlitelib.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (e *sqliteEngine) upgrade(c conn, version int, script string) error {
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, version)
	return c.script(script + "\n" + stamp)
}

func (e *sqliteEngine) explain(err error) error {
	const (
		restore    = "It was left as it is. Restore it from a backup, or move it away to start a new ledger"
		moveAway   = "It was left as it is. Move it away, or choose another folder with --home"
		closeOther = "Close whatever has it open, and try again"
	)
	switch code := sqliteCode(err); {
	case errors.Is(err, ErrUnwritable):
		return err
	case errors.Is(err, errForeign), code == sqlitelib.SQLITE_NOTADB:
		return fmt.Errorf("%s is %w. %s", e.path, errForeign, moveAway)
	case errors.Is(err, errNewer), errors.Is(err, errDamaged):
		return explainStored(e.path, err, restore)
	case isDamage(err):
		return explainStored(e.path, Damaged("%v", err), restore)
	case errors.Is(err, errLocked), code == sqlitelib.SQLITE_BUSY:
		return fmt.Errorf("%s stayed %w by another program, so nothing was changed. %s", e.path, errLocked, closeOther)
	case code == sqlitelib.SQLITE_FULL, sqliteExtendedCode(err) == sqlitelib.SQLITE_IOERR_SHMSIZE:
		return unwritable(e.path, "its disk is full", "Free some space there")
	case sqliteExtendedCode(err) == sqlitelib.SQLITE_READONLY_ROLLBACK:
		return unwritable(e.path, "it is read-only, and a write that was cut short must be undone", makeWritable)
	case code == sqlitelib.SQLITE_READONLY, errors.Is(err, errNeedsWriting):
		return cmp.Or(statSQLite(e.path).checkWritable(), unwritable(e.path, err.Error(), makeWritable))
	case code != 0:
		return fmt.Errorf("cannot use %s: %w. Check its permissions and that the disk has room", e.path, err)
	}
	return err
}

func isDamage(err error) bool {
	code := sqliteCode(err)
	return errors.Is(err, errDamaged) ||
		code == sqlitelib.SQLITE_CORRUPT || code == sqlitelib.SQLITE_CONSTRAINT || code == sqlitelib.SQLITE_ERROR
}

// syncFailed reports whether a commit was written but not confirmed, so that it
// may yet turn up after a restart.
func syncFailed(err error) bool { return sqliteExtendedCode(err) == sqlitelib.SQLITE_IOERR_FSYNC }

func sqliteCode(err error) int { return sqliteExtendedCode(err) & 0xff }

func sqliteExtendedCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return 0
}

func (e *sqliteEngine) inspect(c conn) error {
	var verdict string
	if err := queryRow(c, "SELECT * FROM pragma_quick_check LIMIT 1").read(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return Damaged("%s", strings.Join(strings.Fields(verdict), " "))
}
