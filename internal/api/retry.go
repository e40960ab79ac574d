package api

import (
	"cmp"
	"crypto/rand"
	"strings"

	"attest/internal/account"
)

// NewRetryID returns a RetryID that no other order has.
func NewRetryID() string { return "auto-" + strings.ToLower(rand.Text()) }

// SafeID returns the id under which a request can be sent again and not be carried
// out twice. Its operation must have an IDArgument.
func (r Request) SafeID() string {
	op, _ := Lookup(r.Operation)
	args, _ := op.Read(r.Arguments)
	return cmp.Or(args.Text(op.IDArgument), r.RetryID)
}

// OutcomeUnknown is the answer to an order whose own answer was lost.
func OutcomeUnknown(clientOrderID string, cause error) *Rejection {
	rejection := Reject(account.Refuse(account.OutcomeUnknown,
		"attest may or may not have booked this paper order: %v. To find out, send the same order "+
			"to attest's paper_order tool with client_order_id %s. That never trades twice.", cause, clientOrderID))
	rejection.Summary, rejection.ClientOrderID = rejection.Reason, clientOrderID
	return rejection
}
