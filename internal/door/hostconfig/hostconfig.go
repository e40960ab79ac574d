// Package hostconfig writes the configuration that connects attest to an agent's host, and says where it goes.
package hostconfig

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A Host is a program that runs an agent.
type Host struct {
	// Name is the one on the command line, and Title the one that people use.
	Name, Title string

	// where tells the owner what to do with the configuration.
	where string
	// variable is the prefix that makes the host expand an environment variable in a
	// server's entry. It is empty if the host expands none.
	variable string
	// shells matches the host's own tools that run a command, and timeUnit is that of a hook's timeout.
	shells   string
	timeUnit time.Duration
	format   func(h Host, s Setup) string
}

// Hosts lists the hosts that can be configured.
func Hosts() []Host {
	const needsPlugin = "That gives the tools alone. The guard and the claim check need the plugin, " +
		"which --install adds."
	return []Host{{
		Name: "claude", Title: "Claude Code", variable: "${",
		shells: "Bash|PowerShell|Monitor", timeUnit: time.Second, format: formatClaude,
		where: `Merge "mcpServers" into your project's .mcp.json and "hooks" into its .claude/settings.json, ` +
			"then restart Claude Code.\n" +
			"For every project, use ~/.claude.json and ~/.claude/settings.json instead.\n" +
			`The hook that answers "allow" lets claude -p use attest's own tools, ` +
			`as "mcp__attest" under permissions.allow would.`,
	}, {
		Name: "codex", Title: "Codex", shells: "Bash", timeUnit: time.Second, format: formatCodex,
		where: "Add this to ~/.codex/config.toml and restart Codex. " +
			"Then trust the hooks in /hooks: until you do, Codex skips them.\n" +
			"To choose the account by ATTEST_ACCOUNT, start Codex with --no-daemon. " +
			"Its shared daemon keeps the first terminal's.",
	}, {
		Name: "gemini", Title: "Gemini CLI", variable: "$",
		shells: "run_shell_command|discovered_tool_.*", timeUnit: time.Millisecond, format: formatGemini,
		where: "Merge this into ~/.gemini/settings.json, or a project's .gemini/settings.json, " +
			"then restart Gemini CLI.",
	}, {
		Name: "openclaw", Title: "OpenClaw", variable: "${", format: formatOpenClaw,
		where: "Merge this into ~/.openclaw/openclaw.json, then restart its gateway.\n" + needsPlugin,
	}, {
		Name: "opencode", Title: "OpenCode", variable: "{env:", format: formatOpenCode,
		where: "Merge this into ~/.config/opencode/opencode.json, then restart OpenCode.\n" + needsPlugin,
	}}
}

// HasShellHooks is false for a host whose hooks are a JavaScript plugin.
func (h Host) HasShellHooks() bool { return h.shells != "" }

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
	warnings, err := h.Check(s)
	if err != nil {
		return "", "", err
	}
	advice = "Nothing was written. " + h.where + "\n"
	if s.Broker == nil {
		advice += fmt.Sprintf("\nOr have it all done for you: attest setup %s --install\n", h.Name)
	} else {
		advice += fmt.Sprintf("\nThe server %q is the REPLACEMENT for your broker's entry. "+
			"Keep that entry's env, and remove the rest of it\n"+
			"from every file and plugin that has it: an unwrapped entry still trades for real.\n", s.serverName())
	}
	for _, warning := range warnings {
		advice += "\n" + warning + "\n"
	}
	return h.format(h, s), advice, nil
}

// Check refuses a setup that no configuration can hold, and warns of one that the host may misread.
func (h Host) Check(s Setup) (warnings []string, err error) {
	for _, word := range append([]string{s.Binary}, s.Server().Args...) {
		if !utf8.ValidString(word) {
			return nil, fmt.Errorf("%q is not UTF-8, so no configuration can hold it; rename it", word)
		}
	}
	paths := slices.Concat([]string{s.Binary}, s.Flags)
	if s.Broker != nil {
		paths = append(paths, s.Broker.Preset)
	}
	for _, path := range paths {
		if h.variable != "" && strings.Contains(path, h.variable) {
			warnings = append(warnings, fmt.Sprintf("%s may read the %s in %q as an environment variable. "+
				"If one of that name is set, rename the path.", h.Title, h.variable, path))
		}
	}
	return warnings, nil
}
