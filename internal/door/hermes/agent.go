package hermes

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/guard"
	"attest/internal/guard/preset"
)

// maxHookMessage is a little under the length at which Hermes cuts one.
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
	config := d.Settings(r.Account)
	match := guard.Find(config.Guard, r.Tool)
	for _, name := range []string{match.Name, match.Server} {
		if name != "" {
			_ = guard.NoteMatch(d.Home, name) // It only changes the wording of the status.
		}
	}
	decision := guard.Decide(config, guard.Call{Tool: r.Tool, Arguments: r.Arguments})
	if decision.Pass && match != (guard.Match{}) {
		return reply{Pass: true}
	}
	if decision.Pass {
		// Where the shim and the binary read the settings differently, the stricter wins.
		decision = guard.Block("The guard's settings are malformed or have just changed. " +
			"The owner can see how with /attest status.")
	}
	answer := guard.Enforce(ctx, d.Caller, d.enter(r), r.Tool, decision)
	return reply{Text: string(answer.JSON), Message: hookMessage(decision.Operation, answer)}
}

// successLead says what an operation that ended in a status has done. It is empty for a refusal.
func successLead(operation string, status account.Status) string {
	switch {
	case status == account.StatusFilled:
		return "The order filled and must not be retried. "
	case status == account.StatusOpen && operation == preset.Amend:
		return "The order now stands as asked, and has not filled. "
	case status == account.StatusOpen && operation == preset.SetExits:
		return "The exits are set, and nothing has been sold. "
	case status == account.StatusOpen:
		return "The order was placed and must not be retried. "
	case status == account.StatusCancelled && operation == preset.Cancel:
		return "The cancel is done. "
	case status == account.StatusCancelled:
		return "The order is cancelled. "
	case status == api.StatusPreview, status == "unchanged", status == "":
		return "This is the answer, not an error. "
	}
	return ""
}

// hookMessage words an answer for the hook. Hermes shows that as an error, so
// a success has to say first that it is one.
func hookMessage(operation string, answer guard.Answer) string {
	lead := successLead(operation, answer.Status)
	if whole := lead + string(answer.JSON); utf8.RuneCountInString(whole) <= maxHookMessage {
		return whole
	}
	// A correction is given only once, so it must outlive the rest of the result.
	var common api.Common
	_ = json.Unmarshal(answer.JSON, &common) // The guard has read it already.
	lines := append([]string{lead + answer.Label + ". " + answer.Summary}, common.Corrections()...)
	return fmt.Sprintf("%.*s", maxHookMessage, strings.Join(lines, "\n"))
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
