package hook

import (
	"context"
	"strings"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/settings"
)

const askToCorrect = " Give your whole answer again now, with the true figures. " +
	"Place no order to make the old one true."

// endOfTurn checks what the model wrote in this turn.
func (d Door) endOfTurn(ctx context.Context, e event) (*Answer, error) {
	config := d.Settings(d.Who.Account)
	if !config.ClaimCheck.Covers(d.Home.KnowsSession(e.Session)) {
		return nil, nil
	}
	notes, err := d.check(ctx, e)
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	answer := &Answer{SystemMessage: strings.Join(notes, "\n")}
	// Asking only once keeps a model that cannot get it right from going round for ever.
	if config.Correct && !e.IsRetry && d.Host.retry != cannotRetry {
		answer.Decision, answer.Reason = "block", api.Correction(notes)+askToCorrect
	}
	if answer.Decision == "" || d.Host.retry == mayRetry {
		_ = d.owed(e).Replace([]byte(api.Correction(notes))) // The user gets the notes in any case.
	}
	return answer, nil
}

func (d Door) check(ctx context.Context, e event) (notes []string, err error) {
	caller, err := d.Caller()
	if err != nil {
		return nil, err
	}
	earlier, last := e.turnText()
	// MCP carries no conversation id, so the ledger has this session's calls under other names.
	// A server too old to know "seen" goes by the whole account.
	request := d.Who.With("check_claims", api.Args{
		"reply": last, "earlier": earlier, "whole_account": true,
		"seen": string(line(trail{d.Home, e.Session}.read())),
	})
	checked, _, err := api.Ask[api.Checked](ctx, caller, request)
	if checked == nil {
		return nil, err
	}
	return checked.Notes, err
}

// owed holds the correction that a conversation has yet to hear. The ledger cannot keep it:
// there, one session may be several conversations, and the next turn may be another session.
func (d Door) owed(e event) home.SessionNote { return d.Home.SessionNote(e.Session, "owed") }

// takeCorrection returns what the conversation is owed, once. A subagent did not write that reply.
func (d Door) takeCorrection(e event) string {
	if e.Subagent != "" {
		return ""
	}
	correction := d.owed(e).Take(ledger.CorrectionMemory)
	if len(correction) == 0 || d.Settings(d.Who.Account).ClaimCheck == settings.CheckOff {
		return ""
	}
	return string(correction)
}

// remind gives the model the correction that it is owed, if any.
func (d Door) remind(e event) *Answer {
	if correction := d.takeCorrection(e); correction != "" {
		return &Answer{ForModel: &Addition{Event: e.Name, Text: correction}}
	}
	return nil
}
