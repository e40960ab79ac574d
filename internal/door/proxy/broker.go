package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/guard"
	"attest/internal/version"
)

const (
	// greetingWait leaves a launcher such as npx time to fetch the server.
	greetingWait = 2 * time.Minute
	// brokerRevision is the last MCP revision that begins with initialize. Some servers quit at
	// any other first message.
	brokerRevision = "2025-11-25"
	maxToolPages   = 1000
)

type params map[string]any

// greet offers the broker no capability, so it has nothing to ask of the host.
func (b *broker) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, greetingWait, errors.New("it was silent for 2 minutes"))
	defer cancel()
	var greeting struct{ Instructions string }
	err := b.ask(ctx, "initialize", params{
		"protocolVersion": brokerRevision,
		"capabilities":    params{},
		"clientInfo":      params{"name": "attest", "version": version.Number},
	}, &greeting)
	if err == nil {
		b.instructions = greeting.Instructions
		err = b.send(ctx, message{Method: "notifications/initialized"})
	}
	if err != nil {
		return fmt.Errorf("%s did not start as an MCP server on standard input and output: %w", b.name, err)
	}
	return nil
}

func (b *broker) listTools(ctx context.Context) (tools []json.RawMessage, err error) {
	request := params{}
	for range maxToolPages {
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		if err := b.ask(ctx, "tools/list", request, &page); err != nil {
			return nil, err
		}
		tools = append(tools, page.Tools...)
		if page.NextCursor == "" {
			return tools, nil
		}
		request = params{"cursor": page.NextCursor}
	}
	return nil, fmt.Errorf("the broker's list of tools is longer than the limit of %d pages", maxToolPages)
}

// callTool is the only way to a broker's tool. It builds the request anew, so
// the name that the broker reads is the name that was judged.
func (b *broker) callTool(ctx context.Context, call guard.Call) (*mcp.CallToolResult, error) {
	request := params{"name": call.Tool}
	if len(call.Arguments) > 0 {
		request["arguments"] = call.Arguments
	}
	var answer struct {
		Content, StructuredContent json.RawMessage
		IsError                    bool
	}
	result := new(mcp.CallToolResult)
	err := b.ask(ctx, "tools/call", request, &answer)
	if err == nil && answer.Content != nil {
		err = result.UnmarshalJSON(fmt.Appendf(nil, `{"content":%s}`, answer.Content))
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return nil, refusal
	} else if err != nil {
		result.SetError(fmt.Errorf("attest got no answer to this read: %w", err))
		return result, nil
	}
	result.IsError = answer.IsError
	if answer.StructuredContent != nil {
		result.StructuredContent = answer.StructuredContent
	}
	return result, nil
}
