package hostconfig_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/door/hostconfig"
	"attest/internal/guard/preset"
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

func TestABuiltInPresetIsNoPath(t *testing.T) {
	for _, name := range append(preset.BuiltIn(), "Block") {
		if broker, err := hostconfig.NewBroker(name, []string{"my-broker"}); err != nil || broker.Preset != name {
			t.Errorf("%s gives %+v, %v", name, broker, err)
		}
	}
}

func TestAPresetWithoutACommand(t *testing.T) {
	broker, err := hostconfig.NewBroker("Bybit", nil)
	if err != nil || strings.Join(broker.Command, " ") != "npx -y bybit-official-trading-server@latest" {
		t.Errorf("Bybit gives %+v, %v", broker, err)
	}
	own := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(own, []byte("pass: [a]"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"binance": "intercept_servers: {binance: binance}",
		"block":   "--preset block -- COMMAND",
		own:       "--preset FILE -- COMMAND",
	} {
		if _, err := hostconfig.NewBroker(name, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", name, err, want)
		}
	}
}
