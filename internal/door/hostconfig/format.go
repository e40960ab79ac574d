package hostconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"attest/internal/api"
)

// A document is a configuration. The hosts nest theirs alike.
type document struct {
	Servers map[string]server      `json:"mcpServers"`
	Hooks   map[string][]hookGroup `json:"hooks"`
}

type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func formatJSON(d document) string {
	var text bytes.Buffer
	compact, _ := api.Encode(d) // Plain data always encodes.
	_ = json.Indent(&text, compact, "", "  ")
	return text.String() + "\n"
}

// formatTOML writes TOML by hand, because an encoder also opens [mcp_servers] and
// [hooks], which is an error at the end of a file that has them already.
func formatTOML(d document) string {
	var text strings.Builder
	for name, s := range d.Servers {
		fmt.Fprintf(&text, "[mcp_servers.%s]\ncommand = %s\nargs = %s\n", name, tomlValue(s.Command), tomlValue(s.Args))
		// Codex hides these from a server but not from a hook, and the two must find one ledger.
		text.WriteString(`env_vars = ["ATTEST_HOME","ATTEST_ACCOUNT","XDG_DATA_HOME"]` + "\n")
	}
	for _, event := range slices.Sorted(maps.Keys(d.Hooks)) {
		for _, group := range d.Hooks[event] {
			fmt.Fprintf(&text, "\n[[hooks.%s]]\n", event)
			if group.Matcher != "" {
				fmt.Fprintf(&text, "matcher = %s\n", tomlValue(group.Matcher))
			}
			for _, h := range group.Hooks {
				fmt.Fprintf(&text, "[[hooks.%s.hooks]]\ntype = %s\ncommand = %s\ntimeout = %d\n",
					event, tomlValue(h.Type), tomlValue(h.Command), h.Timeout)
			}
		}
	}
	return text.String()
}

// tomlValue writes text as JSON does, which is TOML too but for the character DEL.
func tomlValue[T string | []string](value T) string {
	text, _ := api.Encode(value)
	return strings.ReplaceAll(string(text), "\x7f", `\u007f`)
}

// shellLine writes a command for a POSIX shell. The quotes close after each
// dollar, because a host may expand $NAME before the shell sees the line.
func shellLine(command []string) string {
	escape := strings.NewReplacer("'", `'\''`, "$", "$''")
	needsQuotes := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("/._-", r) }
	words := slices.Clone(command)
	for i, word := range words {
		if strings.ContainsFunc(word, needsQuotes) {
			words[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
