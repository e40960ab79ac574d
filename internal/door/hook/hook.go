// Package hook is the door for hosts' hooks. Before a tool it stops what is guarded, after one
// it notes what attest showed the conversation, and at the end of a turn it checks the reply.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/settings"
)

const (
	// MaxEventBytes is the most that is read of one event.
	MaxEventBytes = 16 << 20
	// Deadline is how long a hook may take, the wait for its input included.
	Deadline = 10 * time.Second
	// GuardDeadline takes its place before a tool, where an order may have to settle and fill.
	GuardDeadline = 20 * time.Second
)

var errLate = errors.New("it ran out of time")

// An event is what the hosts write to a hook, as far as attest reads it.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// The turn has one id or the other, according to the host.
	Turn   string `json:"turn_id"`
	Prompt string `json:"prompt_id"`
	// Subagent is set for a call that the conversation's own model did not make.
	Subagent string `json:"agent_id"`
	toolCall

	// The reply is in one or the other, according to the host.
	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
	Transcript     string `json:"transcript_path"`
	// IsRetry is set for a reply that a hook has asked for.
	IsRetry bool `json:"stop_hook_active"`
}

// A Door answers one host's events.
type Door struct {
	Host Host
	// Home and Settings are this machine's, wherever the Caller keeps the ledger.
	Home     home.Folder
	Settings func(account string) *settings.Settings
	// Caller is called only when there is a reply to check, a call to simulate or a turn to instruct.
	Caller func() (api.Caller, error)
	Who    api.Request
	// Close ends what Caller has opened. Run calls it once the work is over, however late.
	Close func()
}

// Run answers one event with the door that open returns, or gives nil if there is nothing to say.
// Before a tool, any fault stops the call. At other times a fault is passed over, since a host
// would take a complaint for a verdict on the turn. guarding tells which applies to an unreadable event.
func (h Host) Run(ctx context.Context, input io.Reader, guarding bool, open func() (Door, error)) *Answer {
	began := time.Now()
	reading, stopReading := context.WithTimeout(ctx, Deadline)
	defer stopReading()
	e, err := inTime(reading, func() (event, error) { return readEvent(input) })
	guarding = e.Name == h.BeforeTool || guarding && !h.knows(e.Name)

	limit := Deadline
	if guarding {
		limit = GuardDeadline
	}
	ctx, cancel := context.WithDeadline(ctx, began.Add(limit))
	defer cancel()
	var answer *Answer
	if err == nil {
		answer, err = inTime(ctx, func() (*Answer, error) {
			door, err := open()
			if err != nil {
				return nil, err
			}
			defer door.Close()
			return door.answer(ctx, e)
		})
	}
	if err != nil && guarding {
		return h.Refuse(err)
	}
	return answer
}

// Refuse stops a call that the guard could not judge.
func (h Host) Refuse(cause error) *Answer {
	return h.deny(fmt.Sprintf("The call was blocked. attest could not tell whether it trades for real: %.300v. "+
		"Tell the owner, and do not trade by another route.", cause))
}

func (h Host) knows(name string) bool {
	return name != "" &&
		(slices.Contains(h.AfterTool, name) || name == h.StartOfTurn || name == h.BeforeTool || name == h.EndOfTurn)
}

// readEvent returns what it could read even with an error, since the event's name decides what the error means.
func readEvent(input io.Reader) (e event, err error) {
	if err = json.NewDecoder(io.LimitReader(input, MaxEventBytes)).Decode(&e); err != nil {
		err = fmt.Errorf("the host's event is unreadable, or larger than 16 MiB (%w)", err)
	}
	return e, err
}

func (d Door) answer(ctx context.Context, e event) (*Answer, error) {
	switch {
	case !d.Host.knows(e.Name):
		return nil, fmt.Errorf("there is no event %.60q", e.Name)
	case e.Name == d.Host.BeforeTool && e.Tool == "":
		return nil, errors.New("the event has no tool_name")
	case e.Name == d.Host.BeforeTool:
		return d.beforeTool(ctx, e), nil
	case e.Session == "":
		return nil, errors.New("the event has no session_id")
	case e.Name == d.Host.StartOfTurn:
		return d.startOfTurn(ctx, e), nil
	case e.Name == d.Host.EndOfTurn:
		return d.endOfTurn(ctx, e)
	}
	return d.afterTool(e)
}

// startOfTurn reminds the model. The shim has a spot account's instructions, and is given any others.
func (d Door) startOfTurn(ctx context.Context, e event) *Answer {
	market := account.Spot
	if caller, err := d.Caller(); err == nil {
		market = api.MarketOf(ctx, caller, d.Who)
	}
	answer := d.remind(e)
	if market != account.Spot && market != "" {
		answer = cmp.Or(answer, &Answer{})
		answer.Instructions = api.InstructionsOn(market)
	}
	return answer
}

func (d Door) afterTool(e event) (*Answer, error) {
	if names := d.Host.mcpNames(e.toolCall, nil); len(names) > 0 {
		e.Tool = names[0]
	}
	shown := trail{d.Home, e.Session}
	if !e.reachedAttest() {
		// Without its result, nothing tells a renamed attest from another server.
		if e.ownTool() != "" && d.Home.KnowsSession(e.Session) {
			return nil, shown.add(e.missed())
		}
		return nil, nil
	}
	if err := shown.add(e.seen()); err != nil {
		return nil, err
	}
	return d.remind(e), nil
}

// inTime returns what work does, or an error if that panics or outlasts the context.
func inTime[T any](ctx context.Context, work func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if bug := recover(); bug != nil {
				o.err = fmt.Errorf("internal error: %v", bug)
			}
			done <- o
		}()
		o.result, o.err = work()
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		return result, errLate
	}
}
