// Package testkit holds what the tests of several packages share. Nothing in the
// product imports it.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// IsThorough reports whether ATTEST_TEST_ALL is set, as it is in CI. Then no test skips or takes a mere sample.
func IsThorough() bool { return os.Getenv("ATTEST_TEST_ALL") != "" }

// Lacking skips a test that needs something which this machine does not have. In a thorough run it fails instead.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if IsThorough() {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Shared returns the path of recorded data in the folder "shared" beside the
// repository.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Lacking(t, "../shared/"+name)
	}
	return path
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(t, name+" on PATH")
	}
	return path
}
