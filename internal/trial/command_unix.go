//go:build unix

package trial

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren gives a process a group of its own, so that nothing of a cancelled step trades in the next.
func cancelWithChildren(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}
