package testkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// buildFolder holds the binaries while Main runs.
var buildFolder string

// Main is the TestMain of a package that uses Binary. It removes the binary
// when the tests are over.
func Main(m *testing.M) {
	_ = os.Setenv("NO_PROXY", pacedHost) // The name is valid.
	folder, err := os.MkdirTemp("", "attest-binary-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	buildFolder = folder
	m.Run()
}

// Binary returns the path of attest, built once per test process as users build it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildToday()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildToday = sync.OnceValues(func() (string, error) {
	// Walk the sources, so that go test drops its cached result when one of them changes.
	for _, sources := range []string{"cmd", "internal", "integrations"} {
		_ = filepath.WalkDir(filepath.Join(Root(), sources), func(string, fs.DirEntry, error) error { return nil })
	}
	return build(Root(), buildFolder)
})

// build compiles a tree of attest's sources into a folder, and returns the binary's path.
func build(sources, folder string) (string, error) {
	if buildFolder == "" {
		return "", errors.New("this package needs: func TestMain(m *testing.M) { testkit.Main(m) }")
	}
	// Many packages link it, and that is quicker without the tables for a debugger.
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", folder, "./cmd/attest")
	command.Dir, command.Env = sources, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building attest: %w\n%s", err, output)
	}
	return exec.LookPath(filepath.Join(folder, "attest"))
}
