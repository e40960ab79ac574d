package selfcheck

import (
	"strings"
	"testing"

	"attest/internal/door/view"
)

func TestEveryCheckPasses(t *testing.T) {
	report := Run(t.Context())
	if report.Passed != report.Total || report.Total < 35 {
		t.Error(report.Text(view.Style{}))
	}
}

func TestACheckThatDoesNotHoldFails(t *testing.T) {
	text := run(t.Context(), []check{{"wrong", func(s *script) { s.Portfolio().Has("cash=1") }}}).Text(view.Style{})
	if !strings.HasPrefix(text, "FAIL wrong: cash is 10000, not 1") || !strings.HasSuffix(text, "0/1 passed\n") {
		t.Error(text)
	}
}
