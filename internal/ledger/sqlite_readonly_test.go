package ledger

import (
	"strings"
	"testing"
	"time"
)

// readerOf opens a ledger as a user who may not write it would. Root may write anything.
func readerOf(t *testing.T, path string) *Ledger {
	e := &sqliteEngine{path: path, clock: time.Now, readOnly: readOnlyConn{path: path}}
	e.isReadOnly.Store(true)
	t.Cleanup(func() { must(t, e.readOnly.close()) })
	return &Ledger{engine: e}
}

func TestAReaderSeesTheLastCommitAndChangesNothing(t *testing.T) {
	unsaved := killedAfter(t, ledgerFile(t, ""), newNotes)
	for name, files := range map[string]folderCopy{
		"closed":           {"attest.db": ledgerFile(t, newNotes)},
		"a wal":            unsaved,
		"a wal and no shm": unsaved.without("attest.db-shm"),
		"an empty shm":     unsaved.with("attest.db-shm", nil),
	} {
		t.Run(name, func(t *testing.T) {
			path := files.lay(t)
			l := readerOf(t, path)
			if must(t, l.Inspect(t.Context())); snapshotOf(t, l).Notes.Flushes != 7 {
				t.Error("the picture is stale")
			}
			must(t, l.engine.(*sqliteEngine).readOnly.close())
			files.expectUnchanged(t, path)
		})
	}
}

func TestAReaderRefusesHalfAWrite(t *testing.T) {
	l := readerOf(t, killedAfter(t, ledgerFile(t, ""), halfAWrite).lay(t))
	if _, err := l.Accounts(t.Context()); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v", err)
	}
}

func TestAReaderNoticesAWriterThatCameAndWent(t *testing.T) {
	path := folderCopy{"attest.db": ledgerFile(t, "")}.lay(t)
	reader := readerOf(t, path)
	for buys := range int64(10) {
		if got := snapshotOf(t, reader).State.Buys; got != buys {
			t.Fatalf("it sees %d buys of %d", got, buys)
		}
		writer, err := OpenSQLite(t.Context(), path, time.Now)
		must(t, err)
		must(t, writer.Update(t.Context(), testAccount, buying("")))
		must(t, writer.Close())
	}
}
