package settings_test

import (
	"strings"
	"testing"

	"attest/internal/settings"
)

func TestALimitTooLongToStoreFallsBack(t *testing.T) {
	s := settings.Parse([]byte("max_daily_loss: 1"+strings.Repeat("0", 190)+"e100"), "default")
	if s.Terms.MaxDailyLoss.String() != "500" || len(s.Warnings) != 1 {
		t.Errorf("the limit is %.40s, with the warnings %q", s.Terms.MaxDailyLoss, s.Warnings)
	}
}

func TestAliasesCannotMultiplyTheFile(t *testing.T) {
	text := "x: &a " + strings.Repeat("a ", 1000) + "\nintercept_ignore: [" + strings.Repeat("*a, ", 1000) + "]"
	broken := settings.Parse([]byte(text), "default").Broken
	if broken == nil || !strings.Contains(broken.Error(), "aliases") {
		t.Errorf("got %v, want a refusal of the aliases", broken)
	}
}

func TestAWarningStaysShort(t *testing.T) {
	warnings := settings.Parse([]byte("intercept_tool: ["+strings.Repeat("a, ", 5000)+"]"), "default").Warnings
	if len(warnings) != 1 || len(warnings[0]) > 600 {
		t.Errorf("got the warnings %.700q", warnings)
	}
}
