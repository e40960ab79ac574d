package ledger

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// sqliteFiles describes a database and its side files at one moment. One that is absent is nil.
type sqliteFiles struct {
	// path has no symbolic links, since the side files lie beside the real file.
	path string
	// wal has the commits that db lacks, and shm is an index of wal. journal undoes an
	// unfinished write, in a database that is not in WAL mode.
	db, wal, shm, journal fs.FileInfo
}

func statSQLite(path string) sqliteFiles {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	stat := func(suffix string) fs.FileInfo {
		info, _ := os.Stat(path + suffix) // SQLite reports a file that it cannot reach.
		return info
	}
	// The database comes last. While one is being created, it then never seems emptier than its wal.
	return sqliteFiles{path: path, wal: stat("-wal"), shm: stat("-shm"), journal: stat("-journal"), db: stat("")}
}

func hasContent(file fs.FileInfo) bool { return file != nil && file.Size() > 0 }

// walSuitsReadOnlyIndex is false for a wal that is only a header, as a kill can leave it, or
// is no wal at all. On those a reader that may not write the index spins for 10 s, and fails.
func (f sqliteFiles) walSuitsReadOnlyIndex() bool {
	const headerSize, magic = 32, "\x37\x7f\x06"
	if f.wal == nil || f.wal.Size() <= headerSize {
		return f.wal != nil && f.wal.Size() < headerSize
	}
	wal, err := os.Open(f.path + "-wal")
	if err != nil {
		return false
	}
	defer wal.Close()
	start := make([]byte, len(magic))
	_, err = wal.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// haveChanged reports whether the files have been written since f was taken.
func (f sqliteFiles) haveChanged() bool {
	same := func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	}
	now := statSQLite(f.path)
	return !same(f.db, now.db) || !same(f.wal, now.wal) || !same(f.journal, now.journal)
}

// fileTimeStep is the longest that a usual file system gives two writes the same time.
const fileTimeStep = 20 * time.Millisecond

// waitOutLastWrite returns once haveChanged is sure to notice the next write.
func (f sqliteFiles) waitOutLastWrite() {
	for _, file := range []fs.FileInfo{f.db, f.wal} {
		if file != nil && time.Since(file.ModTime()).Abs() < fileTimeStep {
			time.Sleep(time.Until(file.ModTime().Add(fileTimeStep)))
		}
	}
}

// checkWritable returns an ErrUnwritable that names what this user may not write.
func (f sqliteFiles) checkWritable() error {
	needed := []string{f.path, f.path + "-wal", f.path + "-shm"}
	if f.wal == nil || f.shm == nil {
		needed = append(needed, filepath.Dir(f.path))
	}
	for _, path := range needed {
		if err := checkWritable(path); err != nil && !os.IsNotExist(err) {
			return unwritable(f.path, fmt.Sprintf("%s is read-only (%v)", path, err), makeWritable)
		}
	}
	return nil
}

const makeWritable = "Make the folder and its files writable for this user, or copy them elsewhere and use --home"
