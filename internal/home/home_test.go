package home

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFindGoesFromTheFlagToTheDataFolder(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	t.Setenv("HOME", top)
	t.Setenv("XDG_DATA_HOME", filepath.Join(top, "data"))
	t.Setenv("ATTEST_HOME", "")
	expect := func(chosen, want string) {
		t.Helper()
		if got, err := Find(chosen); string(got) != filepath.Join(top, want) {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	expect("", "data/attest")
	must(t, Record(Folder(filepath.Join(top, "recorded"))))
	expect("", "recorded")
	t.Setenv("ATTEST_HOME", "variable")
	expect("", "variable")
	expect("flag", "flag")
}

func TestCreate(t *testing.T) {
	folder := Folder(filepath.Join(t.TempDir(), "new", "home"))
	must(t, folder.Create())
	info, err := os.Stat(string(folder))
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the mode is %v", info.Mode())
	}
	must(t, os.WriteFile(folder.Config(), nil, 0o600))
	if err := Folder(folder.Config()).Create(); err == nil || !strings.Contains(err.Error(), "--home") {
		t.Errorf("in place of a file: %v", err)
	}
}

func TestSessionsAreKnownFor90Days(t *testing.T) {
	folder := Folder(t.TempDir())
	const id = "chat/../42"
	must(t, folder.NoteSession(id))
	if !folder.KnowsSession(id) || folder.KnowsSession("42") {
		t.Error("it should know the noted session and no other")
	}
	for _, days := range []int{89, 91} {
		then := time.Now().AddDate(0, 0, -days)
		must(t, os.Chtimes(folder.sessionMarker(id), then, then))
		must(t, folder.NoteSession(then.String()))
		_, err := os.Stat(folder.sessionMarker(id))
		if want := days < 90; folder.KnowsSession(id) != want || (err == nil) != want {
			t.Errorf("after %d days: known %t, marker %v", days, folder.KnowsSession(id), err)
		}
	}
}
