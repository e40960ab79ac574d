package trial

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"attest/internal/home"
)

// Lock keeps a second process from running or deleting the trial of a name. The lock ends with the process.
func Lock(folder home.Folder, name string) (unlock func(), err error) {
	locks := filepath.Join(string(folder), "locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(locks, fmt.Sprintf("trial-%.8x", sha256.Sum256([]byte(strings.ToLower(name))))))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, refuse("The trial %.70s is running in another process. `attest trials` shows how far it is.", name)
	}
	return func() { _ = lock.Unlock() }, nil
}
