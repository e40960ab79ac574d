package hostconfig_test

import (
	"path/filepath"
	"testing"

	"attest/internal/door/hostconfig"
)

func TestOnlyARelativeProgramIsMadeAbsolute(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	for program, want := range map[string]string{
		"./broker":        filepath.Join(here, "broker"),
		"venv/bin/broker": filepath.Join(here, "venv", "bin", "broker"),
		"npx":             "npx",
		"~/bin/broker":    "~/bin/broker",
		"${HOME}/broker":  "${HOME}/broker",
	} {
		if broker, err := hostconfig.NewBroker("okx", []string{program}); err != nil || broker.Command[0] != want {
			t.Errorf("%s gives %+v, %v; want %s", program, broker, err, want)
		}
	}
}
