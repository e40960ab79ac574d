package ledger

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const sqliteReaders = 4

// firstLook keeps other openings out while one only looks. A process's connections to a file
// share its index, so one that joined a read-only connection could never write.
var firstLook sync.RWMutex

// OpenSQLite opens the ledger in a file, creating it if need be. A file that is not attest's, is
// damaged or comes from a newer version is left untouched. One that cannot be written is read.
func OpenSQLite(ctx context.Context, path string, clock func() time.Time) (*Ledger, error) {
	// Safer file locks and cheaper syncs. An error only means that the system lacks them.
	_, _ = sqlite.OFDLocking(true)
	_, _ = sqlite.Fdatasync(true)

	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	e := &sqliteEngine{path: path, clock: clock, readOnly: readOnlyConn{path: path}}
	files := statSQLite(path)
	if files.db == nil {
		if err := createPrivate(path); err != nil {
			const remedy = "Check the folder's permissions and that the disk has room, or choose another with --home"
			return nil, fmt.Errorf("cannot create the ledger: %w. %s", err, remedy)
		}
	} else if err := e.checkUntouched(files); err != nil {
		return nil, e.explain(err)
	}
	db, err := sql.Open("sqlite", sqliteURL(path))
	if err != nil {
		return nil, err
	}
	e.sqlitePool = newSQLitePool(db, sqliteReaders)
	if hasContent(files.wal) {
		e.onDamage = e.keepWAL
	}
	firstLook.RLock()
	defer firstLook.RUnlock()
	if err = files.checkWritable(); err == nil {
		err = e.connectToWrite(ctx)
	}
	if errors.Is(err, ErrUnwritable) {
		e.isReadOnly.Store(true)
	} else if err != nil {
		return nil, errors.Join(err, e.close())
	}
	return open(ctx, e)
}

// checkUntouched refuses a file that is no usable ledger, in the cases where SQLite would change
// it first. On opening, SQLite undoes a journal, and on closing it moves a wal into the database.
func (e *sqliteEngine) checkUntouched(files sqliteFiles) error {
	switch {
	case files.db.Size() == 1:
		return errForeign // SQLite would take it for an empty database, and write over it.
	case files.db.Size() == 0 && hasContent(files.wal):
		return Damaged("it is empty, though its -wal file is not")
	case files.wal == nil && files.shm == nil && files.journal == nil:
		return nil
	}
	firstLook.Lock()
	defer firstLook.Unlock()
	defer e.readOnly.close()
	_, err := knownFormat(e, &e.readOnly)
	if sqliteExtendedCode(err) == sqlitelib.SQLITE_READONLY_ROLLBACK {
		return checkHeader(e.path)
	}
	return err
}

// checkHeader judges a database in the middle of a write, which SQLite will not read as it is.
// See https://sqlite.org/fileformat.html#the_database_header.
func checkHeader(path string) error {
	var header struct {
		_       [28]byte
		Pages   uint32
		_       [28]byte
		Version int32
		_       [4]byte
		ID      uint32
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := binary.Read(file, binary.BigEndian, &header); err != nil {
		return errForeign
	}
	// A kill can leave a new ledger with one page and nothing on it.
	if blank := header.ID == 0 && header.Version == 0 && header.Pages == 1; !blank && header.ID != applicationID {
		return errForeign
	}
	return checkFormat(int(header.Version))
}

// connectToWrite opens the pool's first connection, which makes the side files.
func (e *sqliteEngine) connectToWrite(ctx context.Context) error {
	err := e.sqlitePool.read(ctx, func(c conn) error { return c.script("PRAGMA schema_version") })
	if err != nil {
		return e.explain(err)
	}
	return nil
}

// keepWAL stops SQLite from moving a wal into a damaged database. The last connection to
// close does that, so the last is made a read-only one.
func (e *sqliteEngine) keepWAL() { _ = queryRow(&e.readOnly, "SELECT 1").read(new(int)) }

// sqliteURL names a file, with the settings of every connection that may write to it.
func sqliteURL(path string) string {
	pragmas := []string{
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()),
		"temp_store(memory)",
		// On macOS a plain sync stops at the drive's cache.
		"fullfsync(1)",
		"checkpoint_fullfsync(1)",
	}
	return fileURL(path, "_pragma="+strings.Join(pragmas, "&_pragma="))
}

func fileURL(path, options string) string {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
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
