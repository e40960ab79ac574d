package ledger

import (
	"context"
	"database/sql"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"modernc.org/sqlite/vfs"
)

const nameOnDisk = "attest.db"

// A Disk is storage in memory that knows what has been synced, and can fail.
type Disk struct {
	// Before is called ahead of each "write" and "sync". Its error is that call's.
	Before func(operation string) error

	// name is what SQLite knows it by.
	name  string
	files map[string]*diskFile
}

type diskFile struct {
	disk            *Disk
	current, synced []byte
	// pending are the changes since the last sync.
	pending []change
}

// A change writes data at an offset or, with none, cuts the file there.
type change struct {
	offset int
	data   []byte
}

func (c change) applyTo(file []byte) []byte {
	file = append(file, make([]byte, max(0, c.offset+len(c.data)-len(file)))...)
	if c.data == nil {
		return file[:c.offset]
	}
	copy(file[c.offset:], c.data)
	return file
}

// NewDisk returns a sound disk that has a ledger file with the given content, or none if that is nil.
func NewDisk(t *testing.T, content []byte) *Disk {
	d := &Disk{Before: func(string) error { return nil }, files: map[string]*diskFile{}}
	if content != nil {
		d.files[nameOnDisk] = &diskFile{disk: d, current: slices.Clone(content), synced: content}
	}
	name, registered, err := vfs.Register(d)
	must(t, err)
	t.Cleanup(func() { must(t, registered.Close()) })
	d.name = name
	return d
}

// OpenLedger opens the disk's ledger. A VFS written in Go has no shared
// memory, so there is one connection, which locks the file for itself.
func (d *Disk) OpenLedger(ctx context.Context, clock func() time.Time) (*Ledger, error) {
	const pragmas = "_pragma=locking_mode(EXCLUSIVE)&_pragma=wal_autocheckpoint(40)"
	db, err := sql.Open("sqlite", "file:"+nameOnDisk+"?"+pragmas+"&vfs="+d.name)
	if err != nil {
		return nil, err
	}
	engine := &sqliteEngine{sqlitePool: newSQLitePool(db, 0), path: nameOnDisk, clock: clock}
	return open(ctx, &takingTurns{sqliteEngine: engine})
}

// takingTurns is an engine whose readers wait for its one connection.
type takingTurns struct {
	*sqliteEngine
	turn sync.Mutex
}

func (e *takingTurns) read(ctx context.Context, use func(conn) error) error {
	e.turn.Lock()
	defer e.turn.Unlock()
	return e.sqliteEngine.read(ctx, use)
}

func (e *takingTurns) write(ctx context.Context, d durability, work func(conn) error) error {
	e.turn.Lock()
	defer e.turn.Unlock()
	return e.sqliteEngine.write(ctx, d, work)
}

// CutPower returns the path of a real ledger file with what a power cut would
// leave: all that was synced and, given a source of luck, some of the rest, torn.
func (d *Disk) CutPower(t *testing.T, luck *rand.Rand) string {
	folder := t.TempDir()
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		left := slices.Clone(d.files[name].synced)
		for _, c := range d.files[name].pending {
			if luck == nil || luck.IntN(4) == 0 {
				continue
			}
			if len(c.data) > 1 && luck.IntN(8) == 0 {
				c.data = c.data[:1+luck.IntN(len(c.data)-1)]
			}
			left = c.applyTo(left)
		}
		must(t, os.WriteFile(filepath.Join(folder, name), left, 0o600))
	}
	return filepath.Join(folder, nameOnDisk)
}

func (d *Disk) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if d.files[name] == nil {
		d.files[name] = &diskFile{disk: d}
	}
	return d.files[name], flags, nil
}

func (d *Disk) Delete(name string, _ bool) error {
	if d.files[name] == nil {
		return fs.ErrNotExist
	}
	delete(d.files, name)
	return nil
}

func (d *Disk) Access(name string, _ vfs.AccessFlag) (bool, error) { return d.files[name] != nil, nil }
func (d *Disk) FullPathname(name string) (string, error)           { return name, nil }

func (f *diskFile) ReadAt(into []byte, offset int64) (int, error) {
	n := copy(into, f.current[min(int(offset), len(f.current)):])
	if n < len(into) {
		return n, io.EOF
	}
	return n, nil
}

func (f *diskFile) WriteAt(data []byte, offset int64) (int, error) {
	if err := f.change(change{int(offset), slices.Clone(data)}); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (f *diskFile) Truncate(size int64) error { return f.change(change{offset: int(size)}) }

func (f *diskFile) change(c change) error {
	err := f.disk.Before("write")
	if err == nil {
		f.current, f.pending = c.applyTo(f.current), append(f.pending, c)
	}
	return err
}

func (f *diskFile) Sync(vfs.SyncFlag) error {
	err := f.disk.Before("sync")
	if err == nil {
		f.synced, f.pending = slices.Clone(f.current), nil
	}
	return err
}

func (f *diskFile) Size() (int64, error) { return int64(len(f.current)), nil }
func (f *diskFile) Close() error         { return nil }
