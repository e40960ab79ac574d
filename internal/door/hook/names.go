package hook

import (
	"slices"
	"strings"

	"attest/internal/lazy"
)

// Each host joins a server's name and a tool's in its own way. The guard knows one form, mcp__SERVER__TOOL.

// maxNameBytes is far above any host's limit on a tool's name, and bounds the ways to split one.
const maxNameBytes = 512

func mcpName(server, tool string) string { return "mcp__" + server + "__" + tool }

// claudeNames lets "okx" also name that server inside a plugin (plugin_NAME_okx) or an account
// (claude_ai_okx, and codex_apps with tools that begin okx_).
func claudeNames(call toolCall, _ []string) []string {
	rest, isMCP := strings.CutPrefix(call.Tool, "mcp__")
	if !isMCP {
		return nil
	}
	names := []string{call.Tool}
	server, tool, _ := strings.Cut(rest, "__")
	if strings.HasPrefix(server, "plugin_") || strings.HasPrefix(server, "claude_ai_") {
		for _, parts := range splits(server) {
			names = append(names, mcpName(parts[1], tool))
		}
	}
	if server == "codex_apps" {
		names = append(names, openCodeNames(toolCall{Tool: strings.Replace(tool, "__", "_", 1)}, nil)...)
	}
	return names
}

// geminiNames prefers the names that come apart, since Gemini CLI cuts the middle out of a long tool_name.
func geminiNames(call toolCall, _ []string) []string {
	if call.MCP.Tool != "" {
		return []string{mcpName(call.MCP.Server, call.MCP.Tool)}
	}
	rest, isMCP := strings.CutPrefix(call.Tool, "mcp_")
	if !isMCP {
		return nil
	}
	return openCodeNames(toolCall{Tool: rest}, nil)
}

// openCodeNames tries every split of SERVER_TOOL, since either name may hold an underscore.
func openCodeNames(call toolCall, _ []string) (names []string) {
	for _, parts := range splits(call.Tool) {
		names = append(names, mcpName(parts[0], parts[1]))
	}
	return names
}

// OpenClaw cuts a server's name to this length.
const openClawServerLength = 30

// OpenClaw puts "mcp-" before a name that starts with no letter, and a number after one that it has already.
var openClawAdditions = lazy.Regexp(`^mcp-|-\d+$`)

func openClawNames(call toolCall, servers []string) []string {
	server, tool, isMCP := strings.Cut(call.Tool, "__")
	if !isMCP {
		return nil
	}
	names := []string{mcpName(server, tool), mcpName(openClawAdditions().ReplaceAllString(server, ""), tool)}
	for _, whole := range servers {
		if len(whole) > openClawServerLength && slices.Equal(words(whole[:openClawServerLength]), words(server)) {
			names = append(names, mcpName(whole, tool))
		}
	}
	return names
}

// splits cuts a name at each of its underscores, from the last to the first.
func splits(name string) (all [][2]string) {
	for i := min(len(name), maxNameBytes) - 1; i > 0; i-- {
		if name[i] == '_' {
			all = append(all, [2]string{name[:i], name[i+1:]})
		}
	}
	return all
}
