package hermes

import (
	"context"
	"fmt"
	"strings"

	"attest/internal/api"
	"attest/internal/guard"
)

// maxHookMessage is a little under the length at which Hermes cuts a hook's message.
const maxHookMessage = 2000

// tool carries out a call of one of attest's own tools.
func (d Door) tool(ctx context.Context, r request) reply {
	if op, _ := api.Lookup(r.Tool); !op.Tool {
		return reply{Fault: fmt.Sprintf("this version of attest has no tool %.60q", r.Tool)}
	}
	call := d.enter(r)
	call.Operation, call.Arguments = r.Tool, r.Arguments
	result, err := d.Caller.Call(ctx, call)
	if err != nil {
		result = api.EncodeFault(err)
	}
	return reply{Text: string(result)}
}

// enter returns who is calling, and marks that session and those that it works for as having used attest.
func (d Door) enter(r request) api.Request {
	for _, session := range r.sessions() {
		_ = d.Home.NoteSession(session) // An unchecked reply is no reason to refuse the call.
	}
	return r.who()
}

// guard answers a call that the shim has found to be guarded.
func (d Door) guard(ctx context.Context, r request) reply {
	config, call := d.Settings(r.Account), guard.Call{Tool: r.Tool, Arguments: r.Arguments}
	decision := guard.Decide(config, call).For(ctx, d.Caller, r.who())
	guard.NoteMatches(d.Home, config.Guard, call, decision)
	if decision.Pass && guard.Watches(config.Guard, call) {
		return reply{Pass: true}
	}
	if decision.Pass {
		// Where the shim and the binary read the settings differently, the stricter wins.
		decision = guard.Block("The guard's settings are malformed or have just changed. " +
			"The owner can see how with /attest status.")
	}
	answer := guard.Enforce(ctx, d.Caller, d.enter(r), r.Tool, decision)
	return reply{Text: string(answer.JSON), Message: answer.Reason(maxHookMessage)}
}

// checkReply returns the claim check's notes on a reply that the setting claim_check
// covers. For any other it opens neither the ledger nor the network.
func (d Door) checkReply(ctx context.Context, r request) reply {
	who := r.who()
	if !d.Settings(r.Account).ClaimCheck.Covers(d.Home.KnowsSession(who.Session)) {
		return reply{}
	}
	request := who.With("check_claims", api.Args{"reply": r.Text})
	result, rejection, err := api.Ask[struct{ Notes []string }](ctx, d.Caller, request)
	switch {
	case err != nil:
		return reply{Fault: err.Error()}
	case rejection != nil:
		return reply{Fault: rejection.Reason}
	}
	return reply{Text: strings.Join(result.Notes, "\n")}
}
