package guard

import (
	"maps"
	"slices"
	"strings"

	"attest/internal/api"
	"attest/internal/settings"
)

// Hosts call an MCP tool mcp__SERVER__TOOL. Hermes cuts a name that would be
// longer than 64 characters, and ends it with "_" and 8 hex digits.
const (
	mcpPrefix     = "mcp__"
	separator     = "__"
	maxNameLength = 64
	stemLength    = 55
)

// A Match is the settings that guard a tool. It is zero for an unguarded one.
type Match struct {
	// Name is from intercept_tool, and Server from intercept_servers.
	Name, Server string
}

// Find tells what guards a tool. The Hermes plugin has the same rule in Python,
// so that it can block without the binary; testdata/names.json tests that they agree.
func Find(config settings.Guard, tool string) (match Match) {
	if op, _ := api.Lookup(tool); op.Tool || !config.PaperMode {
		return Match{}
	}
	tool = normalize(tool)
	for _, name := range config.Tools {
		if isNamed(tool, normalize(name)) {
			match.Name = name
		}
	}
	for _, server := range slices.Sorted(maps.Keys(config.Servers)) {
		if isServedBy(tool, normalize(server)) {
			match.Server = server
		}
	}
	return match
}

// CoversServer reports whether intercept_servers names a server.
func CoversServer(config settings.Guard, server string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(config.Servers)), func(name string) bool {
		return normalize(name) == normalize(server)
	})
}

// normalize spells a name as hosts do, in lower case.
func normalize(name string) string { return strings.ToLower(hostSpelling(name)) }

func hostSpelling(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

func isNamed(tool, name string) bool {
	if tool == name || strings.HasPrefix(tool, mcpPrefix) && strings.HasSuffix(tool, separator+name) {
		return true
	}
	stem, cut := stemOf(tool)
	if !cut {
		return false
	}
	// A shortened name matches if its full form could have been this name.
	rest := stem[len(mcpPrefix):]
	i := strings.LastIndex(rest, separator)
	return i < 0 || strings.HasPrefix(name, rest[i+len(separator):]) || strings.HasPrefix(name, stem)
}

func isServedBy(tool, server string) bool {
	prefix := mcpPrefix + server + separator
	stem, cut := stemOf(tool)
	return strings.HasPrefix(tool, prefix) || cut && strings.HasPrefix(prefix, stem)
}

// stemOf returns the start of a name that the host has cut.
func stemOf(tool string) (stem string, cut bool) {
	if len(tool) != maxNameLength || !strings.HasPrefix(tool, mcpPrefix) {
		return "", false
	}
	if endsInHash := strings.TrimRight(tool[stemLength:], "0123456789abcdef") == "_"; !endsInHash {
		return "", false
	}
	return tool[:stemLength], true
}
