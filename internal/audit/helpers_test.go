package audit_test

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/audit"
	"attest/internal/door/cli"
	"attest/internal/home"
	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is an export with every kind of entry of format 1. It never changes.
func fixture(t testing.TB) string { return readFixture(t, "export-1.jsonl") }

// fixture2 is the same for format 2.
func fixture2(t testing.TB) string { return readFixture(t, "export-2.jsonl") }

// fixture3 is that of a perps account.
func fixture3(t testing.TB) string { return readFixture(t, "export-3.jsonl") }

// fixture4 is that of a stocks account.
func fixture4(t testing.TB) string { return readFixture(t, "export-4.jsonl") }

// importsWhole checks that an export verifies, and comes out of a ledger as it went in. It returns the final cash.
func importsWhole(t *testing.T, export, entries string) *big.Rat {
	t.Helper()
	head, cash, err := strangerVerifies(export)
	must(t, err)
	folder := imported(t, export)
	run(t, folder, "", "verify").want(0, entries, head)
	if again := run(t, folder, "", "export", "--format", "journal").want(0); again != export {
		t.Errorf("exported again, it is:\n%s", again)
	}
	return cash
}

func readFixture(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(text)
}

// An exit is how a command ended.
type exit struct {
	testkit.Exit
	t *testing.T
}

// run carries out a command that needs no prices.
func run(t *testing.T, folder, stdin string, args ...string) exit {
	var stdout, stderr strings.Builder
	input := io.NopCloser(strings.NewReader(stdin))
	code := cli.Run(t.Context(), append(args, "--home", folder), input, &stdout, &stderr)
	return exit{testkit.Exit{Code: code, Stdout: stdout.String(), Stderr: stderr.String()}, t}
}

func (e exit) want(code int, phrases ...string) string {
	e.t.Helper()
	if e.Code != code {
		e.t.Errorf("exit code %d, want %d: %.600s%s", e.Code, code, e.Stdout, e.Stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(e.Stdout+e.Stderr, phrase) {
			e.t.Errorf("%q is not in: %.600s%s", phrase, e.Stdout, e.Stderr)
		}
	}
	return e.Stdout
}

// imported returns a new home that holds an export.
func imported(t *testing.T, export string) string {
	t.Helper()
	folder := t.TempDir()
	run(t, folder, export, "import", "-").want(0)
	return folder
}

// tamper runs SQL behind the ledger's back.
func tamper(t *testing.T, folder, statements string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", home.Folder(folder).Ledger())
	must(t, err)
	defer db.Close()
	_, err = db.Exec(statements, args...)
	must(t, err)
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// textsOf returns the entries of an export.
func textsOf(export string) (texts []string) {
	for line := range strings.Lines(export) {
		if _, text, found := strings.Cut(line, `,"entry":`); found {
			texts = append(texts, strings.TrimSuffix(text, "}\n"))
		}
	}
	return texts
}

// rechain numbers and hashes entries afresh, as a careful forger would.
func rechain(texts []string) (chained []string) {
	prev := ""
	for i, text := range texts {
		before, _, _ := strings.Cut(text, `"seq"`)
		_, after, _ := strings.Cut(text, `"time"`)
		chained = append(chained, fmt.Sprintf(`%s"seq":%d,"prev":%q,"time"%s`, before, i+1, prev, after))
		prev = hashOf(chained[i])
	}
	return chained
}

func exportOf(texts []string) string {
	lines := []string{audit.OpeningLine}
	for _, text := range texts {
		lines = append(lines, audit.EntryLine(hashOf(text), text))
	}
	return strings.Join(append(lines, audit.ClosingLine(int64(len(texts)), hashOf(texts[len(texts)-1]))), "\n") + "\n"
}
