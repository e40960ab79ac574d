//go:build unix

package ledger

import "syscall"

// checkWritable asks whether this user may write to a file or folder, without touching it.
func checkWritable(path string) error {
	const toWrite = 2 // W_OK
	return syscall.Access(path, toWrite)
}
