package settings

import (
	"errors"
	"regexp"
	"strings"
)

// HermesKey is where Hermes keeps the plugin's settings.
const HermesKey = "plugins.entries.attest.settings"

// hermesHeader begins the copy that integrations/hermes/mirror.py writes.
const hermesHeader = "# A copy of " + HermesKey

// Origin names the place where the owner changes these settings.
func (s *Settings) Origin() string {
	if s.FromHermes {
		return "Hermes' " + HermesKey
	}
	return "config.yaml"
}

// locate adds to a warning where its setting stands.
func (s *Settings) locate(warning string, p pair, accountName string) string {
	place := s.Origin()
	if !s.FromHermes {
		return place + ": " + warning
	}
	if p.overrides {
		place += "." + accountsKey + "." + accountName
	}
	if strings.HasPrefix(warning, p.key) {
		return place + "." + warning
	}
	return place + ": " + warning
}

// withoutLines drops the line numbers of a copy that the owner never sees.
func withoutLines(err error) error {
	return errors.New(regexp.MustCompile(`line \d+: `).ReplaceAllString(err.Error(), ""))
}
