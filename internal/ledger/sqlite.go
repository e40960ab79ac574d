package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const sqliteReaders = 4

// OpenSQLite opens the ledger in a file, creating it if need be. A file that is
// not attest's, is damaged or comes from a newer version is left untouched.
func OpenSQLite(ctx context.Context, path string, clock func() time.Time) (*Ledger, error) {
	// Safer file locks and cheaper syncs. An error only means that the system lacks them.
	_, _ = sqlite.OFDLocking(true)
	_, _ = sqlite.Fdatasync(true)

	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	e := &sqliteEngine{path: path, clock: clock}
	// SQLite would take a file of one byte for an empty database, and write over it.
	if info, err := os.Stat(path); err == nil {
		if info.Size() == 1 {
			return nil, e.explain(errForeign)
		}
	} else if err := createPrivate(path); err != nil {
		const remedy = "Check the folder's permissions, or choose another with --home"
		return nil, fmt.Errorf("cannot create the ledger: %w. %s", err, remedy)
	}
	db, err := sql.Open("sqlite", sqliteURL(path))
	if err != nil {
		return nil, err
	}
	e.sqlitePool = newSQLitePool(db, sqliteReaders)
	return open(ctx, e)
}

// sqliteURL names a file, with the settings of every connection to it.
func sqliteURL(path string) string {
	pragmas := []string{
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()),
		"temp_store(memory)",
		// On macOS a plain sync stops at the drive's cache.
		"fullfsync(1)",
		"checkpoint_fullfsync(1)",
	}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=" + strings.Join(pragmas, "&_pragma="),
	}
	return source.String()
}

// createPrivate makes an empty file for its owner alone, unless one exists.
// SQLite gives its side files the same permissions.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

type sqliteEngine struct {
	*sqlitePool
	path  string
	clock func() time.Time
}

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
	case errors.Is(err, errForeign), code == sqlitelib.SQLITE_NOTADB:
		return fmt.Errorf("%s is %w. %s", e.path, errForeign, moveAway)
	case errors.Is(err, errNewer), errors.Is(err, errDamaged):
		return explainStored(e.path, err, restore)
	case code == sqlitelib.SQLITE_CORRUPT, code == sqlitelib.SQLITE_CONSTRAINT, code == sqlitelib.SQLITE_ERROR:
		return explainStored(e.path, Damaged("%v", err), restore)
	case errors.Is(err, errLocked), code == sqlitelib.SQLITE_BUSY:
		return fmt.Errorf("%s stayed %w by another program, so nothing was changed. %s", e.path, errLocked, closeOther)
	case code != 0:
		return fmt.Errorf("cannot use %s: %w. Check its permissions and that the disk has room", e.path, err)
	}
	return err
}

// syncFailed reports whether a commit was written but not confirmed, so that it
// may yet turn up after a restart.
func syncFailed(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code() == sqlitelib.SQLITE_IOERR_FSYNC
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (e *sqliteEngine) inspect(c conn) error {
	var verdict string
	if err := queryRow(c, "PRAGMA quick_check(1)").read(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return Damaged("%s", strings.Join(strings.Fields(verdict), " "))
}
