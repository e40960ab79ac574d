package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/guard"
	"attest/internal/version"
)

const (
	// brokerRevision is the last MCP revision that begins with initialize. Some servers quit at
	// any other first message.
	brokerRevision = "2025-11-25"
	maxToolPages   = 1000
)

type params map[string]any

// greet offers the broker no capability, so it has nothing to ask of the host.
func (b *broker) greet() {
	defer close(b.greeted)
	ctx := context.Background() // Nobody waits for it without a deadline.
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
		b.greetingErr = fmt.Errorf("%s did not start as an MCP server on standard input and output: %w", b.name, err)
	}
}

// ready waits for the handshake, and returns nil if that went well.
func (b *broker) ready(ctx context.Context) error {
	select {
	case <-b.greeted:
		return b.greetingErr
	case <-ctx.Done():
		return fmt.Errorf("%s has not finished starting: %w", b.name, context.Cause(ctx))
	}
}

func (b *broker) listTools(ctx context.Context) (tools []json.RawMessage, err error) {
	if err := b.ready(ctx); err != nil {
		return nil, err
	}
	request, size := params{}, 0
	for range maxToolPages {
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		if err := b.ask(ctx, "tools/list", request, &page); err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			size += len(tool)
		}
		if tools = append(tools, page.Tools...); size > maxMessageBytes {
			return nil, errors.New("the broker's list of tools is larger than the limit of 64 MiB")
		}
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
	err := b.ready(ctx)
	if err == nil {
		err = b.ask(ctx, "tools/call", request, &answer)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			return nil, refusal
		}
	}
	if err == nil && answer.Content != nil {
		err = result.UnmarshalJSON(fmt.Appendf(nil, `{"content":%s}`, answer.Content))
	}
	if err != nil {
		result.SetError(fmt.Errorf("attest got no answer to this read: %w", err))
		return result, nil
	}
	result.IsError = answer.IsError
	if answer.StructuredContent != nil {
		result.StructuredContent = answer.StructuredContent
	}
	return result, nil
}
