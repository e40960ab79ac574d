package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/guard/preset"
)

// An Answer is what the agent gets in place of the real tool's result.
type Answer struct {
	// JSON is the result, with Label as its first field.
	JSON json.RawMessage
	// Label says that nothing was sent to the real tool.
	Label string
	// Operation is the one that answered, and is empty for a blocked call.
	Operation string
	// Status, Code and Summary are those of the result.
	Status  account.Status
	Code    account.Code
	Summary string
	// Replayed is set if the call was a retry of an order.
	Replayed bool
}

// Enforce answers a call that may not reach the real tool, using the account, session
// and retry id in who. The decision must be the one For that account.
// It cannot fail: whatever goes wrong blocks the call, with the reason.
func Enforce(ctx context.Context, caller api.Caller, who api.Request, tool string, decision Decision) Answer {
	if decision.Operation == "" {
		return blocked(cmp.Or(decision.Program, tool), whyBlocked(ctx, caller, who, decision))
	}
	request := who
	request.Operation, request.Arguments, request.Market = decision.Operation, decision.Arguments, decision.Market
	result, err := caller.Call(ctx, request)
	var answer Answer
	if err == nil {
		answer, err = labelled(result, tool, decision)
	}
	if err != nil {
		reason := fmt.Sprintf("attest could not simulate it: %v. "+
			"Tell the owner, and do not trade by another route.", err)
		if preset.ManagesOrders(decision.Operation) {
			reason += " If only the answer was lost, the paper orders have changed, so list them before going on."
		}
		return blocked(tool, reason)
	}
	if answer.Code == account.WrongMarket {
		return blocked(tool, whyWrongMarket(ctx, caller, who, decision))
	}
	return answer
}

func blocked(tool, reason string) Answer {
	// A rejection is all text, so neither step can fail.
	result, _ := api.Encode(api.Reject(account.Refuse(Blocked, "%s", reason)))
	answer, _ := labelled(result, tool, Decision{})
	return answer
}

func labelFor(operation string) string {
	switch operation {
	case "":
		return "this call was blocked"
	case preset.Order:
		return "this order was simulated"
	case preset.Amend:
		return "this amendment was simulated"
	case preset.SetExits:
		return "this change of exits was simulated"
	case preset.SetLeverage:
		return "this change of leverage was simulated"
	case preset.Cancel:
		return "this cancel was simulated"
	case preset.CloseAll:
		return "this closing of positions was simulated"
	case preset.Clock:
		return "this is the paper account's clock, with attest's calendar"
	}
	return "this is the paper account, answered from attest's ledger"
}

// explainClientID helps with a refusal that asks for a client_order_id, if the tool has none by that name.
func explainClientID(decision Decision) []string {
	switch id := decision.IDArgument; {
	case id == "" && decision.Operation == preset.Order:
		return []string{"This tool takes no client_order_id, but attest's own paper_order does."}
	case id != "" && id != preset.ClientID:
		return []string{fmt.Sprintf("This tool takes client_order_id as %s.", id)}
	}
	return nil
}

func labelled(result json.RawMessage, tool string, decision Decision) (Answer, error) {
	var head struct {
		Status   account.Status
		Code     account.Code
		Summary  string
		Replayed bool
	}
	if json.Unmarshal(result, &head) != nil || head.Summary == "" {
		return Answer{}, errors.New("the ledger's answer is unreadable")
	}
	label := fmt.Sprintf("attest paper mode: %s, nothing was sent to %.200s", labelFor(decision.Operation), tool)
	readAs := decision.ReadAs
	if strings.Contains(head.Summary, preset.ClientID) {
		readAs = slices.Concat(readAs, explainClientID(decision))
	}
	added, err := api.Encode(struct {
		Label  string   `json:"label"`
		ReadAs []string `json:"read_as,omitempty"`
	}{label, readAs})
	joined := fmt.Appendf(nil, "%s,%s", bytes.TrimSuffix(added, []byte("}")), bytes.TrimSpace(result)[1:])
	return Answer{joined, label, decision.Operation, head.Status, head.Code, head.Summary, head.Replayed}, err
}
