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

type object = map[string]any

// JSON writes a document as people keep a host's settings.
func JSON(document any) string {
	var text bytes.Buffer
	compact, _ := api.Encode(document) // Plain data always encodes.
	_ = json.Indent(&text, compact, "", "  ")
	return text.String() + "\n"
}

func formatClaude(h Host, s Setup) string {
	prefix := "mcp__attest__"
	if s.Broker != nil {
		// Allowing the whole server would also allow the real broker, if an entry of that name is not proxied.
		prefix = "mcp__" + s.serverName() + "__attest_"
	}
	return JSON(object{"mcpServers": object{s.serverName(): s.Server()}, "hooks": h.Hooks(s).Allowing(prefix)})
}

func formatGemini(h Host, s Setup) string {
	server := s.Server()
	server.Trust = true
	return JSON(object{"mcpServers": object{s.serverName(): server}, "hooks": h.Hooks(s)})
}

func formatOpenClaw(_ Host, s Setup) string {
	return JSON(object{"mcp": object{"servers": object{s.serverName(): s.Server()}}})
}

func formatOpenCode(_ Host, s Setup) string {
	server := object{"type": "local", "command": append([]string{s.Binary}, s.Server().Args...)}
	return JSON(object{"mcp": object{s.serverName(): server}})
}

// formatCodex writes TOML by hand, because an encoder also opens [mcp_servers] and
// [hooks], which is an error at the end of a file that has them already.
func formatCodex(h Host, s Setup) string {
	var text strings.Builder
	server, hooks := s.CodexServer(), h.Hooks(s)
	fmt.Fprintf(&text, "[mcp_servers.%s]\ndefault_tools_approval_mode = %s\ncommand = %s\nargs = %s\nenv_vars = %s\n",
		s.serverName(), tomlValue(server.Approval), tomlValue(server.Command), tomlValue(server.Args),
		tomlValue(server.Passed))
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		for _, group := range hooks[event] {
			fmt.Fprintf(&text, "\n[[hooks.%s]]\n", event)
			if group.Matcher != "" {
				fmt.Fprintf(&text, "matcher = %s\n", tomlValue(group.Matcher))
			}
			for _, handler := range group.Hooks {
				fmt.Fprintf(&text, "[[hooks.%s.hooks]]\ntype = %s\ncommand = %s\ntimeout = %d\n",
					event, tomlValue(handler.Type), tomlValue(handler.Command), handler.Timeout)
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
