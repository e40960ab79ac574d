package hostconfig

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Broker is a broker's MCP server, to be run behind the proxy.
type Broker struct {
	// Preset is a built-in name or an absolute path.
	Preset  string
	Command []string
}

// NewBroker makes the paths of a preset and a program absolute, since a host
// starts its servers in any folder. With no command it takes the broker's usual one.
func NewBroker(preset string, command []string) (_ *Broker, err error) {
	usual := usualCommand(preset)
	b := &Broker{Preset: preset, Command: slices.Clone(command)}
	if usual == nil {
		if b.Preset, err = filepath.Abs(preset); err != nil {
			return nil, err
		}
	}
	switch {
	case len(command) == 0 && usual == nil:
		return nil, fmt.Errorf("%q is not a built-in preset, so name the broker's server too: --preset FILE -- COMMAND", preset)
	case len(command) == 0:
		b.Command = usual
	case strings.HasPrefix(command[0], ".") && filepath.Base(command[0]) != command[0]:
		b.Command[0], err = filepath.Abs(command[0])
	}
	return b, err
}

// usualCommand returns nil unless the preset is built in.
func usualCommand(preset string) []string {
	switch preset {
	case "okx":
		return []string{"npx", "-y", "@okx_ai/okx-trade-mcp@1.2.9"}
	case "ccxt":
		return []string{"npx", "-y", "ccxt-mcp@0.1.3"}
	case "alpaca":
		return []string{"uvx", "alpaca-mcp-server"}
	case "kraken":
		return []string{"kraken", "mcp", "-s", "all"} // The default services have no order tool.
	}
	return nil
}

// name is that of the server's entry, in the characters that every host accepts.
func (b *Broker) name() string {
	stem := strings.TrimSuffix(filepath.Base(b.Preset), filepath.Ext(b.Preset))
	return cmp.Or(strings.Join(strings.FieldsFunc(stem, func(r rune) bool { return !isAlphanumeric(r) }), "-"), "broker")
}
