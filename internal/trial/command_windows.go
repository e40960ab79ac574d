package trial

import "os/exec"

// cancelWithChildren leaves a cancel to kill the process alone, since Windows has no group to signal.
func cancelWithChildren(*exec.Cmd) {}
