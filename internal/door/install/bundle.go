package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// stamp marks a file as attest's own, so that no other is replaced or removed.
const stamp = "Written by attest setup"

// A bundle is some files under a host's folder. The first bears the stamp for them all.
type bundle struct {
	root  string
	files []file
}

type file struct {
	// name has slashes, and starts from the bundle's root.
	name, text string
}

func (b bundle) path(name string) string { return filepath.Join(b.root, filepath.FromSlash(name)) }

func (b bundle) isInstalled() bool {
	text, _ := os.ReadFile(b.path(b.files[0].name))
	return strings.Contains(string(text), stamp)
}

func (b bundle) lacksAFile() bool {
	return slices.ContainsFunc(b.files, func(f file) bool {
		_, err := os.Stat(b.path(f.name))
		return err != nil
	})
}

// checkOurs refuses to take the place of a file that attest did not write.
func (b bundle) checkOurs() error {
	for _, f := range b.files {
		if _, err := os.Lstat(b.path(f.name)); err == nil && !b.isInstalled() {
			return fmt.Errorf("%s is not attest's, and was left as it is. Move it away, then try again", b.path(f.name))
		}
	}
	return nil
}

func (b bundle) write(j *job) error {
	for _, f := range b.files {
		target := b.path(f.name)
		if present, err := os.ReadFile(target); err == nil && string(present) == f.text {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if err := atomic.WriteFile(target, strings.NewReader(f.text)); err != nil {
			return err
		}
		j.did("wrote %s", target)
	}
	return nil
}

// remove takes the stamped file last, so that an interrupted removal can be finished.
func (b bundle) remove(j *job) error {
	if !b.isInstalled() {
		return nil
	}
	for _, f := range slices.Backward(b.files) {
		switch err := os.Remove(b.path(f.name)); {
		case err == nil:
			j.did("removed %s", b.path(f.name))
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
		b.removeEmptyFolders(path.Dir(f.name))
	}
	return nil
}

func (b bundle) removeEmptyFolders(folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		// Removing a link to a folder would succeed whatever that holds.
		if info, err := os.Lstat(b.path(folder)); err != nil || !info.IsDir() || os.Remove(b.path(folder)) != nil {
			return
		}
	}
}
