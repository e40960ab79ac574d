package proxy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxMessageBytes = 64 << 20

// A broker is a running server and the JSON-RPC spoken with it. The SDK's client
// would round the numbers in results to floats.
type broker struct {
	name         string
	process      *process
	instructions string
	// toolsChanged and ended are both closed once the server has stopped.
	toolsChanged chan struct{}
	ended        chan struct{}
	cause        error

	outgoing chan message
	lastID   atomic.Int64
	// waiting holds a channel for the answer to each open request, by its id.
	waiting sync.Map
}

type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *jsonrpc.Error  `json:"error,omitempty"`
}

func startBroker(command []string, stderr io.Writer) (*broker, error) {
	process, err := start(command, stderr)
	if err != nil {
		return nil, fmt.Errorf("the broker's server cannot be started (%w); check the command after --", err)
	}
	b := &broker{
		name: command[0], process: process,
		toolsChanged: make(chan struct{}, 1), ended: make(chan struct{}), outgoing: make(chan message),
	}
	go b.write()
	go b.read(stderr)
	return b, nil
}

// failure says why the server has stopped. It is nil while it runs.
func (b *broker) failure() error {
	select {
	case <-b.ended:
		return b.cause
	default:
		return nil
	}
}

// ask makes a request and decodes its result. If ctx ends first, the server is told.
func (b *broker) ask(ctx context.Context, method string, request params, result any) error {
	id := json.RawMessage(strconv.FormatInt(b.lastID.Add(1), 10))
	answers := make(chan message, 1)
	b.waiting.Store(string(id), answers)
	defer b.waiting.Delete(string(id))
	if err := b.send(ctx, message{ID: id, Method: method, Params: request}); err != nil {
		return err
	}
	var answer message
	select {
	case answer = <-answers:
	case <-ctx.Done():
		go b.post(message{Method: "notifications/cancelled", Params: params{"requestId": id}})
		return context.Cause(ctx)
	case <-b.ended:
		if len(answers) == 0 {
			return b.cause
		}
		answer = <-answers
	}
	if answer.Error != nil {
		return answer.Error
	}
	return json.Unmarshal(answer.Result, result)
}

func (b *broker) send(ctx context.Context, m message) error {
	select {
	case b.outgoing <- m:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-b.ended:
		return b.cause
	}
}

// post sends a message that nobody waits on.
func (b *broker) post(m message) { _ = b.send(context.Background(), m) }

func (b *broker) write() {
	encoder := json.NewEncoder(b.process.stdin)
	for {
		select {
		case m := <-b.outgoing:
			m.Version = "2.0"
			if encoder.Encode(m) != nil {
				b.process.stop()
			}
		case <-b.ended:
			return
		}
	}
}

// read passes on to stderr the lines that are not JSON-RPC, such as a banner.
func (b *broker) read(stderr io.Writer) {
	lines := bufio.NewScanner(b.process.stdout)
	lines.Buffer(make([]byte, 64<<10), maxMessageBytes)
	for lines.Scan() {
		var m message
		if json.Unmarshal(lines.Bytes(), &m) == nil && m.Version != "" {
			b.receive(m)
		} else {
			fmt.Fprintln(stderr, lines.Text())
		}
	}
	b.process.stdout.Close()
	b.process.stop()
	how := b.process.command.ProcessState.String()
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		how = "it sent a message above the limit of 64 MiB"
	}
	b.cause = fmt.Errorf("the broker's server has stopped (%s). No order was sent to it. "+
		"The owner can read its messages on standard error, and restart it", how)
	close(b.ended)
	close(b.toolsChanged)
}

func (b *broker) receive(m message) {
	switch {
	case m.Method == "":
		if answers, ok := b.waiting.LoadAndDelete(strings.Trim(string(m.ID), `"`)); ok {
			answers.(chan message) <- m
		}
	case m.Method == "notifications/tools/list_changed":
		select {
		case b.toolsChanged <- struct{}{}:
		default:
		}
	case m.Method == "ping":
		go b.post(message{ID: m.ID, Result: json.RawMessage("{}")})
	case m.ID != nil:
		refusal := &jsonrpc.Error{
			Code:    jsonrpc.CodeMethodNotFound,
			Message: "attest does not relay requests to the host",
		}
		go b.post(message{ID: m.ID, Error: refusal})
	}
}
