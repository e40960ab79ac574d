package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"attest/internal/api"
)

// labelStart begins the label on whatever the proxy answers in a broker's place.
const labelStart = "attest paper mode"

// maxResponseBytes is far above any result of attest. Decoding takes many times the size.
const maxResponseBytes = 4 << 20

// A toolCall is the part of an event that describes a call.
type toolCall struct {
	Tool   string          `json:"tool_name"`
	Input  json.RawMessage `json:"tool_input"`
	CallID string          `json:"tool_use_id"`
	// MCP is sent by Gemini CLI.
	MCP struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
	Response json.RawMessage `json:"tool_response"`
	// Failure is what Claude Code sends in place of a response that is an error.
	Failure json.RawMessage `json:"error"`
}

// reachedAttest reports whether attest answered the call. A false match would "correct" figures
// about some other account, so neither a tool's bare name nor the label is enough alone.
func (c toolCall) reachedAttest() bool {
	name, response := c.name(), c.response()
	if name == nil {
		return false
	}
	if bytes.Contains(response, []byte(labelStart)) && find(string(response), labelFor(name)) != nil {
		return true
	}
	return c.ownTool() != "" && (slices.Contains(name, "attest") || find(string(response), isResult) != nil)
}

// name returns the words of an MCP tool's name, and nil for any other tool.
func (c toolCall) name() []string {
	name := words(c.Tool)
	if len(name) == 0 || name[0] != "mcp" {
		return nil
	}
	return name
}

// ownTool returns the tool of attest, if any, that the call's name ends in.
func (c toolCall) ownTool() string {
	name := c.name()
	for _, op := range api.Tools() {
		if endsWith(name, words(op.Name)) {
			return op.Name
		}
	}
	return ""
}

// response is nil if it is too large to read.
func (c toolCall) response() json.RawMessage {
	response := c.Response
	if len(c.Failure) > len(response) {
		response = c.Failure
	}
	if len(response) > maxResponseBytes {
		return nil
	}
	return response
}

// words splits a name into lower-case words, since hosts differ in separators and letter case.
func words(parts ...string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(parts, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func endsWith(name, end []string) bool {
	return len(end) <= len(name) && slices.Equal(name[len(name)-len(end):], end)
}

// labelFor returns a test for the paper mode label on this tool's answer. The label must name the
// tool or, if it names none, be a result's "label" field. Any other is only a quotation.
func labelFor(name []string) func(any) bool {
	return func(value any) bool {
		label, _ := value.(string)
		fields, inResult := value.(map[string]any)
		if inResult {
			label, _ = fields["label"].(string)
		} else if _, rest, found := strings.Cut(label, `{"label":"`); found {
			label, _, _ = strings.Cut(rest, `"`) // A result that was cut short still begins with its label.
		}
		_, after, _ := strings.Cut(label, "nothing was sent to ")
		if tool := strings.Fields(after); len(tool) > 0 {
			return strings.HasPrefix(label, labelStart) && endsWith(name, words(tool[0]))
		}
		return strings.HasPrefix(label, labelStart) && inResult
	}
}

// isResult tests for the fields that every result of attest has.
func isResult(value any) bool {
	fields, _ := value.(map[string]any)
	_, summary := fields["summary"].(string)
	_, warnings := fields["warnings"].([]any)
	return summary && warnings
}

// find returns a part of a response that passes a test and is inside no other such part, or nil.
// Each host wraps a result in its own way, often as JSON inside a text.
func find(value any, test func(any) bool) any {
	if test(value) {
		return value
	}
	var parts []any
	switch value := value.(type) {
	case []any:
		parts = value
	case map[string]any:
		parts = slices.Collect(maps.Values(value))
	case string:
		var inner any
		start := strings.IndexAny(value, `{["`)
		if start >= 0 && json.NewDecoder(strings.NewReader(value[start:])).Decode(&inner) == nil {
			parts = []any{inner}
		}
	}
	for _, part := range parts {
		if found := find(part, test); found != nil {
			return found
		}
	}
	return nil
}
