package api

import (
	"context"
	"encoding/json"
	"fmt"

	"attest/internal/account"
	"attest/internal/ledger"
)

// A Request is one call of an operation.
type Request struct {
	Operation string
	// Arguments is a JSON object, kept as sent so that numbers keep their digits.
	Arguments json.RawMessage
	// Account is empty for the default account.
	Account string
	// Session names the conversation that the call belongs to.
	Session string
	// RetryID is the client_order_id for an order that names none. It lets a door
	// repeat an order whose answer was lost, and leaves the duplicate guard on.
	RetryID string
	// Market, if set, is the only market that the call is meant for. An account of another refuses it.
	Market account.Market
	// PaperMode, if set, is what a portfolio says of the guard, in place of what the
	// settings say. It is for a door that guards whatever they are.
	PaperMode *PaperMode
	// Progress, if set, may be told how far a long operation has come.
	Progress func(done, total int64)
	// Sound, if set, may be given each entry that verify finds sound. Like Progress, it does not reach a server.
	Sound func(ledger.Entry) error
}

// A Caller carries out requests. The answer is a JSON object: the operation's
// result or a Rejection. An error is a fault.
type Caller interface {
	Call(context.Context, Request) (json.RawMessage, error)
}

// Args are a request's arguments as Go values.
type Args map[string]any

// With returns the request for an operation on the same account and session.
func (r Request) With(operation string, args Args) Request {
	r.Operation = operation
	r.Arguments, _ = json.Marshal(args) // Callers pass text, numbers and flags.
	return r
}

// Decode reads an answer as either a result of type R or a rejection.
func Decode[R any](answer json.RawMessage) (*R, *Rejection, error) {
	var head struct{ Status string }
	if err := json.Unmarshal(answer, &head); err != nil {
		return nil, nil, fmt.Errorf("unreadable answer: %w", err)
	}
	if head.Status == statusRejected {
		rejection := new(Rejection)
		return nil, rejection, json.Unmarshal(answer, rejection)
	}
	result := new(R)
	return result, nil, json.Unmarshal(answer, result)
}

// Ask makes a call and decodes its answer.
func Ask[R any](ctx context.Context, caller Caller, request Request) (*R, *Rejection, error) {
	answer, err := caller.Call(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	return Decode[R](answer)
}
