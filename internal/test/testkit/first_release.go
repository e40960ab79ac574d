package testkit

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

const firstRelease = "195cbc1ce2fd187ced0e2852284669cacf984a21"

var firstBinary = flag.String("first-release", "", "the path of attest 1.0.0, to use in place of building it")

// FirstRelease returns the path of attest 1.0.0, built once per test process from the repository's history.
func FirstRelease(t testing.TB) string {
	t.Helper()
	if *firstBinary != "" {
		return *firstBinary
	}
	if _, isTest := t.(*testing.T); isTest && !IsThorough() {
		t.Skip("building the first release takes a minute: set ATTEST_TEST_ALL, or give -first-release")
	}
	Program(t, "git")
	if _, err := git("cat-file", "-e", firstRelease); err != nil {
		// Installing something cannot mend this, so it skips even in CI.
		if shallow, _ := git("rev-parse", "--is-shallow-repository"); string(shallow) == "true\n" {
			t.Skip("needs the first release, which a shallow clone lacks: run git fetch --unshallow")
		}
		Lacking(t, "the repository's history, or -first-release")
	}
	path, err := buildFirstRelease()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildFirstRelease = sync.OnceValues(func() (string, error) {
	archive, err := git("archive", "--format=zip", firstRelease)
	if err != nil {
		return "", fmt.Errorf("git archive: %w", err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	folder := filepath.Join(buildFolder, "first-release")
	if err := os.CopyFS(folder, files); err != nil {
		return "", err
	}
	return build(folder, folder)
})

func git(args ...string) ([]byte, error) {
	return exec.Command("git", append([]string{"-C", Root()}, args...)...).Output()
}
