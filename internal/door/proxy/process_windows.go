package proxy

import (
	"os"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return nil }

// signalAll kills the process alone, since Windows has no group to signal. Its children see their input end.
func signalAll(process *os.Process, _ syscall.Signal) { _ = process.Kill() }
