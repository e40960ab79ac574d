package hostconfig

import (
	"slices"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/door/hook"
)

// Hooks holds the hooks of each event. Claude Code, Codex and Gemini CLI nest them alike.
type Hooks map[string][]HookGroup

// A HookGroup runs its hooks for the tools whose names fit a regular expression.
type HookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// A Handler is a shell line for the host to run.
type Handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	// OnFailure makes Claude Code stop the tool if it has to end the hook.
	OnFailure string `json:"onFailure,omitempty"`
}

// Hooks returns the hooks of Claude Code, Codex or Gemini CLI.
func (h Host) Hooks(s Setup) Hooks {
	events, _ := hook.HostOf(h.Name)
	command := slices.Concat([]string{s.Binary, "hook", h.Name}, s.Flags)

	// "|| true" keeps a binary that was moved or removed from disturbing a turn.
	check := h.handler(ShellLine(command...)+" || true", hook.Deadline)
	hooks := Hooks{events.EndOfTurn: {{Hooks: []Handler{check}}}}
	for _, event := range events.AfterTool {
		hooks[event] = []HookGroup{{Matcher: "^mcp_.*", Hooks: []Handler{check}}}
	}

	// Exit code 2 with plain text is the one way to stop a tool that all three hosts honour.
	orElse := " || { " + ShellLine("echo", h.GuardFailure()) + " >&2; exit 2; }"
	guard := h.handler(ShellLine(append(command, "--guard")...)+orElse, hook.GuardDeadline)
	if h.Name == "claude" {
		guard.OnFailure = "block"
	}
	hooks[events.BeforeTool] = []HookGroup{{Matcher: "^(mcp_.*|" + h.shells + ")$", Hooks: []Handler{guard}}}
	return hooks
}

// Allowing adds a hook that lets Claude Code use attest's own tools, whose names begin with a prefix there.
// A permission rule would do the same, but a plugin cannot bring one, and a project's is ignored until its
// folder is trusted. The user's own rules that deny or ask still win.
func (hooks Hooks) Allowing(prefix string) Hooks {
	const allow = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}`
	hooks["PreToolUse"] = append(hooks["PreToolUse"], HookGroup{
		Matcher: "^" + prefix + "(" + strings.Join(api.NamesOfTools(), "|") + ")$",
		Hooks:   []Handler{{Type: "command", Command: ShellLine("echo", allow), Timeout: 20}},
	})
	return hooks
}

// GuardFailure is what the model reads when the guard itself cannot be run.
func (h Host) GuardFailure() string {
	return "The call was blocked, because the attest guard could not run. Tell the owner, who can put the attest " +
		"binary back, or set it up again for " + h.Title + ". Do not trade by another route."
}

// handler gives the host a longer limit than attest's own, so that attest ends a slow hook.
func (h Host) handler(line string, deadline time.Duration) Handler {
	return Handler{Type: "command", Command: line, Timeout: int(2 * deadline / h.timeUnit)}
}

// ShellLine writes a command for a POSIX shell. The quotes close after each
// dollar, because a host may expand $NAME before the shell sees the line.
func ShellLine(command ...string) string {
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
