package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

// A readOnlyConn is a conn that changes no file and makes none. Callers take turns on it.
//
// SQLite's locks are in the side files. While another process keeps those, they protect this
// reader too. Otherwise it reads with no lock, and repeats a query if a file changed under it.
type readOnlyConn struct {
	path string

	mu   sync.Mutex
	db   *sql.DB
	conn *sqliteConn
	// unlocked holds the files as they were at connecting, if conn takes no locks.
	unlocked *sqliteFiles
	// seen holds the files from which connect chose how to read them.
	seen sqliteFiles
}

var (
	errFilesChanged = errors.New("the ledger's files changed while they were read")
	errNeedsWriting = errors.New("it has yet to be set up")
)

func (r *readOnlyConn) exec(string, ...any) error { return errNeedsWriting }
func (r *readOnlyConn) script(string) error       { return errNeedsWriting }

func (r *readOnlyConn) each(query string, args []any, use func(Scan) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for deadline := time.Now().Add(lockWait); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		err := r.tryEach(query, args, use)
		if err != nil {
			_ = r.disconnect() // The caller gets the error that matters.
		}
		if !r.isWorthRetrying(err) {
			return err
		}
	}
	return errLocked
}

// isWorthRetrying reports whether an error came of a writer's work at that moment.
func (r *readOnlyConn) isWorthRetrying(err error) bool {
	switch {
	case errors.Is(err, errFilesChanged), sqliteCode(err) == sqlitelib.SQLITE_BUSY:
		return true
	case sqliteCode(err) == sqlitelib.SQLITE_CANTOPEN, sqliteExtendedCode(err) == sqlitelib.SQLITE_READONLY_CANTINIT:
		// A new ledger goes from a journal to a wal, whose index a reader may neither make nor fill.
		return r.seen.haveChanged()
	}
	// A writer that has just begun has yet to build the index.
	return sqliteExtendedCode(err) == sqlitelib.SQLITE_READONLY_RECOVERY
}

// tryEach calls use only with rows that were read from unchanged files.
func (r *readOnlyConn) tryEach(query string, args []any, use func(Scan) error) error {
	if r.conn == nil {
		if err := r.connect(); err != nil {
			return cmp.Or(r.checkUnchanged(), err)
		}
	}
	if r.unlocked == nil {
		return r.conn.each(query, args, use)
	}
	// MATERIALIZED reads all the rows before it gives the first, so one check covers them.
	check := sync.OnceValue(r.checkUnchanged)
	err := r.conn.each(`WITH result AS MATERIALIZED (`+query+`) SELECT * FROM result`, args, func(scan Scan) error {
		if err := check(); err != nil {
			return err
		}
		return use(scan)
	})
	return cmp.Or(check(), err)
}

func (r *readOnlyConn) checkUnchanged() error {
	if r.unlocked != nil && r.unlocked.haveChanged() {
		return errFilesChanged
	}
	return nil
}

func (r *readOnlyConn) connect() error {
	files := statSQLite(r.path)
	r.seen = files
	switch {
	case files.shm != nil && files.walSuitsReadOnlyIndex():
		err := r.connectWith("readonly_shm=1")
		unusableIndex := []int{sqlitelib.SQLITE_CANTOPEN, sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_PROTOCOL}
		if !slices.Contains(unusableIndex, sqliteCode(err)) {
			return err
		}
		// The index is of no use to a reader, or its writer has just left.
		_ = r.disconnect()
		files = statSQLite(r.path)
	case hasContent(files.journal):
		return r.connectWith("readonly_shm=1") // SQLite refuses a write that was left half done.
	}
	files.waitOutLastWrite()
	r.unlocked = &files
	if !hasContent(files.wal) {
		return r.connectWith("immutable=1")
	}
	// In exclusive mode SQLite indexes the wal in memory. These file systems skip the lock for that.
	lockless := "unix-none"
	if runtime.GOOS == "windows" {
		lockless = "win32-none"
	}
	return r.connectWith("_pragma=locking_mode(exclusive)&vfs=" + lockless)
}

func (r *readOnlyConn) connectWith(options string) (err error) {
	if r.db, err = sql.Open("sqlite", fileURL(r.path, "mode=ro&_pragma=temp_store(memory)&"+options)); err != nil {
		return err
	}
	raw, err := r.db.Conn(context.Background())
	if err != nil {
		return driverError{err}
	}
	r.conn = newSQLiteConn(raw)
	// Without this, closing could delete a wal in which it had found no commit.
	if err := raw.Raw(func(driver any) error {
		_, err := driver.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	}); err != nil {
		return driverError{err}
	}
	return r.conn.script("PRAGMA schema_version") // The first read opens the side files.
}

// disconnect needs mu held. The next query connects again.
func (r *readOnlyConn) disconnect() (err error) {
	if r.conn != nil {
		err = r.conn.close()
	}
	if r.db != nil {
		err = errors.Join(err, r.db.Close())
	}
	r.db, r.conn, r.unlocked = nil, nil, nil
	return err
}

func (r *readOnlyConn) close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.disconnect()
}
