package ledger

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// checkWritable asks whether this user may write to a file, without changing it. Windows has
// no such question for a folder, so there SQLite finds out.
func checkWritable(path string) error {
	const writeProtected = syscall.Errno(19) // ERROR_WRITE_PROTECT
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		return file.Close()
	} else if errors.Is(err, fs.ErrPermission) || errors.Is(err, writeProtected) {
		return errors.Unwrap(err)
	}
	return nil
}
