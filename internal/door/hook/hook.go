// Package hook is the door for the hooks of Claude Code, Codex and Gemini CLI.
// After a tool it notes what attest showed the conversation, and at the end of a
// turn it checks the reply against that.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/settings"
)

const (
	// MaxEventBytes is the most that is read of one event.
	MaxEventBytes = 16 << 20
	// Deadline is how long a hook may take, the wait for its input included.
	Deadline = 10 * time.Second
)

// Events are a host's names for the moments at which it runs the hook.
type Events struct {
	AfterTool []string
	EndOfTurn string
}

// EventsOf returns the events of the host that has this name on the command line.
func EventsOf(host string) (events Events, known bool) {
	switch host {
	case "claude":
		return Events{[]string{"PostToolUse", "PostToolUseFailure"}, "Stop"}, true
	case "codex":
		return Events{[]string{"PostToolUse"}, "Stop"}, true
	case "gemini":
		return Events{[]string{"AfterTool"}, "AfterAgent"}, true
	}
	return Events{}, false
}

// An event is what the hosts write to a hook, as far as attest reads it.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Subagent is set for a call that the conversation's own model did not make.
	Subagent string `json:"agent_id"`
	toolCall
	// The reply is in one or the other, according to the host.
	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
}

// An Answer has no field that could make the host stop a tool or continue the turn.
type Answer struct {
	// SystemMessage is shown to the user.
	SystemMessage string `json:"systemMessage,omitempty"`
	// ForModel is only for the event after a tool. At the end of a turn it would start another.
	ForModel *Addition `json:"hookSpecificOutput,omitempty"`
}

// An Addition is text that the host gives the model with a tool's result.
type Addition struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// A Door answers one host's events.
type Door struct {
	Events Events
	// Home and Settings are this machine's, wherever the Caller keeps the ledger.
	Home     home.Folder
	Settings func(account string) *settings.Settings
	// Caller is called only when there is a reply to check.
	Caller func() (api.Caller, error)
	Who    api.Request
}

// Serve reads one event. The answer is nil when there is nothing to show.
func (d Door) Serve(ctx context.Context, input io.Reader) (*Answer, error) {
	var e event
	if err := json.NewDecoder(io.LimitReader(input, MaxEventBytes)).Decode(&e); err != nil {
		return nil, err
	}
	switch {
	case e.Session == "":
		return nil, errors.New("the event has no session_id")
	case slices.Contains(d.Events.AfterTool, e.Name):
		return d.afterTool(e)
	case e.Name == d.Events.EndOfTurn && d.claimCheck().Covers(d.Home.KnowsSession(e.Session)):
		return d.check(ctx, e)
	}
	return nil, nil
}

func (d Door) claimCheck() settings.ClaimCheck { return d.Settings(d.Who.Account).ClaimCheck }

// owed holds the correction that a conversation has yet to hear. The ledger cannot keep it:
// there, one session may be several conversations, and the next turn may be another session.
func (d Door) owed(e event) home.SessionNote { return d.Home.SessionNote(e.Session, "owed") }

func (d Door) afterTool(e event) (*Answer, error) {
	shown := trail{d.Home, e.Session}
	if !e.reachedAttest() {
		// Without its result, nothing tells a renamed attest from another server.
		if e.ownTool() != "" && d.Home.KnowsSession(e.Session) {
			return nil, shown.add(e.missed())
		}
		return nil, nil
	}
	if err := shown.add(e.seen()); err != nil || e.Subagent != "" {
		return nil, err
	}
	correction := d.owed(e).Take(ledger.CorrectionMemory)
	if len(correction) == 0 || d.claimCheck() == settings.CheckOff {
		return nil, nil
	}
	return &Answer{ForModel: &Addition{Event: e.Name, Text: string(correction)}}, nil
}

func (d Door) check(ctx context.Context, e event) (*Answer, error) {
	caller, err := d.Caller()
	if err != nil {
		return nil, err
	}
	// MCP carries no conversation id, so the ledger has this session's calls under other names.
	// A server too old to know "seen" goes by the whole account.
	request := d.Who.With("check_claims", api.Args{
		"reply": cmp.Or(e.LastMessage, e.PromptResponse), "whole_account": true,
		"seen": string(line(trail{d.Home, e.Session}.read())),
	})
	checked, _, err := api.Ask[api.Checked](ctx, caller, request)
	if err != nil || checked == nil || len(checked.Notes) == 0 {
		return nil, err
	}
	_ = d.owed(e).Replace([]byte(api.Correction(checked.Notes))) // The user gets the notes in any case.
	return &Answer{SystemMessage: strings.Join(checked.Notes, "\n")}, nil
}

// Quietly returns the answer of serve, or nil if that fails, panics or outlasts
// the Deadline. A host would take any complaint for a verdict on the turn.
func Quietly(ctx context.Context, serve func(context.Context) (*Answer, error)) *Answer {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	done := make(chan *Answer, 1)
	go func() {
		defer close(done)
		defer func() { _ = recover() }()
		if answer, err := serve(ctx); err == nil {
			done <- answer
		}
	}()
	select {
	case answer := <-done:
		return answer
	case <-ctx.Done():
		return nil
	}
}
