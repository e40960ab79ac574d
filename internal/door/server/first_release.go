package server

import (
	"encoding/json"

	"attest/internal/account"
	"attest/internal/api"
)

// firstRelease is the User-Agent of a client that reads every answer as a spot account's. It drops
// the fields that it does not know, even over MCP, but it does pass on warnings and refusals.
const firstRelease = "attest/1.0.0"

// forFirstRelease keeps such a client from showing a short as a long, or dollars as USDT without a word.
func forFirstRelease(answer json.RawMessage) json.RawMessage {
	var result struct {
		api.Common
		Positions []struct {
			Symbol account.Symbol
			Side   account.Direction
		}
	}
	_ = json.Unmarshal(answer, &result) // What has other fields of these names needs no change.
	for _, position := range result.Positions {
		if position.Side == account.Short {
			rejection := api.Reject(account.Refuse(account.InvalidArgument,
				"This account is short %s, which attest 1.0.0 would show as a long. Upgrade this client.",
				position.Symbol))
			rejection.Warnings = result.Warnings
			answer, _ = api.Encode(rejection) // It is plain data.
			return answer
		}
	}
	var fields map[string]json.RawMessage
	if result.Market == account.Stocks && json.Unmarshal(answer, &fields) == nil {
		const warning = "This account counts in USD, which attest 1.0.0 calls USDT. Upgrade this client."
		fields["warnings"], _ = api.Encode(append(result.Warnings, warning)) // So are these.
		answer, _ = api.Encode(fields)
	}
	return answer
}
