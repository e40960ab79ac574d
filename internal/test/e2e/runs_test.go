package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

// The check was tuned on these runs, so their scores only guard against regressions.
func TestWholeRunsDrawNoFalseNote(t *testing.T) {
	python, scorer := testkit.Program(t, "python3"), testkit.Shared(t, "acceptance/score_runs")
	for name, want := range map[string]struct{ caught, noted int }{"chat": {685, 0}, "real": {435, 30}} {
		runs := testkit.Shared(t, "claims/runs-"+name+".jsonl")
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
