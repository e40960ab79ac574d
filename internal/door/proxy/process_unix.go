//go:build unix

package proxy

import (
	"os"
	"syscall"
)

// signalAll signals a process's group, which may have ended already.
func signalAll(leader *os.Process, signal syscall.Signal) { _ = syscall.Kill(-leader.Pid, signal) }
