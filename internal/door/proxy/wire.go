package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxNotices is how many messages that nobody waits on are kept for a server that is not reading.
const maxNotices = 256

// errDismissed is why a server that was still running is no longer asked.
var errDismissed = errors.New("the proxy is ending")

// A broker is a running server and the JSON-RPC spoken with it. The SDK's client
// would round the numbers in results to floats.
type broker struct {
	name    string
	process *process
	// life is done once the server has stopped or been dismissed, and its cause says which.
	life         context.Context
	end          context.CancelCauseFunc
	toolsChanged chan struct{}

	// greeted is closed when the handshake is over. The two fields after it are set by then.
	greeted      chan struct{}
	greetingErr  error
	instructions string

	requests, notices chan message
	// waiting holds each *openRequest by its id.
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

// An openRequest takes the first outcome that it is given.
type openRequest struct {
	outcomes chan outcome
	doomed   sync.Once
}

type outcome struct {
	answer message
	err    error
}

func (r *openRequest) finish(o outcome) { offer(r.outcomes, o) }

// offer sends a value unless the channel is full.
func offer[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}

// startBroker returns without waiting for the handshake.
func startBroker(command []string, stderr io.Writer) (*broker, error) {
	process, err := start(command, stderr)
	if err != nil {
		return nil, fmt.Errorf("the broker's server cannot be started (%w); check the command after --", err)
	}
	b := &broker{
		name: command[0], process: process, toolsChanged: make(chan struct{}, 1), greeted: make(chan struct{}),
		requests: make(chan message), notices: make(chan message, maxNotices),
	}
	b.life, b.end = context.WithCancelCause(context.Background())
	go b.write()
	go b.read(stderr)
	go b.greet()
	return b, nil
}

// dismiss fails the open requests, and returns once the server has ended.
func (b *broker) dismiss() {
	b.end(errDismissed)
	b.process.stop()
}

// failure is nil unless the server has stopped by itself.
func (b *broker) failure() error {
	cause := context.Cause(b.life)
	if cause == nil || errors.Is(cause, errDismissed) {
		return nil
	}
	if <-b.greeted; b.greetingErr != nil {
		return b.greetingErr
	}
	return cause
}

func (b *broker) noteToolsChanged() { offer(b.toolsChanged, struct{}{}) }

// ask makes a request and decodes its result. If ctx ends first, the server is told.
func (b *broker) ask(ctx context.Context, method string, request params, result any) error {
	id, open := b.open()
	defer b.waiting.Delete(string(id))
	if err := b.send(ctx, message{ID: id, Method: method, Params: request}); err != nil {
		return err
	}
	var o outcome
	select {
	case o = <-open.outcomes:
	case <-ctx.Done():
		b.post(message{Method: "notifications/cancelled", Params: params{"requestId": id}})
		return context.Cause(ctx)
	case <-b.life.Done():
		open.finish(outcome{err: context.Cause(b.life)})
		o = <-open.outcomes
	}
	switch {
	case o.err != nil:
		return o.err
	case o.answer.Error != nil:
		return o.answer.Error
	}
	if err := json.Unmarshal(o.answer.Result, result); err != nil {
		return fmt.Errorf("the broker's answer is not MCP (%w)", err)
	}
	return nil
}

// open picks an id of ten digits that fits 32 bits. It is random, so that an answer with a wrong id
// is not taken for that of another request.
func (b *broker) open() (json.RawMessage, *openRequest) {
	request := &openRequest{outcomes: make(chan outcome, 1)}
	for {
		id := strconv.Itoa(1e9 + rand.IntN(1e9))
		if _, taken := b.waiting.LoadOrStore(id, request); !taken {
			return json.RawMessage(id), request
		}
	}
}

func (b *broker) send(ctx context.Context, m message) error {
	select {
	case b.requests <- m:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-b.life.Done():
		return context.Cause(b.life)
	}
}

// post sends a message that nobody waits on.
func (b *broker) post(m message) { offer(b.notices, m) }

func (b *broker) write() {
	encoder := json.NewEncoder(b.process.stdin)
	for {
		var m message
		select {
		case m = <-b.requests:
		case m = <-b.notices:
		case <-b.life.Done():
			return
		}
		m.Version = "2.0"
		if encoder.Encode(m) != nil {
			b.process.stop()
		}
	}
}
