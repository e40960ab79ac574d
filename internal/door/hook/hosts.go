package hook

import "slices"

// A Host is a program that runs the hook. Its fields are its names for the moments at which it does.
type Host struct {
	Name string
	// StartOfTurn is set for a host that cannot add to a tool's result.
	StartOfTurn string
	BeforeTool  string
	AfterTool   []string
	EndOfTurn   string

	// mcpNames lists the ways to read a call's name as mcp__SERVER__TOOL, the likeliest first.
	mcpNames func(call toolCall, servers []string) []string
	deny     func(reason string) *Answer
	// pass is nil for a command-line host, where "allow" would skip the user's own permission check.
	pass  *Answer
	retry retry
}

// retry says what a host does when a hook asks for another reply.
type retry int

const (
	cannotRetry retry = iota
	mayRetry
	willRetry
)

// The shims for OpenClaw and OpenCode use Claude Code's names.
const preToolUse, postToolUse, stop = "PreToolUse", "PostToolUse", "Stop"

// Hosts lists the hosts whose events attest can read.
func Hosts() []Host {
	// A shim runs a tool only on this answer, so that a binary which says nothing blocks it.
	passShim := &Answer{Decision: "pass"}
	return []Host{{
		Name: "claude", BeforeTool: preToolUse, AfterTool: []string{postToolUse, "PostToolUseFailure"}, EndOfTurn: stop,
		mcpNames: claudeNames, deny: denyPermission, retry: willRetry,
	}, {
		Name: "codex", BeforeTool: preToolUse, AfterTool: []string{postToolUse}, EndOfTurn: stop,
		mcpNames: claudeNames, deny: denyPermission, retry: willRetry,
	}, {
		Name: "gemini", BeforeTool: "BeforeTool", AfterTool: []string{"AfterTool"}, EndOfTurn: "AfterAgent",
		mcpNames: geminiNames, deny: denyCall, retry: willRetry,
	}, {
		Name: "openclaw", StartOfTurn: "UserPromptSubmit",
		BeforeTool: preToolUse, AfterTool: []string{postToolUse}, EndOfTurn: stop,
		mcpNames: openClawNames, deny: denyCall, pass: passShim, retry: mayRetry,
	}, {
		Name: "opencode", BeforeTool: preToolUse, AfterTool: []string{postToolUse}, EndOfTurn: stop,
		mcpNames: openCodeNames, deny: denyCall, pass: passShim, retry: cannotRetry,
	}}
}

// HostOf returns the host that has this name on the command line.
func HostOf(name string) (host Host, known bool) {
	hosts := Hosts()
	if i := slices.IndexFunc(hosts, func(h Host) bool { return h.Name == name }); i >= 0 {
		return hosts[i], true
	}
	return Host{}, false
}

// An Answer is what the hook prints. Codex lets a tool run if it meets a field that it
// does not expect, so each is left out unless it is needed.
type Answer struct {
	// Decision stops a tool, or sends the model back to work, with Reason for the model to read.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// SystemMessage is shown to the user.
	SystemMessage string    `json:"systemMessage,omitempty"`
	ForModel      *Addition `json:"hookSpecificOutput,omitempty"`
	// Instructions are for the system prompt of a host that does not show a server's own.
	Instructions string `json:"instructions,omitempty"`
}

// An Addition is what the host gives the model: Text beside a tool's result, or Reason in its place.
type Addition struct {
	Event      string `json:"hookEventName"`
	Text       string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
}

func denyPermission(reason string) *Answer {
	return &Answer{ForModel: &Addition{Event: preToolUse, Permission: "deny", Reason: reason}}
}

func denyCall(reason string) *Answer { return &Answer{Decision: "deny", Reason: reason} }
