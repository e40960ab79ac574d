// Package hostconfig writes the configuration that connects attest to Claude
// Code, Codex or Gemini CLI, and says where it goes.
package hostconfig

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"attest/internal/door/hook"
)

// hookTimeout is the host's limit on a hook. It is longer than attest's own, so that attest ends a slow one.
const hookTimeout = 2 * hook.Deadline

// A Host is a program that runs an agent.
type Host struct {
	// Name is the one on the command line, and Title the one that people use.
	Name, Title string

	// where tells the owner what to do with the configuration.
	where string
	// variable is the prefix that makes the host expand an environment variable in a
	// server's entry. It is empty if the host expands none.
	variable string
	// timeout is hookTimeout in the host's unit.
	timeout int
	format  func(document) string
}

// Hosts lists the hosts that can be configured.
func Hosts() []Host {
	seconds := int(hookTimeout.Seconds())
	return []Host{{
		Name: "claude", Title: "Claude Code", variable: "${", timeout: seconds, format: formatJSON,
		where: `Merge "mcpServers" into your project's .mcp.json and "hooks" into its .claude/settings.json, ` +
			"then restart Claude Code.\n" +
			"For every project, use ~/.claude.json and ~/.claude/settings.json instead.",
	}, {
		Name: "codex", Title: "Codex", timeout: seconds, format: formatTOML,
		where: "Add this to ~/.codex/config.toml and restart Codex. " +
			"Then trust the hooks in /hooks: until you do, Codex skips them.",
	}, {
		Name: "gemini", Title: "Gemini CLI", variable: "$",
		timeout: int(hookTimeout.Milliseconds()), format: formatJSON,
		where: "Merge this into ~/.gemini/settings.json, or a project's .gemini/settings.json, " +
			"then restart Gemini CLI.",
	}}
}

// A Setup says how a host is to run attest.
type Setup struct {
	// Binary is the absolute path of attest.
	Binary string
	// Flags choose the home and the account, for the server and the hook alike.
	Flags []string
	// Broker is nil for attest's own tools alone.
	Broker *Broker
}

// Configure returns the host's configuration, and advice on it for the owner.
func (h Host) Configure(s Setup) (config, advice string, err error) {
	name, args := "attest", slices.Concat([]string{"mcp"}, s.Flags)
	paths := slices.Concat([]string{s.Binary}, s.Flags)
	advice = "Nothing was written. " + h.where + "\n"
	if b := s.Broker; b != nil {
		name = b.name()
		args = slices.Concat([]string{"proxy", "--preset", b.Preset}, s.Flags, []string{"--"}, b.Command)
		paths = append(paths, b.Preset)
		advice += fmt.Sprintf("\nThe server %q is the REPLACEMENT for your broker's entry. "+
			"Keep that entry's env, and remove the rest of it\n"+
			"from every file and plugin that has it: an unwrapped entry still trades for real.\n", name)
	}
	for _, word := range append([]string{s.Binary}, args...) {
		if !utf8.ValidString(word) {
			return "", "", fmt.Errorf("%q is not UTF-8, so no configuration can hold it; rename it", word)
		}
	}
	for _, path := range paths {
		if h.variable != "" && strings.Contains(path, h.variable) {
			advice += fmt.Sprintf("\n%s may read the %s in %q as an environment variable. "+
				"If one of that name is set, rename the path.\n", h.Title, h.variable, path)
		}
	}
	return h.format(document{map[string]server{name: {s.Binary, args}}, h.hooks(s)}), advice, nil
}

func (h Host) hooks(s Setup) map[string][]hookGroup {
	// "|| true" keeps a binary that was moved or removed from disturbing a turn.
	line := shellLine(slices.Concat([]string{s.Binary, "hook", h.Name}, s.Flags)) + " || true"
	run := []handler{{Type: "command", Command: line, Timeout: h.timeout}}
	events, _ := hook.HostOf(h.Name)
	hooks := map[string][]hookGroup{events.EndOfTurn: {{Hooks: run}}}
	for _, event := range events.AfterTool {
		hooks[event] = []hookGroup{{Matcher: "^mcp_.*", Hooks: run}}
	}
	return hooks
}
