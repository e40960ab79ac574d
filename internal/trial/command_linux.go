package trial

import "syscall"

// ownGroup also has the kernel kill the command if the trial is killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
