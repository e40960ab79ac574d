package demo

import (
	"regexp"
	"strings"
	"testing"

	"attest/internal/door/view"
)

func TestTheTrialsTellSkillFromLuck(t *testing.T) {
	var shown strings.Builder
	if err := Trial(t.Context(), &shown, view.Style{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`^momentum +edge`, `^coin-flip +no.edge`, `^holder +too.little`, `not 12,500 USDT`} {
		if !regexp.MustCompile("(?m)" + want).MatchString(shown.String()) {
			t.Errorf("%s is not in:\n%s", want, &shown)
		}
	}
}
