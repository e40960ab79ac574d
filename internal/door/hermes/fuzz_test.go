package hermes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/settings"
)

type noLedger struct{}

func (noLedger) Call(context.Context, api.Request) (json.RawMessage, error) {
	return nil, errors.New("no ledger")
}

// Any request gets lines that the shim can read, and the guarded tool never passes.
func FuzzRequest(f *testing.F) {
	f.Add(`{"protocol":1,"kind":"guard","session":"s","tool":"send","arguments":{"symbol":"BTC","quantity":1}}`)
	f.Add(`{"protocol":1,"kind":"tool","session":"s","parents":["p"],"tool":"paper_order","retry_id":"r"}`)
	f.Add(`{"protocol":1,"kind":"command","release":"0","text":"verify 1"}`)
	f.Add(`{"protocol":1,"kind":"reply","session":"s","text":"Cash: $5"}`)
	config := settings.Parse([]byte("intercept_tool: send"), "")
	door := Door{Caller: noLedger{}, Settings: func(string) *settings.Settings { return config }}
	f.Fuzz(func(t *testing.T, text string) {
		var out bytes.Buffer
		door.Home = home.Folder(t.TempDir())
		if err := door.Serve(t.Context(), strings.NewReader(text), &out); err != nil || out.Len() == 0 {
			t.Fatalf("no answer (%v)", err)
		}
		var asked request
		_ = json.NewDecoder(strings.NewReader(text)).Decode(&asked) // The door has said what is wrong with it.
		for line := range bytes.Lines(out.Bytes()) {
			var r reply
			if json.Unmarshal(line, &r) != nil || r.Protocol != Protocol || r.Pass && asked.Tool == "send" {
				t.Errorf("it answers %s", line)
			}
		}
	})
}

// Whatever Hermes' own file holds, the guard is off only if it says false, and no plugin is enabled that is not there.
func FuzzConfiguration(f *testing.F) {
	f.Add("mcp_servers: {b: {command: x}}\nplugins:\n  enabled: [attest]\n  entries:\n" +
		"    attest: {settings: {account: a, paper_mode: false, accounts: {a: {intercept_tool: send}}}}\n")
	profile := Profile{Folder: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(profile.Folder, "config.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := profile.Configuration()
		maySayFalse := strings.Contains(strings.ToLower(text), "false") || strings.ContainsAny(text, "\\!\x00")
		if err == nil && (c.Enabled || !c.Guard.PaperMode && !maySayFalse) {
			t.Errorf("%q gives %+v", text, c)
		}
	})
}
