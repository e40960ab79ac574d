package service

import (
	"context"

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
	return reply{result: result, books: books}, nil
}
