package hook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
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
	if e.IsRetry {
		e.PromptResponse = d.withoutRejected(e)
	}
	notes, err := d.check(ctx, e)
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	answer := &Answer{SystemMessage: strings.Join(notes, "\n")}
	// Asking only once keeps a model that cannot get it right from going round for ever.
	if config.AskToCorrect && !e.IsRetry && d.Host.retry != cannotRetry {
		answer.Decision, answer.Reason = "block", api.Correction(notes)+askToCorrect
		d.noteRejected(e)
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

// Gemini CLI's event for a retry still begins with the reply that was rejected. Its length and
// its hash are enough to cut it off, and keep no text of it.
func (d Door) noteRejected(e event) {
	if reply := e.PromptResponse; reply != "" {
		_ = d.Home.SessionNote(e.Session, "rejected").Replace(fingerprint(reply)) // The transcript tells it too.
	}
}

func (d Door) withoutRejected(e event) string {
	rejected, reply := d.Home.SessionNote(e.Session, "rejected").Take(ledger.CorrectionMemory), e.PromptResponse
	length, _, _ := strings.Cut(string(rejected), " ")
	if n, _ := strconv.Atoi(length); 0 < n && n < len(reply) && bytes.Equal(fingerprint(reply[:n]), rejected) {
		return reply[n:]
	}
	return reply
}

func fingerprint(text string) []byte {
	return fmt.Appendf(nil, "%d %x", len(text), sha256.Sum256([]byte(text)))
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
