package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"attest/internal/settings"
)

func TestNoSlipShowsAlpacasKey(t *testing.T) {
	const key = "AKx7Qm2LrT9vWb4NcY6z"
	for _, text := range []string{
		"alpaca_key_id: KEY", "alpaca_secret_key: KEY KEY", "alpaca_secret_key: [KEY]", "alpaca_secret_key: *KEY",
		"alpaca_secret_key:KEY", "{alpaca_secret_key:KEY}", "alpaca_secret_key=KEY: x", "KEY: KEY", "KEY: 1\nKEY: 2",
		"accounts: {KEY: KEY}", "alpaca_secret: KEY", "alpaca_url: https://KEY:KEY@data.alpaca.markets",
	} {
		s := settings.Parse([]byte(strings.ReplaceAll(text, "KEY", key)), "default")
		if said := fmt.Sprint(s.Warnings, s.Broken); strings.Contains(said, key[:8]) || said == "[] <nil>" {
			t.Errorf("%q gives %s", text, said)
		}
	}
}

func TestALiveKeyAndATradingHostAreWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		"alpaca_key_id: PK123":                         "[]",
		"alpaca_key_id: AK123":                         "a live account's key",
		"alpaca_url: https://paper-api.alpaca.markets": "never calls its trading API",
	} {
		if said := fmt.Sprint(settings.Parse([]byte(text), "default").Warnings); !strings.Contains(said, want) {
			t.Errorf("%q gives %s", text, said)
		}
	}
}
