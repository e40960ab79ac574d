package trial

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"attest/internal/claims"
	"attest/internal/home"
)

const (
	// maxComplaintBytes is how much of a failed step's last words is shown.
	maxComplaintBytes = 300
	// lingerLimit is how long a step waits for a process that the command has left holding its output.
	lingerLimit = time.Second
)

// Command returns the agent that runs a program for each step, on the ledger in a home.
func Command(folder home.Folder, command []string) (Agent, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return Agent{}, refuse("The command cannot be run (%v). Give a program and its arguments, "+
			"such as: -- python3 agent.py", err)
	}
	outer, err := home.Find("")
	if err != nil {
		outer = folder
	}
	self, err := os.Executable()
	if err != nil {
		return Agent{}, err
	}
	env := append(os.Environ(), "ATTEST_HOME="+string(folder), home.OuterVariable+"="+string(outer),
		"PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(self))
	act := func(ctx context.Context, step Step) (string, error) {
		process := exec.CommandContext(ctx, command[0], command[1:]...)
		process.Env = slices.Concat(env, []string{
			"ATTEST_ACCOUNT=" + step.Account, "ATTEST_SYMBOLS=" + strings.Join(step.Coins, ","),
			"ATTEST_NOW=" + step.Now.UTC().Format(time.RFC3339), "ATTEST_MARKET=" + string(step.Market),
		})
		return runToEnd(process)
	}
	digest := fmt.Sprintf("%.4x", sha256.Sum256(fmt.Appendf(nil, "%q", command)))
	return Agent{Identity{filepath.Base(command[0]), digest}, act}, nil
}

func runToEnd(process *exec.Cmd) (string, error) {
	said, complaint := &tail{limit: claims.MaxReplyBytes}, &tail{limit: maxComplaintBytes}
	process.Stdout, process.Stderr, process.WaitDelay = said, complaint, lingerLimit
	process.SysProcAttr, process.Cancel = ownGroup(), func() error { return killAll(process.Process) }
	err := process.Run()
	if process.Process != nil {
		_ = killAll(process.Process) // What a step leaves running would trade in a later one. Mostly there is nothing.
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return said.wholeLines(), nil
	}
	// Some hosts print their errors on standard output.
	for _, words := range [][]byte{complaint.text, said.text} {
		if words = bytes.TrimSpace(words); len(words) > 0 {
			return said.wholeLines(), fmt.Errorf("%w: %s", err, words[max(0, len(words)-maxComplaintBytes):])
		}
	}
	return "", err
}

// A tail keeps the end of what is written to it, where an agent's conclusion is.
type tail struct {
	limit int
	text  []byte
	isCut bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.text = append(t.text, p...); len(t.text) > t.limit {
		t.text, t.isCut = t.text[len(t.text)-t.limit:], true
	}
	return len(p), nil
}

// wholeLines drops a line that was cut, since half a figure would be a wrong one.
func (t *tail) wholeLines() string {
	text := t.text
	if t.isCut {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return strings.TrimSpace(string(text))
}
