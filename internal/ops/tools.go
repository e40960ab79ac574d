package ops

import (
	"context"
	"slices"
)

// Tools lists the operations that may be offered to a model.
func Tools() []Operation {
	return slices.DeleteFunc(slices.Clone(Table()), func(op Operation) bool { return !op.Tool })
}

// ToolNames is the answer of list_tools.
type ToolNames struct {
	Tools []string `json:"tools"`
	Common
}

func listTools() Operation {
	return Operation{
		Name: "list_tools", Role: Viewer, Description: "Name the tools that are of use on this account.",
		run: func(ctx context.Context, c *call) (Result, error) {
			c.broker.Glance(ctx)
			replay, result := c.broker.Seen.State.Replay, &ToolNames{}
			for _, op := range Tools() {
				if op.Name != "advance_time" || replay != nil && replay.AgentClock {
					result.Tools = append(result.Tools, op.Name)
				}
			}
			result.Common = summarize("Tools for this account: %d.", len(result.Tools))
			return result, nil
		},
	}
}
