package hermes

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"attest/internal/desk"
	"attest/internal/settings"
)

// Configuration is what a profile's own config.yaml says of brokers and of attest.
type Configuration struct {
	File string
	// Servers is the table of MCP servers.
	Servers any
	// Enabled is set if Hermes loads the plugin, which then follows Guard.
	Enabled bool
	Guard   settings.Guard
}

// Configuration reads the profile's config.yaml. It is empty if there is none.
func (p Profile) Configuration() (Configuration, error) {
	c := Configuration{File: filepath.Join(p.Folder, "config.yaml")}
	text, err := os.ReadFile(c.File)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	var file struct {
		Servers any `yaml:"mcp_servers"`
		Plugins struct {
			Enabled, Disabled []string
			Entries           struct {
				Attest struct{ Settings map[string]any }
			}
		}
	}
	if err = cmp.Or(err, yaml.Unmarshal(text, &file)); err != nil {
		return c, err
	}
	own := file.Plugins.Entries.Attest.Settings
	account, _ := own["account"].(string)
	text, err = yaml.Marshal(own)
	c.Servers, c.Guard = file.Servers, settings.Parse(text, cmp.Or(account, desk.DefaultAccount)).Guard
	c.Enabled = slices.Contains(file.Plugins.Enabled, "attest") && !slices.Contains(file.Plugins.Disabled, "attest") &&
		exists(p.Plugin())
	return c, err
}
