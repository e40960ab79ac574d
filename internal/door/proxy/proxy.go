// Package proxy is an MCP server in front of a broker's. It forwards only the
// reads that a preset lists, and answers every other call itself.
package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/door/mcpserver"
	"attest/internal/guard"
	"attest/internal/guard/preset"
	"attest/internal/version"
)

// A Proxy puts one broker's server in paper mode.
type Proxy struct {
	Preset *preset.Preset
	// Command starts the broker's server, which speaks MCP on its standard streams.
	Command []string
	Caller  api.Caller
	Who     api.Request
	// Stderr gets the broker's own messages.
	Stderr io.Writer

	// waits are the usual ones unless a test sets them.
	waits waits
}

// Run serves a host until its input ends, ctx is done or the broker's server
// stops. Only the last, or a failed handshake, is an error.
// The broker's server has ended when it returns.
func (p Proxy) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	broker, err := startBroker(p.Command, p.Stderr)
	if err != nil {
		return err
	}
	defer broker.dismiss()
	defer context.AfterFunc(ctx, broker.dismiss)()

	p.Caller, p.waits = proxied{p.Caller, p.Preset.Name}, cmp.Or(p.waits, usualWaits)
	err = p.serve(context.WithoutCancel(ctx), broker, in, out)
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return err
}

func (p Proxy) serve(ctx context.Context, broker *broker, in io.Reader, out io.Writer) error {
	// Ending the input, unlike ending the session, lets calls in progress be answered.
	input, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, in)
		feed.CloseWithError(err)
		time.AfterFunc(p.waits.lastRead, broker.dismiss)
	}()
	server := p.newServer(broker)
	go func() {
		defer feed.Close()
		for {
			select {
			case <-broker.toolsChanged:
				p.addRelay(server, broker) // Adding a tool is how the SDK is made to tell the host.
			case <-broker.life.Done():
				return
			}
		}
	}()
	if err := server.Run(ctx, mcpserver.Stdio{In: input, Out: out}); err != nil {
		return cmp.Or(broker.failure(), err)
	}
	// Run with no input, as a check, the proxy should still say that its broker cannot start.
	if <-broker.greeted; !errors.Is(broker.greetingErr, errDismissed) {
		return cmp.Or(broker.greetingErr, broker.failure())
	}
	warn(p.Stderr, "%s had not finished starting when the input ended.", broker.name)
	return nil
}

func (p Proxy) newServer(broker *broker) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "attest", Title: "attest paper mode", Version: version.Number},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}}})
	own := map[string]bool{}
	for _, op := range api.Tools() {
		tool := ownTool(op)
		own[tool.Name] = true
		server.AddTool(tool, mcpserver.Handler(op, p.Caller, mcpserver.Always(p.Who)))
	}
	p.addRelay(server, broker)
	offered := &catalog{broker: broker, waits: p.waits, stderr: p.Stderr}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && !own[call.Params.Name] {
				ctx = context.WithValue(ctx, calledName{}, call.Params.Name)
				call.Params.Name = relay
			}
			result, err := next(ctx, method, request)
			if err != nil {
				return result, err
			}
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Instructions = p.instructions(ctx, broker)
			case *mcp.DiscoverResult:
				result.Instructions = p.instructions(ctx, broker)
			case *mcp.ListToolsResult:
				result.Tools = p.listTools(ctx, offered.tools(ctx))
			}
			return result, nil
		}
	})
	return server
}

// relay is the one tool registered with the SDK for all of the broker's. That way a call of a blocked
// tool is told why, and the SDK never sees a broker's schema: it panics at a bad one.
const relay = "relay"

// calledName is the context's key for the name that the host called.
type calledName struct{}

func (p Proxy) addRelay(server *mcp.Server, broker *broker) {
	handler := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		name, _ := ctx.Value(calledName{}).(string)
		return p.answer(ctx, broker, guard.Call{Tool: name, Arguments: request.Params.Arguments})
	}
	server.AddTool(&mcp.Tool{Name: relay, InputSchema: objectSchema(nil)}, handler)
}

func (p Proxy) answer(ctx context.Context, broker *broker, call guard.Call) (*mcp.CallToolResult, error) {
	decision := guard.DecideBy(p.Preset, call).For(ctx, p.Caller, p.Who)
	if decision.Pass {
		ctx, cancel := within(ctx, p.waits.read)
		defer cancel()
		return broker.callTool(ctx, call)
	}
	return mcpserver.Result(guard.Enforce(ctx, p.Caller, p.Who, call.Tool, decision).JSON, nil), nil
}

// proxied is a Caller that makes the status report paper mode as on: no setting turns the proxy off.
type proxied struct {
	api.Caller
	preset string
}

func (c proxied) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	guarding := fmt.Sprintf("guarding the server behind this proxy (preset: %s)", c.preset)
	request.PaperMode = &api.PaperMode{On: true, Guarding: guarding}
	return c.Caller.Call(ctx, request)
}
