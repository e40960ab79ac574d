// Package scratch makes temporary files that do not outlive their process, even if it is killed.
package scratch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"attest/internal/lazy"
)

// Create opens a private file in a folder. Closing it frees its space.
func Create(folder string) (*os.File, error) {
	path := filepath.Join(folder, fmt.Sprintf("scratch-%d.tmp", rand.Uint64()))
	flags := os.O_RDWR | os.O_CREATE | os.O_EXCL
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
		return os.OpenFile(path, flags|deleteOnClose, 0o600)
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		_ = os.Remove(path) // An open file needs no name. If this fails, Sweep removes it.
	}
	return file, err
}

// leftover also matches the name that the first release gave its copy of an import.
var leftover = lazy.Regexp(`^(scratch|import)-\d+\.tmp$`)

// Sweep removes what it can of the files that a power cut, or a kill inside Create, left in a folder.
// A process that has one of them open is not disturbed.
func Sweep(folder string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if leftover().MatchString(file.Name()) {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
