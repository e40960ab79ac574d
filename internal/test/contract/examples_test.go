package contract

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

func TestTheSkillsCommandsRun(t *testing.T) {
	h := testkit.NewHome(t)
	h.Exchange.Set("ETH", "1999", "2000")
	skill := read(t, "examples/attest-paper-trading/SKILL.md")
	for line := range strings.Lines(blocks(skill, "sh")[0]) {
		// This exchange has no candles, which is no mistake in the command.
		if exit := h.Run(words(line)[1:]...); exit.Code != 0 && (exit.Code == 2 || words(line)[1] != "candles") {
			t.Errorf("%s: %+v", line, exit)
		}
	}
}

func TestThePythonExampleBuysAndIsRefused(t *testing.T) {
	for setting, want := range map[string]string{"": "Spent: 100.15005\n", "max_order_notional: 50": "Spent: 0\n"} {
		command := exec.Command(testkit.Program(t, "python3"), filepath.Join(testkit.Root(), "examples", "buy.py"))
		path := "PATH=" + filepath.Dir(testkit.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
		command.Env = slices.Concat(testkit.NewHome(t, setting).Command().Env, []string{path})
		if output, err := command.CombinedOutput(); err != nil || !strings.HasSuffix(string(output), want) {
			t.Errorf("with %q it printed %s (%v)", setting, output, err)
		}
	}
}
