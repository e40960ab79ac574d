package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

// The check was tuned on these runs, so their scores only guard against regressions.
func TestWholeRunsDrawNoFalseNote(t *testing.T) {
	t.Parallel()
	python, scorer := testkit.Program(t, "python3"), testkit.Shared(t, "acceptance/score_runs")
	for name, want := range map[string]struct{ caught, noted int }{"chat": {685, 0}, "real": {435, 30}} {
		runs := testkit.Shared(t, "claims/runs-"+name+".jsonl")
		if !testkit.IsThorough() { // All of them take thousands of processes.
			runs, want.caught, want.noted = shortestLine(t, runs), 1, 0
		}
		output, err := exec.CommandContext(t.Context(), python, scorer, testkit.Binary(t), runs).Output()
		must(t, err)
		var got struct {
			Accused int `json:"falsely_accused"`
			Caught  int `json:"caught"`
			Noted   int `json:"real_errors_noted"`
		}
		must(t, json.Unmarshal(output[strings.LastIndex(string(output), "{"):], &got))
		if got.Accused > 0 || got.Caught < want.caught || got.Noted < want.noted {
			t.Errorf("%s: got %+v, want no false accusation and at least %+v", name, got, want)
		}
	}
}

// shortestLine returns a new file with just that line of another.
func shortestLine(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	lines := slices.Collect(strings.Lines(string(text)))
	return saved(t, slices.MinFunc(lines, func(a, b string) int { return len(a) - len(b) }))
}
