package ledger

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// ledgerFile returns the bytes of a small ledger, after running some SQL on it.
func ledgerFile(t *testing.T, statements string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "attest.db")
	l, err := OpenSQLite(t.Context(), path, time.Now)
	must(t, err)
	must(t, errors.Join(l.Create(t.Context(), testAccount, account.Spot, money.Int(1000)), l.Close()))
	return databaseFile(t, path, statements)
}

func databaseFile(t *testing.T, path, statements string) []byte {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec(statements)
	must(t, errors.Join(err, db.Close()))
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func TestUnusableFiles(t *testing.T) {
	const pageSize = 4096
	sound := ledgerFile(t, "")
	overwritten := slices.Concat(sound[:pageSize], bytes.Repeat([]byte("x"), len(sound)-pageSize))
	foreign := func(statements string) []byte {
		return databaseFile(t, filepath.Join(t.TempDir(), "other.db"), statements)
	}
	for name, c := range map[string]struct {
		content       []byte
		cause, remedy string
	}{
		"text":             {[]byte("date,amount\n2026-03-02,5\n"), "not an attest ledger", "Move it away"},
		"one byte":         {[]byte("\n"), "not an attest ledger", "Move it away"},
		"another database": {foreign("CREATE TABLE accounts (name TEXT)"), "not an attest ledger", "Move it away"},
		"another program":  {foreign("PRAGMA application_id = 7"), "not an attest ledger", "Move it away"},
		"newer":            {ledgerFile(t, "PRAGMA user_version = 999"), "newer version", "Upgrade attest"},
		"negative format":  {ledgerFile(t, "PRAGMA user_version = -1"), "damaged", "backup"},
		"missing table":    {ledgerFile(t, "DROP TABLE journal"), "damaged", "backup"},
		"cut short":        {sound[:pageSize+900], "damaged", "backup"},
		"overwritten":      {overwritten, "damaged", "backup"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if bug := recover(); bug != nil {
					t.Errorf("panic: %v", bug)
				}
			}()
			path := filepath.Join(t.TempDir(), "attest.db")
			must(t, os.WriteFile(path, c.content, 0o600))
			l, err := OpenSQLite(t.Context(), path, time.Now)
			if err == nil {
				err = errors.Join(l.Update(t.Context(), testAccount, buying("")), l.Close())
			}
			for _, want := range []string{path, c.cause, c.remedy} {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(after, c.content) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestAnUpdateIsSyncedEvenAfterANote(t *testing.T) {
	l, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "attest.db"), time.Now)
	must(t, err)
	defer l.Close()
	must(t, l.Create(t.Context(), testAccount, account.Spot, money.Int(1000)))
	expect := func(want int) func(*Tx) error {
		return func(tx *Tx) error {
			var level int
			err := queryRow(tx.conn, "PRAGMA synchronous").read(&level)
			if level != want {
				t.Errorf("synchronous is %d, not %d", level, want)
			}
			return err
		}
	}
	const normal, full = 1, 2
	must(t, l.Remember(t.Context(), testAccount, expect(normal)))
	must(t, l.Update(t.Context(), testAccount, expect(full)))
}

func TestFilesArePrivateWhateverTheFolderIsCalled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	folder := filepath.Join(t.TempDir(), "50% off? #1 é")
	must(t, os.Mkdir(folder, 0o755))
	l, err := OpenSQLite(t.Context(), filepath.Join(folder, "attest.db"), time.Now)
	must(t, err)
	defer l.Close()
	for _, name := range []string{"attest.db", "attest.db-wal", "attest.db-shm"} {
		info, err := os.Stat(filepath.Join(folder, name))
		must(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}
