// Package contract holds attest to its promises: its public names, its stored
// formats, its manual and the direction of its imports.
package contract

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/door/cli"
	"attest/internal/test/testkit"
)

var update = flag.Bool("update", false, "add new names to surface.txt, and rewrite the manual's table of settings")

func TestMain(m *testing.M) { testkit.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// attest runs a command line, and returns all that it printed.
func attest(t *testing.T, args ...string) string {
	var out strings.Builder
	cli.Run(t.Context(), args, io.NopCloser(strings.NewReader("")), &out, &out)
	return out.String()
}

// read returns a file of the repository.
func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testkit.Root(), name))
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
