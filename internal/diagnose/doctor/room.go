package doctor

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"syscall"

	"attest/internal/scratch"
)

// neededRoom is enough for a new ledger and a few dozen orders.
const neededRoom = 1 << 20

// examineRoom writes a scratch file where the ledger is, or will be. Unlike a count of free
// space, that also meets a quota, a read-only folder and a failing disk.
func examineRoom(ledgerPath string) []Finding {
	if resolved, err := filepath.EvalSymlinks(ledgerPath); err == nil {
		ledgerPath = resolved
	}
	folder := filepath.Dir(ledgerPath)
	err := tryWriting(folder)
	for errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		err = tryWriting(folder)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // The scratch file's name would only puzzle.
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return []Finding{{
			"disk", Problem, fmt.Sprintf("%s is read-only (%v)", folder, err),
			"Make it writable for this user, or choose another folder with --home.",
		}}
	}
	return []Finding{{
		"disk", Problem, fmt.Sprintf("the disk of %s is full or failing: it took no more (%v)", folder, err),
		fmt.Sprintf("Free some space there: orders need %d MiB to spare.", neededRoom>>20),
	}}
}

func tryWriting(folder string) error {
	file, err := scratch.Create(folder)
	if err != nil {
		return err
	}
	defer file.Close()
	// Random bytes take their room on a disk that compresses, too.
	if _, err := io.CopyN(file, rand.Reader, neededRoom); err != nil {
		return err
	}
	return file.Sync()
}
