package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswerWait bounds the wait for calls in progress once the input has ended.
const lastAnswerWait = 20 * time.Second

// Stdio is the transport over a host's pipes. When the input ends it first
// answers what it has read, which the SDK would drop even if an order had filled.
type Stdio struct {
	In  io.ReadCloser
	Out io.Writer
}

// Connect implements mcp.Transport.
func (t Stdio) Connect(ctx context.Context) (mcp.Connection, error) {
	inner, err := (&mcp.IOTransport{Reader: t.In, Writer: unclosed{t.Out}}).Connect(ctx)
	return &draining{Connection: inner, answered: make(chan struct{}, 1)}, err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type draining struct {
	mcp.Connection
	pending  sync.Map
	answered chan struct{}
}

func (c *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if err == nil {
		// A subscription is answered only when it ends.
		if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
			c.pending.Store(call.ID, nil)
		}
		return message, nil
	}
	c.drain(ctx)
	if !errors.Is(err, io.EOF) && ctx.Err() == nil {
		err = fmt.Errorf("the input is not MCP (%w); send one JSON-RPC message of up to 16 MiB on each line", err)
	}
	return nil, err
}

func (c *draining) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastAnswerWait)
	defer cancel()
	for c.busy() {
		select {
		case <-c.answered:
		case <-ctx.Done():
			return
		}
	}
}

func (c *draining) busy() bool {
	for range c.pending.Range {
		return true
	}
	return false
}

func (c *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if answer, ok := message.(*jsonrpc.Response); ok {
		c.pending.Delete(answer.ID)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
