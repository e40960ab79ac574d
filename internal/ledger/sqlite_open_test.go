package ledger

import (
	"bytes"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A folderCopy has the content of each file in a folder, by name.
type folderCopy map[string][]byte

func copyFolder(t *testing.T, folder string) folderCopy {
	t.Helper()
	files, err := os.ReadDir(folder)
	must(t, err)
	copied := folderCopy{}
	for _, file := range files {
		copied[file.Name()], err = os.ReadFile(filepath.Join(folder, file.Name()))
		must(t, err)
	}
	return copied
}

// lay writes the files to a new folder, and returns the path of its database.
func (c folderCopy) lay(t *testing.T) string {
	folder := t.TempDir()
	for name, content := range c {
		must(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	return filepath.Join(folder, "attest.db")
}

func (c folderCopy) with(name string, content []byte) folderCopy {
	changed := maps.Clone(c)
	changed[name] = content
	return changed
}

func (c folderCopy) without(name string) folderCopy {
	changed := maps.Clone(c)
	delete(changed, name)
	return changed
}

func (c folderCopy) expectUnchanged(t *testing.T, path string) {
	t.Helper()
	if now := copyFolder(t, filepath.Dir(path)); !maps.EqualFunc(c, now, bytes.Equal) {
		t.Errorf("the files %v changed, and are now %v", slices.Sorted(maps.Keys(c)), slices.Sorted(maps.Keys(now)))
	}
}

// killedAfter returns the files that a program leaves if it is killed after some SQL on a database.
func killedAfter(t *testing.T, database []byte, statements string) folderCopy {
	t.Helper()
	path := folderCopy{"attest.db": database}.lay(t)
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	c, err := db.Conn(t.Context())
	must(t, err)
	defer c.Close()
	_, err = c.ExecContext(t.Context(), statements)
	must(t, err)
	return copyFolder(t, filepath.Dir(path))
}

const (
	foreignWAL = `PRAGMA journal_mode = WAL; CREATE TABLE notes (text TEXT);`
	// halfAWrite outgrows the cache, so part of it reaches the database and the journal is hot.
	halfAWrite = `PRAGMA journal_mode = DELETE; CREATE TABLE notes (text TEXT); PRAGMA cache_size = 1; BEGIN;
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 99)
		INSERT INTO notes SELECT zeroblob(4000) FROM n;`
	newerFormat = `PRAGMA user_version = 999;`
	newNotes    = `UPDATE accounts SET notes = '{"flushes":7}';`
)

func TestAnUnusableDatabaseKeepsEveryByteOfItsSideFiles(t *testing.T) {
	const foreign, newer, damaged = "not an attest ledger", "newer version", "damaged"
	sound := ledgerFile(t, "")
	inWAL, unsaved := killedAfter(t, nil, foreignWAL), killedAfter(t, sound, newNotes)
	closed := folderCopy{"attest.db": databaseFile(t, filepath.Join(t.TempDir(), "other.db"), foreignWAL)}
	garbled := slices.Concat(sound[:200], bytes.Repeat([]byte("x"), len(sound)-200))
	for name, c := range map[string]struct {
		files folderCopy
		want  string
	}{
		"closed in WAL mode":     {closed, foreign},
		"with a wal":             {inWAL, foreign},
		"with a wal and no shm":  {inWAL.without("attest.db-shm"), foreign},
		"with an empty wal":      {closed.with("attest.db-wal", nil), foreign},
		"with a wal of rubbish":  {closed.with("attest.db-wal", garbled), foreign},
		"with only an shm":       {closed.with("attest.db-shm", inWAL["attest.db-shm"]), foreign},
		"with a hot journal":     {killedAfter(t, nil, halfAWrite), foreign},
		"with a kept journal":    {killedAfter(t, nil, `PRAGMA journal_mode = PERSIST; CREATE TABLE t (x)`), foreign},
		"newer in its wal":       {killedAfter(t, sound, newerFormat), newer},
		"newer, and hot":         {killedAfter(t, sound, newerFormat+halfAWrite), newer},
		"garbled":                {folderCopy{"attest.db": garbled}, damaged},
		"garbled, with a wal":    {unsaved.with("attest.db", garbled), damaged},
		"emptied, with its wal":  {unsaved.with("attest.db", nil), damaged},
		"cut short, with no wal": {folderCopy{"attest.db": sound[:5000]}, damaged},
	} {
		t.Run(name, func(t *testing.T) {
			path := c.files.lay(t)
			_, err := OpenSQLite(t.Context(), path, time.Now)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			c.files.expectUnchanged(t, path)
		})
	}
}

func TestDamageMetLaterKeepsTheWAL(t *testing.T) {
	files := killedAfter(t, ledgerFile(t, ""), "DROP TABLE journal")
	path := files.lay(t)
	l, err := OpenSQLite(t.Context(), path, time.Now)
	must(t, err)
	if err := errors.Join(l.Update(t.Context(), testAccount, buying("")), l.Close()); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
	// The index is made anew from the wal at every first opening.
	files.with("attest.db-shm", copyFolder(t, filepath.Dir(path))["attest.db-shm"]).expectUnchanged(t, path)
}

func TestALedgerRecoversFromItsOwnSideFiles(t *testing.T) {
	sound := ledgerFile(t, "")
	for name, files := range map[string]folderCopy{
		"a wal":            killedAfter(t, sound, newNotes),
		"a wal and no shm": killedAfter(t, sound, newNotes).without("attest.db-shm"),
		"a hot journal":    killedAfter(t, sound, newNotes+halfAWrite),
	} {
		t.Run(name, func(t *testing.T) {
			l, err := OpenSQLite(t.Context(), files.lay(t), time.Now)
			must(t, err)
			defer l.Close()
			must(t, errors.Join(l.Update(t.Context(), testAccount, buying("")), l.Inspect(t.Context())))
			if notes := snapshotOf(t, l).Notes; notes.Flushes != 7 {
				t.Errorf("the last commit is lost: %+v", notes)
			}
		})
	}
}

func TestALedgerOpensWhereverAKillCutItsWAL(t *testing.T) {
	const header, frame = 32, 24 + 4096
	files := killedAfter(t, ledgerFile(t, ""), newNotes)
	wal := files["attest.db-wal"]
	for name, content := range map[string][]byte{
		"empty": nil, "in the header": wal[:header-1], "after the header": wal[:header],
		"in a frame": wal[:header+frame/2], "zeros": make([]byte, len(wal)),
		"rubbish": bytes.Repeat([]byte("x"), len(wal)),
	} {
		t.Run(name, func(t *testing.T) {
			l, err := OpenSQLite(t.Context(), files.with("attest.db-wal", content).lay(t), time.Now)
			must(t, err)
			must(t, errors.Join(l.Update(t.Context(), testAccount, buying("")), l.Close()))
		})
	}
}
