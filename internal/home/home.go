// Package home finds the folder that holds the ledger, the settings and the
// market cache, and reads the files that an owner may be saving.
package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"
)

// OuterVariable is set for whatever a trial runs. It names the home that was in use outside the trial.
const OuterVariable = "ATTEST_OUTER_HOME"

// A Folder is the absolute path of a home.
type Folder string

// Ledger is the path of the SQLite ledger.
func (f Folder) Ledger() string { return filepath.Join(string(f), "attest.db") }

// Config is the path of the settings file.
func (f Folder) Config() string { return filepath.Join(string(f), "config.yaml") }

// ConfigNote is the path of the disposable note of which version of the settings was last read.
func (f Folder) ConfigNote() string { return filepath.Join(string(f), "settings-read") }

// Cache is the path of the disposable market cache.
func (f Folder) Cache() string { return filepath.Join(string(f), "cache") }

// Create makes the folder, private to the user, unless it exists.
func (f Folder) Create() error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return fmt.Errorf("cannot create the home folder: %w. Choose another with --home", err)
	}
	return nil
}

// Find returns the chosen folder, else ATTEST_HOME, else the recorded one, else
// the standard one.
func Find(chosen string) (Folder, error) {
	chosen = cmp.Or(chosen, os.Getenv("ATTEST_HOME"))
	if chosen == "" {
		return Usual()
	}
	path, err := ExpandTilde(chosen)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	return Folder(path), err
}

// ExpandTilde does for a leading ~/ what a shell would. A host's configuration
// passes through none, and only some expand it after an equals sign.
func ExpandTilde(path string) (string, error) {
	rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/")
	if !found {
		return path, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, rest), err
}

// Usual returns the recorded folder, else the standard one.
func Usual() (Folder, error) {
	standard, err := Standard()
	if err != nil {
		return "", err
	}
	recorded, err := os.ReadFile(standard.pointer())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return cmp.Or(Folder(strings.TrimSpace(string(recorded))), standard), nil
}

// Record makes a folder the one that Find returns when none is chosen.
func Record(f Folder) error {
	standard, err := Standard()
	if err != nil {
		return err
	}
	if err := standard.Create(); err != nil {
		return err
	}
	return atomic.WriteFile(standard.pointer(), strings.NewReader(string(f)+"\n"))
}

func (f Folder) pointer() string { return filepath.Join(string(f), "home-path") }

// Standard returns "attest" in the user's data folder.
func Standard() (Folder, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your data folder: %w. Name a folder with --home or ATTEST_HOME", err)
	}
	data := filepath.Join(user, ".local", "share")
	switch runtime.GOOS {
	case "windows":
		data = cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local"))
	case "darwin":
		data = filepath.Join(user, "Library", "Application Support")
	}
	return Folder(filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), data), "attest")), nil
}
