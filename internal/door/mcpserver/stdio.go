package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswerWait bounds the wait for calls in progress once the input has ended.
const lastAnswerWait = 20 * time.Second

// Stdio is the transport over a host's pipes. The SDK's own ends the session at the first bad line,
// and at the end of the input drops the answers still due, even if an order has filled.
type Stdio struct {
	In  io.ReadCloser
	Out io.Writer
}

// Connect implements mcp.Transport.
func (t Stdio) Connect(context.Context) (mcp.Connection, error) {
	c := &connection{answers: newAnswers(t.Out), requests: make(chan *jsonrpc.Request), closed: make(chan struct{})}
	c.close = sync.OnceValue(func() error {
		close(c.closed)
		return t.In.Close()
	})
	// Closing standard input does not end a read of it, so the reading cannot be left to Read.
	go c.listen(t.In)
	return c, nil
}

type connection struct {
	answers *answers
	// requests is closed when the input has ended, and ending then says why.
	requests chan *jsonrpc.Request
	ending   error
	closed   chan struct{}
	close    func() error
}

func (c *connection) listen(input io.Reader) {
	defer close(c.requests)
	c.ending = io.EOF
	for line, err := range Lines(input, maxLineBytes) {
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		switch {
		case errors.Is(err, ErrLongLine):
			err = c.answers.rebuff(rebuffWith(jsonrpc.CodeInvalidRequest, idOf(line),
				"The line is longer than the limit of 16 MiB."))
		case len(line) > 0:
			err = c.take(line)
		}
		if err != nil {
			c.ending = err
			return
		}
	}
}

// take hands the sound requests of a line to the server, and answers the rest itself.
func (c *connection) take(line []byte) error {
	messages, isBatch, bad := split(line)
	if bad != nil {
		return c.answers.rebuff(bad)
	}
	requests, err := c.answers.admit(messages, isBatch)
	for _, request := range requests {
		select {
		case c.requests <- request:
		case <-c.closed:
			return io.EOF
		}
	}
	return err
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case request, open := <-c.requests:
		if open {
			return request, nil
		}
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, lastAnswerWait)
	defer cancel()
	c.answers.await(ctx)
	return nil, c.ending
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	return c.answers.send(message)
}

func (c *connection) Close() error { return c.close() }

func (*connection) SessionID() string { return "" }
