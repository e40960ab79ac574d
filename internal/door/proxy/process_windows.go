package proxy

import (
	"os"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return nil }

// signalAll can only kill, and only the process itself. What that started sees its input end.
func signalAll(process *os.Process, _ syscall.Signal) { _ = process.Kill() }
