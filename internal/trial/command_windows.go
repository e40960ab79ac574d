package trial

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

// killAll kills the process alone, since Windows has no group to signal.
func killAll(process *os.Process) error { return process.Kill() }
