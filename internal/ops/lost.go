package ops

import (
	"cmp"
	"crypto/rand"
	"strings"

	"attest/internal/account"
)

// NewRetryID returns a RetryID that no other order has.
func NewRetryID() string { return "auto-" + strings.ToLower(rand.Text()) }

// OrderID returns the client_order_id that a request for an order will be booked under.
func (r Request) OrderID() string {
	args, _ := readArguments(paperOrder(), r.Arguments)
	return cmp.Or(args.text("client_order_id"), r.RetryID)
}

// OutcomeUnknown is the answer to an order whose own answer was lost.
func OutcomeUnknown(clientOrderID string, cause error) *Rejection {
	rejection := Reject(account.Refuse(account.OutcomeUnknown, "attest may or may not have booked this paper order: %v. "+
		"To find out, send the same order to attest's paper_order tool with client_order_id %s. That never trades twice.", cause, clientOrderID))
	rejection.Summary, rejection.ClientOrderID = rejection.Reason, clientOrderID
	return rejection
}
