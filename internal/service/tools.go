package service

import (
	"context"

	"attest/internal/account"
	"attest/internal/api"
)

func listTools(ctx context.Context, c call) (reply, error) {
	books, result := c.desk.ReadIfOpen(ctx), &api.ToolNames{}
	hasAgentClock := books.State.Replay != nil && books.State.Replay.AgentClock
	for _, tool := range api.Tools() {
		if hasAgentClock || !tool.NeedsAgentClock {
			result.Tools = append(result.Tools, tool.Name)
		}
	}
	result.Common = summarize("Tools for this account: %d.", len(result.Tools))
	// The list is asked for before an account's first call, which is what opens it.
	if market := c.args.Market(); market != account.Spot {
		result.Market = market
	}
	return reply{result: result, books: books}, nil
}
