package proxy

import "syscall"

// attributes gives the process a group of its own, and has the kernel kill it if the proxy is killed.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
