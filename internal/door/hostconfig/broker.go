package hostconfig

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"attest/internal/guard/preset"
)

// A Broker is a broker's MCP server, to be run behind the proxy.
type Broker struct {
	// Preset is a built-in name or an absolute path.
	Preset  string
	Command []string
}

// NewBroker makes the paths of a preset and a program absolute, since a host
// starts its servers in any folder. With no command it takes the broker's usual one.
func NewBroker(name string, command []string) (_ *Broker, err error) {
	if _, err := preset.Load(name); err != nil {
		return nil, err
	}
	b := &Broker{Preset: name, Command: slices.Clone(command)}
	if !preset.IsBuiltIn(name) && !strings.HasPrefix(name, "~/") {
		if b.Preset, err = filepath.Abs(name); err != nil {
			return nil, err
		}
	}
	switch {
	case len(command) == 0:
		b.Command, err = usualCommand(name)
	case isRelativePath(command[0]):
		b.Command[0], err = filepath.Abs(command[0])
	}
	return b, err
}

// isRelativePath is false for a name to look up in PATH, and for what a host may expand.
func isRelativePath(program string) bool {
	folder, _ := filepath.Split(program)
	return folder != "" && !filepath.IsAbs(folder) && folder[0] != '~' && folder[0] != '$'
}

// usualCommand returns the command that starts a preset's server, or says what to do for lack of one.
func usualCommand(name string) ([]string, error) {
	switch strings.ToLower(name) {
	case "okx":
		// The default modules have no market reads.
		return []string{"npx", "-y", "@okx_ai/okx-trade-mcp@1.2.9", "--modules", "all"}, nil
	case "ccxt":
		return []string{"npx", "-y", "ccxt-mcp@0.1.3"}, nil
	case "alpaca":
		return []string{"uvx", "alpaca-mcp-server"}, nil
	case "kraken":
		return []string{"kraken", "mcp", "-s", "all"}, nil // The default services have no order tool.
	case "bybit":
		// It cannot be pinned, since it refuses to start once there is a newer version.
		return []string{"npx", "-y", "bybit-official-trading-server@latest"}, nil
	case "binance":
		return nil, errors.New("the proxy cannot start Binance's server, which is hosted; leave out --preset, " +
			"and guard the server by its name in your host with the setting intercept_servers: {binance: binance}")
	}
	if preset.IsBuiltIn(name) {
		return nil, fmt.Errorf("the preset %[1]s has no usual command, "+
			"so name the broker's server too: --preset %[1]s -- COMMAND", name)
	}
	return nil, fmt.Errorf("%q is not a built-in preset, "+
		"so name the broker's server too: --preset FILE -- COMMAND", name)
}

// name returns the name of the server's entry, in the characters that every host accepts.
func (b *Broker) name() string {
	stem := strings.TrimSuffix(filepath.Base(b.Preset), filepath.Ext(b.Preset))
	words := strings.FieldsFunc(stem, func(r rune) bool { return !isAlphanumeric(r) })
	return cmp.Or(strings.Join(words, "-"), "broker")
}
