package proxy

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// grace is how long a process gets to heed each request to end.
const grace = 500 * time.Millisecond

// A process is a broker's server, with all that it starts: the command is often
// a launcher such as npx.
type process struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	exited  chan struct{}
}

func start(arguments []string, stderr io.Writer) (*process, error) {
	// Not StdoutPipe: Wait would close that before the last answers were read.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childsEnd.Close()
	command := exec.Command(arguments[0], arguments[1:]...)
	command.Stdout, command.Stderr, command.WaitDelay, command.SysProcAttr = childsEnd, stderr, grace, attributes()
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	p := &process{command, stdin, stdout, make(chan struct{})}
	go func() {
		_ = command.Wait() // ProcessState says how it ended.
		signalAll(command.Process, syscall.SIGKILL)
		close(p.exited)
		// Something that left the process group may still hold the pipe.
		time.AfterFunc(grace, func() { stdout.Close() })
	}()
	return p, nil
}

// stop returns once the process has ended: at the end of its input, or else by force.
func (p *process) stop() {
	p.stdin.Close()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-p.exited:
			return
		case <-time.After(grace):
			signalAll(p.command.Process, signal)
		}
	}
	<-p.exited
}
