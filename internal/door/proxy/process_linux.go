package proxy

import "syscall"

// attributes also has the kernel end the process if the proxy is killed outright.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
