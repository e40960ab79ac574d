package hook_test

import (
	"errors"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/door/hook"
	"attest/internal/home"
	"attest/internal/settings"
)

func FuzzEvent(f *testing.F) {
	f.Add(`{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "mcp__b__x", ` +
		`"tool_response": [{"type": "text", "text": "{\"label\": \"attest paper mode: nothing was sent to x\"}"}]}`)
	f.Add(`{"session_id": "s", "hook_event_name": "Stop", "last_assistant_message": "Cash: $5"}`)
	f.Add(`{"hook_event_name": "PreToolUse", "tool_name": "mcp__b__spot_place_order", "tool_input": {"command": "hl"}}`)
	defaults := settings.Parse([]byte("intercept_servers: {b: okx}\nintercept_commands: [hl]"), "")
	door := hook.Door{
		Host:     host("claude"),
		Home:     home.Folder(f.TempDir()),
		Settings: func(string) *settings.Settings { return defaults },
		Caller:   func() (api.Caller, error) { return nil, errors.New("no ledger") },
	}
	f.Fuzz(func(t *testing.T, event string) {
		if answer, _ := door.Serve(t.Context(), strings.NewReader(event)); answer != nil && answer.SystemMessage != "" {
			t.Errorf("with no ledger it said %q", answer.SystemMessage)
		}
	})
}
