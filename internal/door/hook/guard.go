package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/guard"
	"attest/internal/settings"
)

const (
	// maxReason is a little under the length at which Claude Code cuts a reason.
	maxReason = 9000
	// answerTime is kept back from a simulated call, to say that it ran out of time.
	answerTime = time.Second
)

// beforeTool stops a guarded call. A hook cannot supply a result, so the simulated one travels as the reason.
func (d Door) beforeTool(ctx context.Context, e event) *Answer {
	config := d.Settings(d.Who.Account)
	call, isOwn := d.callOf(e.toolCall, config.Guard)
	if isOwn {
		return d.Host.pass
	}
	decision := guard.Decide(config, call).For(ctx, punctual{d.Caller}, d.Who)
	guard.NoteMatches(d.Home, config.Guard, call, decision)
	if decision.Pass {
		return d.Host.pass
	}
	who := d.Who
	who.Session, who.RetryID = fmt.Sprintf("%s-%.8x", d.Host.Name, sha256.Sum256([]byte(e.Session))), e.retryID()
	answer := guard.Enforce(ctx, punctual{d.Caller}, who, e.Tool, decision)
	reason := answer.Reason(maxReason)
	if e.Session != "" && config.Broken == nil {
		// No hook follows a call that was stopped. An unchecked reply is no reason to hold back the answer.
		_ = trail{d.Home, e.Session}.add(toolCall{Response: answer.JSON}.seen())
		reason = strings.TrimSpace(reason + "\n" + d.takeCorrection(e))
	}
	return d.Host.deny(reason)
}

// callOf names a call as the guard's settings would. isOwn is set for attest's own tools,
// which cannot be guarded, whether its own server offers them or the proxy does.
func (d Door) callOf(c toolCall, config settings.Guard) (call guard.Call, isOwn bool) {
	names := d.Host.mcpNames(c, slices.Sorted(maps.Keys(config.Servers)))
	if len(names) > 0 && slices.ContainsFunc(api.Tools(), func(op api.Operation) bool {
		return endsWith(words(names[0]), words("attest", op.Name))
	}) {
		return guard.Call{}, true
	}
	for _, name := range names {
		if guard.Find(config, name) != (guard.Match{}) {
			return guard.Call{Tool: name, Arguments: c.Input}, false
		}
	}
	return guard.Call{Tool: c.Tool, Arguments: c.Input}, false
}

// retryID is the same each time a host shows one call, as it does when the hook is configured twice.
// Some models give every call the same id, so the turn and the arguments count too.
func (e event) retryID() string {
	if e.CallID == "" {
		return api.NewRetryID()
	}
	identity := fmt.Appendf(nil, "%q", []string{e.Session, cmp.Or(e.Turn, e.Prompt), e.CallID, e.Tool, string(e.Input)})
	return fmt.Sprintf("hook-%.12x", sha256.Sum256(identity))
}

// punctual is a Caller that gives up just before the hook's deadline.
type punctual struct {
	open func() (api.Caller, error)
}

func (p punctual) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	caller, err := p.open()
	if err != nil {
		return nil, err
	}
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-answerTime))
		defer cancel()
	}
	result, err := inTime(ctx, func() (json.RawMessage, error) { return caller.Call(ctx, request) })
	if op, _ := api.Lookup(request.Operation); err != nil && ctx.Err() != nil && op.IDArgument != "" {
		return api.Encode(api.OutcomeUnknown(request.SafeID(), errLate))
	}
	return result, err
}
