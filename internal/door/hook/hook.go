// Package hook is the door for the hooks of Claude Code, Codex and Gemini CLI.
// After a tool it notes that the session uses attest, and at the end of such a
// session's turn it checks the reply.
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
	toolCall
	// The reply is in one or the other, according to the host.
	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
}

// An Answer is shown to the user. It has no field that could make the host continue the turn.
type Answer struct {
	SystemMessage string `json:"systemMessage"`
}

// A Door answers one host's events.
type Door struct {
	Events Events
	Home   home.Folder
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
	case slices.Contains(d.Events.AfterTool, e.Name) && e.reachedAttest():
		return nil, d.Home.NoteSession(e.Session)
	case e.Name == d.Events.EndOfTurn && d.Home.KnowsSession(e.Session):
		return d.check(ctx, cmp.Or(e.LastMessage, e.PromptResponse))
	}
	return nil, nil
}

func (d Door) check(ctx context.Context, reply string) (*Answer, error) {
	caller, err := d.Caller()
	if err != nil {
		return nil, err
	}
	// Check against the whole account: MCP carries no conversation id, so the ledger has this
	// session's calls under another name.
	request := d.Who.With("check_claims", api.Args{"reply": reply, "whole_account": true})
	checked, _, err := api.Ask[api.Checked](ctx, caller, request)
	if err != nil || checked == nil || len(checked.Notes) == 0 {
		return nil, err
	}
	return &Answer{strings.Join(checked.Notes, "\n")}, nil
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
