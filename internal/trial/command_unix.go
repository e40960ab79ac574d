//go:build unix

package trial

import (
	"os"
	"syscall"
)

// killAll kills a process's group.
func killAll(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
