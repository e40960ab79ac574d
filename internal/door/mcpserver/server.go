// Package mcpserver offers the agent's operations as MCP tools.
package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/version"
)

// An Identity says which account and session a request belongs to.
type Identity func(mcp.Request) api.Request

// Always is the Identity of a server that has one client.
func Always(who api.Request) Identity {
	return func(mcp.Request) api.Request { return who }
}

// New returns a server with the agent's tools.
func New(caller api.Caller, identify Identity) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "attest", Title: "attest paper trading", Version: version.Number},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)
	for _, op := range api.Tools() {
		server.AddTool(Tool(op), Handler(op, caller, identify))
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if err != nil {
				return result, err
			}
			instructions := func() string { return api.InstructionsOn(api.MarketOf(ctx, caller, identify(request))) }
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Instructions = instructions()
			case *mcp.DiscoverResult:
				result.Instructions = instructions()
			case *mcp.ListToolsResult:
				offered, _ := api.Offered(ctx, caller, identify(request))
				result.Tools = listTools(offered)
			}
			return result, nil
		}
	})
	return server
}

// listTools puts the tools in order of name, as the SDK would.
func listTools(offered []api.Operation) (tools []*mcp.Tool) {
	for _, op := range offered {
		tools = append(tools, Tool(op))
	}
	slices.SortFunc(tools, func(a, b *mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
	return tools
}

// Tool describes an operation to an MCP client.
func Tool(op api.Operation) *mcp.Tool {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: !op.Writes}
	if op.Writes {
		hints.DestructiveHint = new(false)
	}
	return &mcp.Tool{
		Name: op.Name, Description: op.Description, InputSchema: op.Schema(api.TextOrNumber()), Annotations: hints,
	}
}

// Handler carries out calls of an operation. It passes the arguments on
// unparsed, because the SDK would read their numbers as floats.
func Handler(op api.Operation, caller api.Caller, identify Identity) mcp.ToolHandler {
	return func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		request := identify(call)
		request.Operation, request.Arguments = op.Name, call.Params.Arguments
		return Result(caller.Call(ctx, request)), nil
	}
}

// Result puts an answer in both text and structured form, since some hosts read only one. A
// refusal is an ordinary answer; only a fault is an error.
func Result(answer json.RawMessage, fault error) *mcp.CallToolResult {
	if fault != nil {
		answer = api.EncodeFault(fault)
	}
	return &mcp.CallToolResult{
		StructuredContent: answer,
		Content:           []mcp.Content{&mcp.TextContent{Text: string(answer)}},
		IsError:           fault != nil,
	}
}
