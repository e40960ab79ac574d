package guard

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/guard/preset"
)

// Reason words the answer, in at most limit characters, for a hook that can only stop a call.
// The model sees that as an error, so the text has to say first what happened.
func (a Answer) Reason(limit int) string {
	lead := a.outcome() + " "
	if whole := lead + string(a.JSON); utf8.RuneCountInString(whole) <= limit {
		return whole
	}
	// A correction is given only once, so it must outlive the rest of the result.
	var common api.Common
	_ = json.Unmarshal(a.JSON, &common) // The guard has read it already.
	lines := append([]string{lead + a.Label + ". " + a.Summary}, common.Corrections()...)
	return fmt.Sprintf("%.*s", limit, strings.Join(lines, "\n"))
}

func (a Answer) outcome() string {
	switch {
	case a.Code == Blocked:
		return "The call was blocked."
	case a.Code == account.OutcomeUnknown:
		return "The outcome on the paper account is unknown."
	case a.Code != "":
		return "The paper account rejected this."
	case a.Status == api.StatusIncomplete:
		return "This was done only in part, if at all."
	case a.Status == account.StatusFilled && a.Replayed:
		return "The order filled and must not be retried. That was earlier: this repeat traded nothing."
	case a.Status == account.StatusFilled:
		return "The order filled and must not be retried."
	case a.Status == account.StatusOpen && a.Operation == preset.Amend:
		return "The order now stands as asked, and has not filled."
	case a.Status == account.StatusOpen && a.Operation == preset.SetExits:
		return "The exits are set, and nothing has been sold."
	case a.Status == account.StatusOpen:
		return "The order was placed and must not be retried."
	case a.Status == account.StatusCancelled && (a.Operation == preset.Cancel || a.Operation == preset.CloseAll):
		return "The cancel is done."
	case a.Status == account.StatusCancelled:
		return "The order is cancelled."
	}
	return "This is the answer, not an error."
}
