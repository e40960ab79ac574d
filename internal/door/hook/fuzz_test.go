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
	events, _ := hook.EventsOf("claude")
	defaults := settings.Parse(nil, "")
	door := hook.Door{
		Events:   events,
		Home:     home.Folder(f.TempDir()),
		Settings: func(string) *settings.Settings { return defaults },
		Caller:   func() (api.Caller, error) { return nil, errors.New("no ledger") },
	}
	f.Fuzz(func(t *testing.T, event string) {
		if answer, _ := door.Serve(t.Context(), strings.NewReader(event)); answer != nil {
			t.Errorf("with no ledger it said %q", answer.SystemMessage)
		}
	})
}
